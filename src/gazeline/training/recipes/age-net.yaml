# Murthy and Biswas (CVPR Workshops 2021), section 4.2, for AGE-Net and I2D-Net.
# The learning rate and the choice of checkpoint are not published. Whole people are held out.
epochs: 30
batch_size: 32
optimizer: adam
learning_rate: 1.0e-3
schedule: constant
validation_share: 0.15
validations: 30
keep: best
