# Store: MPIIFaceGaze, sampled by MPIIGaze's evaluation lists.
published_in: Murthy and Biswas 2021, table 1
protocol: leave-one-out
recipe: {labels: "2018"}
rows:
  itracker: {published_deg: 5.6}
  spatial-weights: {published_deg: 4.8}
  dilated-net: {published_deg: 4.8}
  rt-gene: {published_deg: 4.8}
  rt-gene-ensemble: {published_deg: 4.3}
  i2d-net: {published_deg: 4.3}
  age-net: {published_deg: 4.09}
