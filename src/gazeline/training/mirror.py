"""Mirroring half of the samples: pictures flip, the eyes change places, and yaws change sign."""

import torch

from gazeline.networks.base import Batch

OTHER_EYE = {"left_eye": "right_eye", "right_eye": "left_eye"}


def augment(batch: Batch) -> Batch:
    """Batches are shuffled, so their first half is as random as any. It is even, which keeps pairs whole."""
    half = len(batch["gaze_rad"]) // 4 * 2
    mirrored = dict(batch)
    for name, tensor in batch.items():
        if tensor.ndim == 4:
            flipped = batch[OTHER_EYE.get(name, name)][:half].flip(-1)
        elif name == "face_grid":
            flipped = tensor[:half].reshape(half, 25, 25).flip(-1).flatten(1)
        elif name in ("gaze_rad", "head_rad"):
            flipped = tensor[:half] * tensor.new_tensor([1, -1])
        else:
            continue
        mirrored[name] = torch.cat([flipped, tensor[half:]])
    return mirrored
