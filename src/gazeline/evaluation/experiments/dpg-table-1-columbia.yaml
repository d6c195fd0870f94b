# Store: Columbia.
published_in: Park, Spurr and Hilliges 2018, table 1
protocol: k-fold
folds: 5
recipe: {mirror_right_eye: true}
rows:
  dpg-k32-no-gazemap-loss: {published_deg: 3.78}
  dpg-k32: {published_deg: 3.59}
