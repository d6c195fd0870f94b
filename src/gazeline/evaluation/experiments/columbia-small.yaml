# Store: Columbia. What one CPU core can train in under an hour.
published_in: Park, Spurr and Hilliges 2018, table 2b, for the full-size network on all of Columbia
protocol: k-fold
folds: 5
recipe: {mirror_right_eye: true}
rows:
  dpg-small: {published_deg: 3.8}
  i2d-net-small:
  age-net-small:
  lenet:
  knn:
  random-forest:
