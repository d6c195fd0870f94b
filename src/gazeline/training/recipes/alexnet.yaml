# Park, Spurr and Hilliges (ECCV 2018), appendix A: their AlexNet and VGG-16.
extends: dpg
learning_rate: 5.0e-5
