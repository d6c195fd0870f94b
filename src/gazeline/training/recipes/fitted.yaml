# For the baselines that are fitted in one go: only the fields about data apply.
validation_share: 0.1
