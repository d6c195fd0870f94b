# Store: RT-GENE's original pictures. Its own people s014 to s016 serve for validation.
published_in: Murthy and Biswas 2021, table 1
protocol: rt-gene
rows:
  spatial-weights: {published_deg: 10.0}
  rt-gene-ensemble: {published_deg: 8.6}
  i2d-net: {published_deg: 8.44, recipe: {epochs: 50, validations: 50}}
  age-net: {published_deg: 7.44, recipe: {epochs: 50, validations: 50}}
