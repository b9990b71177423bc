"""What decides the rows of a build, and the named configs."""

from dataclasses import dataclass

from snli_augmented.errors import InputError

# Raise this with any change to a rule, a word list, a default model or the planner that changes a row.
RECIPE_VERSION = 2
RECIPES = ("default", "thesis")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """With the source and `RECIPE_VERSION`, these decide every row."""

    recipe: str = "default"
    per_case: int | None = None
    """New rows in each of the six cases. None gives every hypothesis each label equally often."""
    seed: int = 0
    insertion_chance: float = 0.5
    masked_lm: str = "distilbert/distilroberta-base"
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    judge: str = "cross-encoder/nli-deberta-v3-xsmall"
    parser: str | None = None
    """An installed spaCy pipeline or a folder. None fetches `en_core_web_sm` once."""

    def __post_init__(self) -> None:
        if self.recipe not in RECIPES:
            raise InputError(f"The recipe must be one of {', '.join(RECIPES)}; got {self.recipe!r}.")
        if self.per_case is not None and (not isinstance(self.per_case, int) or self.per_case < 0):
            raise InputError(f"The count per case must be a whole number, 0 or more; got {self.per_case!r}.")
        if not isinstance(self.seed, int) or self.seed < 0:
            raise InputError(f"The seed must be a whole number, 0 or more; got {self.seed!r}.")
        if not 0 <= self.insertion_chance <= 1:
            raise InputError(f"The insertion chance must be between 0 and 1; got {self.insertion_chance!r}.")


CONFIGS = {
    "aug_50k": Settings(per_case=50_000),
    "aug_120k": Settings(per_case=120_000),
    "aug_full": Settings(),
    "thesis_50k": Settings(recipe="thesis", per_case=50_000),
    "thesis_120k": Settings(recipe="thesis", per_case=120_000),
    "original": Settings(per_case=0),
    "demo": Settings(per_case=100),
}
