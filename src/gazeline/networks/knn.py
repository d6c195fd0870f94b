"""Nearest neighbours among eyes of like head pose."""

from typing import ClassVar

import torch
from torch import Tensor

from gazeline.networks.base import Batch, Size, Variants
from gazeline.networks.pose_groups import PoseGrouped


class NearestNeighbours(PoseGrouped):
    """The mean gaze of the most similar training eyes."""

    variants: ClassVar[Variants] = {"knn": {}}
    default_recipe = "fitted"
    eyes: Tensor
    gaze_rad: Tensor
    group: Tensor

    def __init__(self, *, neighbours: Size = 10, groups: Size = 20) -> None:
        super().__init__(groups)
        self.neighbours = neighbours
        for name in ("eyes", "gaze_rad", "group"):
            self.register_buffer(name, torch.empty(0))

    def fit(self, batch: Batch, seed: int) -> None:
        self.eyes, self.gaze_rad = self.pixels(batch["eye"]), batch["gaze_rad"]
        self.group = self.fit_groups(batch["head_rad"], seed)

    def forward(self, batch: Batch) -> Batch:
        # The squared distance, less the query's own length, which is the same for every candidate.
        distance = self.eyes.square().sum(dim=1) - 2 * self.pixels(batch["eye"]) @ self.eyes.T
        nearby = (self.nearby_groups(batch["head_rad"])[:, :, None] == self.group).any(dim=1)
        ranked = torch.where(nearby, distance, distance + 1e8)
        nearest = ranked.topk(min(self.neighbours, len(self.eyes)), largest=False).indices
        return {"gaze_rad": self.gaze_rad[nearest].mean(dim=1)}
