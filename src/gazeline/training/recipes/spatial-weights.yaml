# Our choice, since the convolutions start from random weights here.
extends: basic
learning_rate: 1.0e-4
