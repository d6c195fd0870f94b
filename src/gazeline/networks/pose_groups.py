"""What the two classical baselines share (Sugano, Matsushita and Sato, CVPR 2014)."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gazeline.estimation.record import NetworkInputs
from gazeline.geometry.patches import STANDARD_EYE
from gazeline.networks.base import FittedModel

NEARBY_SHARE = 0.3
"""The share of all groups that count as near to a head pose."""


class PoseGrouped(FittedModel):
    """Samples are grouped by head pose, and an eye is answered from the groups nearest to its own."""

    centres_rad: Tensor

    def __init__(self, groups: int) -> None:
        super().__init__()
        self.inputs = NetworkInputs(eye=STANDARD_EYE, head_pose=True)
        self.groups = groups
        self.register_buffer("centres_rad", torch.empty(0, 2))

    @staticmethod
    def pixels(eyes: Tensor) -> Tensor:
        """The eye at 9x15, as a vector."""
        return functional.avg_pool2d(eyes, 4).flatten(1)

    def fit_groups(self, head_rad: Tensor, seed: int) -> Tensor:
        """Find the groups, and give each sample's."""
        from sklearn.cluster import KMeans

        count = min(self.groups, len(np.unique(head_rad.numpy().round(3), axis=0)))
        clusters = KMeans(count, random_state=seed).fit(head_rad.numpy())
        self.centres_rad = torch.from_numpy(clusters.cluster_centers_)
        return torch.from_numpy(clusters.labels_).long()

    def nearby_groups(self, head_rad: Tensor) -> Tensor:
        """(batch, nearby) numbers of groups."""
        distance = (head_rad[:, None] - self.centres_rad).square().sum(dim=2)
        return distance.topk(math.ceil(NEARBY_SHARE * len(self.centres_rad)), largest=False).indices
