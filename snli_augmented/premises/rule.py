"""What a rule takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TYPE_CHECKING, Literal

from snli_augmented.language.edits import Edit
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.language.vocabulary import Vocabulary

if TYPE_CHECKING:
    from snli_augmented.premises.bystanders import Bystanders
    from snli_augmented.premises.claims import Claims
    from snli_augmented.premises.retrieval import Entry, Library
    from snli_augmented.premises.scenery import Scenery

Check = Literal["confirm", "veto"]
"""The judge must confirm a label that no rule vouches for. It may only veto one that a rule does, for word sense."""


@dataclass(frozen=True)
class Context:
    """What the rules may draw on for one row."""

    vocabulary: Vocabulary
    bystanders: "Bystanders"
    random: Random
    insertion_chance: float = 0.5
    own_premises: frozenset[str] = frozenset()
    """Every premise that the hypothesis already has."""
    scenery: "Scenery | None" = None
    library: "Library | None" = None
    claims: "Claims | None" = None
    neighbours: Sequence[str] = ()
    """The real premises nearest to the hypothesis, nearest first."""
    hosts: dict[bool, list[str]] = field(default_factory=dict)
    """The library's choice of written and of real premises to merge into, once it is made."""
    source_premise: str = ""
    source_label: int | None = None


@dataclass(frozen=True)
class Rewrite:
    """Edits that turn a hypothesis into a premise, and a line for each operator that had a part."""

    edits: tuple[Edit, ...] = ()
    operations: tuple[str, ...] = ()
    text: str | None = None
    """The premise that the edits apply to, if they do not apply to the hypothesis."""
    check: Check | None = None
    entry: "Entry | None" = None
    """The library's record of the premise, if it came from there."""
    dullness: float = 0.0
    """A handicap for an edit that a model learns at once."""
    host: str | None = None
    """The premise that it was merged into."""

    def __add__(self, other: "Rewrite") -> "Rewrite":
        return replace(self, edits=self.edits + other.edits, operations=self.operations + other.operations)

    def touches(self, start: int, end: int) -> bool:
        return any(edit.start < end and edit.end > start for edit in self.edits)

    def plus_if_free(self, other: "Rewrite") -> "Rewrite":
        """Add `other`, unless it would edit text that is already edited."""
        return self if any(self.touches(edit.start, edit.end) for edit in other.edits) else self + other


def rewrite(operation: str, *edits: Edit) -> Rewrite:
    return Rewrite(edits, (operation,))


def require_one_scene(context: Context) -> None:
    """Doing one thing rules out doing another in a photo, but not in a report or a story."""
    if not context.bystanders.are_captions:
        raise Refusal("not_captions")


Rule = Callable[[Statement, Context], Rewrite]
"""Raises `Refusal` where it cannot be sure of the label."""
