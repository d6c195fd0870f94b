# Store: EYEDIAP's static screen sessions.
published_in: Park, Spurr and Hilliges 2018, table 2c
protocol: k-fold
folds: 5
recipe: {mirror_right_eye: true}
rows:
  alexnet: {published_deg: 11.5}
  vgg16: {published_deg: 11.2}
  dpg: {published_deg: 10.3}
