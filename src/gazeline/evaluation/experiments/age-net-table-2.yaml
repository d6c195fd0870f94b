# Store: MPIIFaceGaze, sampled by MPIIGaze's evaluation lists.
published_in: Murthy and Biswas 2021, table 2 and section 4.3
protocol: leave-one-out
recipe: {labels: "2018"}
rows:
  age-net-no-attention: {published_deg: 4.54}
  age-net-eyes-only: {published_deg: 4.64}
  age-net-no-dilation: {published_deg: 4.24}
  i2d-net-no-difference: {published_deg: 4.6}
