# For the small networks: about two minutes on one CPU core.
steps: 2000
batch_size: 32
learning_rate: 6.0e-3
weight_decay: 0.1
warmup_share: 0.05
validation_share: 0.1
validations: 4
augment:
  jitter: {shift: 0.03, scale: 0.05}
