# The `open` weights: renders only, from scratch. scripts/rebuild_weights.sh has the commands.
network: compact-eye
settings: {pair_weight: 0.5, steadiness_weight: 3}
pair_looks: true
augment: {camera_faults: {}}
steps: 10000
batch_size: 128
optimizer: muon
learning_rate: 0.003
weight_decay: 0.08
betas: [0.9, 0.99]
warmup_share: 0.005
average_decay: 0.998
