"""Regression forests, one for each group of head poses. Kept as arrays of nodes, since pickle is unsafe."""

from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from gazeline.networks.base import Batch, Size, Variants
from gazeline.networks.pose_groups import PoseGrouped


class RandomForest(PoseGrouped):
    """The mean answer of regression trees on an eye's pixels."""

    variants: ClassVar[Variants] = {"random-forest": {}}
    default_recipe = "fitted"
    roots: Tensor
    pixel: Tensor
    threshold: Tensor
    successors: Tensor
    gaze_rad: Tensor

    def __init__(self, *, trees: Size = 20, depth: Size = 20, groups: Size = 20) -> None:
        super().__init__(groups)
        self.trees, self.depth = trees, depth
        for name in ("roots", "pixel", "threshold", "successors", "gaze_rad"):
            self.register_buffer(name, torch.empty(0))

    def fit(self, batch: Batch, seed: int) -> None:
        from sklearn.ensemble import RandomForestRegressor

        group, pixels = self.fit_groups(batch["head_rad"], seed), self.pixels(batch["eye"])
        trees = []
        for nearby in self.nearby_groups(self.centres_rad):
            members = torch.isin(group, nearby)
            forest = RandomForestRegressor(
                self.trees, max_depth=self.depth, min_samples_leaf=3, max_features="sqrt", random_state=seed
            )
            forest.fit(pixels[members].numpy(), batch["gaze_rad"][members].numpy())
            trees += [estimator.tree_ for estimator in forest.estimators_]
        self._keep(trees)

    def _keep(self, trees: list[Any]) -> None:
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        successors = []
        for root, tree in zip(roots, trees, strict=True):
            children = np.stack([tree.children_left, tree.children_right], axis=1)
            # A leaf leads to itself, so that every path has the same length.
            successors.append(root + np.where(children < 0, np.arange(tree.node_count)[:, None], children))
        self.roots = torch.from_numpy(roots).reshape(-1, self.trees)
        self.successors = torch.from_numpy(np.concatenate(successors))
        self.pixel = torch.from_numpy(np.concatenate([tree.feature for tree in trees])).clamp(min=0)
        self.threshold = torch.from_numpy(np.concatenate([tree.threshold for tree in trees])).float()
        self.gaze_rad = torch.from_numpy(np.concatenate([tree.value[:, :, 0] for tree in trees])).float()

    def forward(self, batch: Batch) -> Batch:
        pixels = self.pixels(batch["eye"])
        nodes = self.roots[self.nearby_groups(batch["head_rad"])].flatten(1)
        for _ in range(self.depth):
            brighter = pixels.gather(1, self.pixel[nodes]) > self.threshold[nodes]
            nodes = self.successors[nodes, brighter.long()]
        return {"gaze_rad": self.gaze_rad[nodes].mean(dim=1)}
