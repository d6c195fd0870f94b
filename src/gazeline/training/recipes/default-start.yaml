# The start of the `default` weights: `open`, trained on with real eyes.
extends: open
# Real labels hold each person's own offset, which a network would learn to tell from their looks.
settings: {pair_weight: 4, steadiness_weight: 10}
shares: {renders: 0.55, columbia: 0.2, ut-multiview: 0.25}
hold_out:
  columbia: [0041, 0042, 0043, 0044, 0045, 0046, 0047, 0048]
  ut-multiview: [s3, s9]
steps: 22000
learning_rate: 0.002
