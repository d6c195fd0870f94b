# Store: MPIIGaze's evaluation lists.
published_in: Park, Spurr and Hilliges 2018, table 2a
protocol: leave-one-out
test_samples_per_person: 1000
recipe: {labels: scaled, mirror_right_eye: true}
rows:
  knn: {published_deg: 7.2}
  random-forest: {published_deg: 6.7}
  lenet: {published_deg: 6.3}
  alexnet: {published_deg: 5.7}
  vgg16: {published_deg: 5.4}
  gazenet: {published_deg: 5.5}
  dpg: {published_deg: 4.5}
