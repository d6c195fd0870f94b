# Store: MPIIGaze's evaluation lists.
published_in: Park, Spurr and Hilliges 2018, table 1
protocol: leave-one-out
test_samples_per_person: 1000
recipe: {labels: scaled, mirror_right_eye: true}
rows:
  dpg-k32-no-gazemap-loss: {published_deg: 4.67}
  dpg-k32: {published_deg: 4.56}
