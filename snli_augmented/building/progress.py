"""One progress bar for a step that is made of many small maps."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import datasets
from datasets.utils import tqdm


@contextmanager
def progress(step: str, total: int) -> Iterator[Callable[[int], object]]:
    """Show this step's bar in the place of those inside it, and give the function that advances it."""
    shown = not datasets.are_progress_bars_disabled()
    with tqdm(desc=step, total=total, unit=" rows", smoothing=0.1) as bar:
        datasets.disable_progress_bars()
        try:
            yield bar.update
        finally:
            if shown:
                datasets.enable_progress_bars()
