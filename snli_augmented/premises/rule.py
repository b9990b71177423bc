"""What a rule takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from snli_augmented.language.edits import Edit
from snli_augmented.language.statement import Statement
from snli_augmented.language.vocabulary import Vocabulary

if TYPE_CHECKING:
    from snli_augmented.premises.bystanders import Bystanders


@dataclass(frozen=True)
class Context:
    """What the rules may draw on for one row."""

    vocabulary: Vocabulary
    bystanders: "Bystanders"
    random: Random
    insertion_chance: float = 0.5
    own_premises: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Rewrite:
    """Edits that turn a hypothesis into a premise, and a line for each operator that had a part."""

    edits: tuple[Edit, ...] = ()
    operations: tuple[str, ...] = ()

    def __add__(self, other: "Rewrite") -> "Rewrite":
        return Rewrite(self.edits + other.edits, self.operations + other.operations)


def rewrite(operation: str, *edits: Edit) -> Rewrite:
    return Rewrite(edits, (operation,))


Rule = Callable[[Statement, Context], Rewrite]
"""Raises `Refusal` where it cannot be sure of the label."""
