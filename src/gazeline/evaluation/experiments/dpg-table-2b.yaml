# Store: Columbia.
published_in: Park, Spurr and Hilliges 2018, table 2b
protocol: k-fold
folds: 5
recipe: {mirror_right_eye: true}
rows:
  alexnet: {published_deg: 4.2}
  vgg16: {published_deg: 3.9}
  dpg: {published_deg: 3.8}
