# As in the authors' code, with jitter for its crops, and without its blurred and equalized copies.
# Those and its ten crops make each of its 4 epochs about as long as ten of ours.
epochs: 40
batch_size: 512
optimizer: adam
learning_rate: 7.5e-4
betas: [0.9, 0.95]
schedule: constant
augment:
  jitter: {shift: 0.02, scale: 0.04}
