# Under two minutes on one CPU core.
extends: basic
steps: 3500
batch_size: 32
optimizer: muon
learning_rate: 0.005
weight_decay: 0.2
validations: 4
augment:
  jitter: {shift: 0.03, scale: 0.06}
  shadows: {strength: 0.2}
