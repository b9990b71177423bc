"""What the pipeline hands back."""

from dataclasses import dataclass, field

from datasets import Dataset


@dataclass
class CaseReport:
    """How one case went."""

    tried: int = 0
    made: int = 0
    judge_calls: int = 0
    refusals: dict[str, int] = field(default_factory=dict)
    """Why a hypothesis that was tried got no row. The counts add up to `tried - made`."""
    rule_refusals: dict[str, int] = field(default_factory=dict)
    """Why a rule passed a hypothesis on, as `rule: reason`, whether or not a later rule took it."""
    operations: dict[str, int] = field(default_factory=dict)
    """How many rows each operator had a part in."""


@dataclass
class NewRows:
    """The rows made for a train split."""

    rows: Dataset
    """`premise`, `hypothesis`, `label` (int), `case`, `operations` (list of `name: detail`), `source_row` (int)."""
    cases: dict[str, CaseReport]
    models: dict[str, str]
    """The revision of each model that had a part in the rows, by name."""
