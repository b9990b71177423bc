"""What a reproduction compares: its arms, its presets and its settings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from snli_augmented.building.settings import CONFIGS, Settings
from snli_augmented.errors import InputError
from snli_augmented.labels import CASES, ORIGINAL
from snli_augmented.training.options import LOSSES, TrainOptions

SNLI_PAIRS = 549_367
SPLITS = ("test", "validation")
SEEDS = (0, 1, 2)

BUILT = ("thesis_50k", "thesis_120k", "aug_50k", "aug_120k")
# Each adds as many further real pairs as this config adds new rows.
MORE_REAL = {"more_real": "aug_50k", "more_real_120k": "aug_120k"}
DATA = (ORIGINAL, *BUILT, *MORE_REAL)
DEBIASING = tuple(loss for loss in LOSSES if loss != TrainOptions.loss)


@dataclass(frozen=True)
class Arm:
    """Training data and a loss."""

    data: str
    loss: str = TrainOptions.loss

    @classmethod
    def named(cls, name: str) -> "Arm":
        """Read `DATA`, `LOSS` (on the original pairs) or `DATA+LOSS`."""
        if name not in ARMS:
            raise InputError(
                f"An arm is data ({', '.join(DATA)}), a loss ({', '.join(DEBIASING)}) or new data with a loss, "
                f"as in aug_50k+focal; got {name!r}."
            )
        return ARMS[name]

    @property
    def name(self) -> str:
        if self.loss == TrainOptions.loss:
            return self.data
        return self.loss if self.data == ORIGINAL else f"{self.data}+{self.loss}"


ARMS = {arm.name: arm for arm in (Arm(data, loss) for loss in LOSSES for data in DATA)}


def default_arms(data: Sequence[str]) -> list[Arm]:
    """Each of `data`, then each loss on the original pairs."""
    return [*map(Arm, data), *(Arm(ORIGINAL, loss) for loss in DEBIASING)]


def scaled_settings(config: str, pairs: int, seed: int = 0) -> Settings:
    """Return the config's settings, with the share of new rows that it has on full SNLI."""
    settings = CONFIGS[config]
    return replace(settings, seed=seed, per_case=max(1, round((settings.per_case or 0) * pairs / SNLI_PAIRS)))


def added_rows(data: str, pairs: int) -> int:
    """Return how many rows `data` adds to the original pairs."""
    return 0 if data == ORIGINAL else len(CASES) * (scaled_settings(MORE_REAL.get(data, data), pairs).per_case or 0)


def default_steps(pairs: int) -> int:
    """One pass over the largest data, chosen or not, so that a further arm never changes the others."""
    return math.ceil((pairs + max(added_rows(data, pairs) for data in DATA)) / TrainOptions.batch_size)


@dataclass(frozen=True, kw_only=True)
class Design:
    """What the prepare stage fixes for a folder. `pairs` None takes all of train."""

    preset: str = "full"
    pairs: int | None = None
    data_seed: int = 0
    split: str = "test"
    behaviour: bool = True

    def __post_init__(self) -> None:
        if self.pairs is not None and self.pairs < 1:
            raise InputError(f"The number of pairs must be 1 or more; got {self.pairs}.")
        if self.data_seed < 0:
            raise InputError(f"The data seed must be 0 or more; got {self.data_seed}.")


@dataclass(frozen=True, kw_only=True)
class Training:
    """How every arm is trained. `steps` None is `default_steps`."""

    model: str = TrainOptions.model
    steps: int | None = None
    learning_rate: float = TrainOptions.learning_rate


@dataclass(frozen=True)
class Preset:
    design: Design
    training: Training = field(default_factory=Training)


PRESETS: Mapping[str, Preset] = {
    "full": Preset(Design()),
    "small": Preset(
        Design(preset="small", pairs=8000),
        Training(model="sentence-transformers/all-MiniLM-L6-v2", steps=750, learning_rate=1e-4),
    ),
}
