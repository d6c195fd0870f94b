# The `default` weights: a short end to `default-start`. scripts/rebuild_weights.sh has the commands.
extends: default-start
# Pairs made the answers precise. Weighing them less now brings people's offsets down.
settings: {pair_weight: 1, steadiness_weight: 4}
steps: 3000
learning_rate: 0.0005
warmup_share: 0.03
