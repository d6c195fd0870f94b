# As in the public Dilated-Net code. The number of steps is our choice.
steps: 24000
batch_size: 64
optimizer: adam
learning_rate: 1.0e-3
schedule: step
decay_every_steps: 8000
