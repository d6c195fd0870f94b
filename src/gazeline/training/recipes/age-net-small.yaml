extends: small
augment:
  jitter: {shift: 0.03, scale: 0.05}
  mirror: {}
