image_width: 960
image_height: 540
camera_matrix:
  rows: 3
  cols: 3
  data: [758.0104003443979, 0.0, 479.5, 0.0, 758.0104003443979, 269.5, 0.0, 0.0, 1.0]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [0.0, 0.0, 0.0, 0.0, 0.0]
