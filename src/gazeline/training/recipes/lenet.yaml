# As in the public pytorch_mpiigaze code, with a cosine in place of its steps.
epochs: 10
batch_size: 32
optimizer: sgd
learning_rate: 0.01
weight_decay: 1.0e-4
