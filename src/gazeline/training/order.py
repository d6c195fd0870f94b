"""Which samples each step trains on. It follows from the seed and the step alone, so a resume is exact."""

import numpy as np

from gazeline.arrays import Indices
from gazeline.training.recipe import Recipe
from gazeline.training.samples import Samples


class BatchOrder:
    """Shuffled passes over the samples, in which each store has its share."""

    def __init__(self, samples: Samples, recipe: Recipe) -> None:
        self._recipe = recipe
        store, person, side = (samples.labels[name] for name in ("store", "person", "side"))
        self._eye = (store * (person.max() + 1) + person) * 2 + side
        pools = {
            samples.stores[index].info.name: np.flatnonzero(store == index) for index in np.unique(store)
        }
        shares = np.array([recipe.shares.get(name, len(pool) / len(samples)) for name, pool in pools.items()])
        self.steps_per_pass = -(-len(samples) // recipe.batch_size)
        draws = self.steps_per_pass * recipe.batch_size // (2 if recipe.pair_looks else 1)
        counts = np.diff(np.round(shares.cumsum() / shares.sum() * draws).astype(int), prepend=0)
        self._pools = list(zip(pools.values(), counts, strict=True))
        self._pass, self._batches = -1, np.empty(0, int)

    def positions(self, step: int) -> Indices:
        """The samples of this step's batch."""
        this_pass, batch = divmod(step, self.steps_per_pass)
        if this_pass != self._pass:
            self._pass, self._batches = this_pass, self._draw_pass(this_pass)
        positions: Indices = self._batches[batch]
        return positions

    def _draw_pass(self, number: int) -> Indices:
        random = np.random.default_rng([self._recipe.seed, number])
        drawn = [np.resize(random.permutation(pool), count) for pool, count in self._pools]
        order = random.permutation(np.concatenate(drawn))
        if self._recipe.pair_looks:
            order = np.stack([order, self._other_looks(random)[order]], axis=1)
        return order.reshape(-1, self._recipe.batch_size)

    def _other_looks(self, random: np.random.Generator) -> Indices:
        """For each sample, another of the same person's same eye: the next in a shuffled ring of them."""
        ring = np.lexsort((random.random(len(self._eye)), self._eye))
        firsts = np.flatnonzero(np.diff(self._eye[ring], prepend=-1))
        following = np.roll(ring, -1)
        following[np.roll(firsts, -1) - 1] = ring[firsts]
        partner = np.empty_like(ring)
        partner[ring] = following
        return partner
