# A start for any network on any store.
epochs: 20
batch_size: 64
optimizer: adamw
learning_rate: 1.0e-3
weight_decay: 0.05
schedule: cosine
warmup_share: 0.05
validation_share: 0.1
