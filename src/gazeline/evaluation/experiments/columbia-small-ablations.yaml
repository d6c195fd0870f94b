# Store: Columbia. Both papers' ablations and proposals, on the small networks.
protocol: k-fold
folds: 5
recipe: {mirror_right_eye: true}
rows:
  dpg-small-no-gazemap-loss: {network: dpg-small, recipe: {settings: {gazemap_weight: 0}}}
  dpg-small-k32: {network: dpg-small, recipe: {settings: {growth_rate: 32}}}
  dpg-small-k32-no-gazemap-loss: {network: dpg-small, recipe: {settings: {growth_rate: 32, gazemap_weight: 0}}}
  dpg-small-pretrained-regressor: {network: dpg-small, recipe: {settings: {pretraining_steps: 1000}}}
  age-net-small-no-attention: {network: age-net-small, recipe: {settings: {attention: null}}}
  age-net-small-eyes-only: {network: age-net-small, recipe: {settings: {face: null}}}
  age-net-small-no-dilation: {network: age-net-small, recipe: {settings: {dilated: false}}}
  age-net-small-face-attention: {network: age-net-small, recipe: {settings: {face_attention: true}}}
  i2d-net-small-no-difference: {network: i2d-net-small, recipe: {settings: {difference: false}}}
  i2d-net-small-eyes-only: {network: i2d-net-small, recipe: {settings: {face: null}}}
