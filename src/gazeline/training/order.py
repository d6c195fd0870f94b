"""Which samples each step trains on. It follows from the seed and the step alone, so a resume is exact."""

import numpy as np

from gazeline.arrays import Indices
from gazeline.training.recipe import Recipe
from gazeline.training.samples import Samples


class BatchOrder:
    """Shuffled passes over the samples, in which each store has its share."""

    def __init__(self, samples: Samples, recipe: Recipe) -> None:
        store, row = samples.labels["store"], samples.labels["row"]
        if recipe.pair_eyes and samples.inputs.single_eye:
            # A row's first and last sample: both eyes, or its only eye twice.
            first = np.flatnonzero((np.diff(row, prepend=-1) != 0) | (np.diff(store, prepend=-1) != 0))
            draws = np.stack([first, np.append(first[1:], len(row)) - 1], axis=1)
        else:
            draws = np.arange(len(row))[:, None]
        present = np.unique(store)
        self._pools = [draws[store[draws[:, 0]] == index] for index in present]
        shares = np.array(
            [
                recipe.shares.get(samples.stores[index].info.name, len(pool) / len(draws))
                for index, pool in zip(present, self._pools, strict=True)
            ]
        )
        self._seed, self._batch_size = recipe.seed, recipe.batch_size
        self.steps_per_pass = -(-draws.size // recipe.batch_size)
        draws_per_pass = self.steps_per_pass * recipe.batch_size // draws.shape[1]
        self._counts = np.diff(np.round(shares.cumsum() / shares.sum() * draws_per_pass), prepend=0)
        self._pass, self._batches = -1, np.empty(0, int)

    def positions(self, step: int) -> Indices:
        """The samples of this step's batch."""
        this_pass, batch = divmod(step, self.steps_per_pass)
        if this_pass != self._pass:
            random = np.random.default_rng([self._seed, this_pass])
            drawn = [
                pool[np.resize(random.permutation(len(pool)), int(count))]
                for pool, count in zip(self._pools, self._counts, strict=True)
            ]
            order = np.concatenate(drawn)
            self._batches = order[random.permutation(len(order))].reshape(-1, self._batch_size)
            self._pass = this_pass
        positions: Indices = self._batches[batch]
        return positions
