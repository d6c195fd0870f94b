# Store: EYEDIAP's static screen sessions.
published_in: Park, Spurr and Hilliges 2018, table 1
protocol: k-fold
folds: 5
recipe: {mirror_right_eye: true}
rows:
  dpg-k32-no-gazemap-loss: {published_deg: 11.28}
  dpg-k32: {published_deg: 10.63}
