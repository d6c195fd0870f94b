# The `default` weights: `open`, trained on with real eyes. scripts/rebuild_weights.sh has the commands.
extends: open
shares: {renders: 0.6, columbia: 0.2, ut-multiview: 0.2}
hold_out:
  columbia: [0041, 0042, 0043, 0044, 0045, 0046, 0047, 0048]
  ut-multiview: [s3, s9]
steps: 20000
learning_rate: 0.002
