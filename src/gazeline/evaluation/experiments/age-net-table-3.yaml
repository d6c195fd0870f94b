# Store: MPIIFaceGaze, sampled by MPIIGaze's evaluation lists.
published_in: Murthy and Biswas 2021, table 3
protocol: leave-one-out
recipe: {labels: "2018"}
rows:
  gazenet: {published_deg: 5.4}
  age-net-eyes-only: {published_deg: 4.64}
  i2d-net-eyes-only: {published_deg: 5.08}
