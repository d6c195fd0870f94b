# Park, Spurr and Hilliges (ECCV 2018), section 4.3. The size of the scale jitter is not published.
epochs: 20
batch_size: 32
optimizer: adam
learning_rate: 2.0e-4
weight_decay: 1.0e-4
schedule: step
decay_every_steps: 5000
augment:
  jitter: {shift: 0.05, scale: 0.05}
