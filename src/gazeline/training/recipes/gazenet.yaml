# As in the public Gaze-Net code. The number of steps is our choice.
steps: 15000
batch_size: 256
optimizer: adam
learning_rate: 1.0e-5
schedule: step
decay_every_steps: 5000
