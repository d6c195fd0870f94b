# Under two minutes on one CPU core.
extends: dpg-small
steps: 2000
weight_decay: 0.3
augment:
  mirror: {}
  jitter: {shift: 0.03, scale: 0.07}
  shadows: {strength: 0.25}
