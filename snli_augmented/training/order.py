"""Which rows a step trains on. That follows from the seed and the step alone, so a resumed run needs no replay."""

from functools import lru_cache

import numpy as np


def batch_rows(step: int, batch_size: int, rows: int, seed: int) -> np.ndarray:
    """The step's stretch of an endless line of epochs, each a new shuffle. Every batch is full."""
    epochs, places = np.divmod(np.arange(step * batch_size, (step + 1) * batch_size), rows)
    return np.concatenate([_shuffle(rows, seed, int(epoch))[places[epochs == epoch]] for epoch in np.unique(epochs)])


@lru_cache(maxsize=2)
def _shuffle(rows: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(rows)


def derived_seed(*parts: int) -> int:
    """A seed for torch that differs with each of `parts`."""
    return int(np.random.SeedSequence(parts).generate_state(1)[0])
