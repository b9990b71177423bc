"""Find a premise that already exists: a real one, or one that was written for another hypothesis.

Written premises are shelved beside the real ones because they are made of a hypothesis's words. Used under one label
only, those words would give the label away from the premise's side.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from snli_augmented.labels import CONTRADICTION, ENTAILMENT
from snli_augmented.language.edits import Edit
from snli_augmented.language.modifiers import GROUPS_BY_WORD
from snli_augmented.language.polarity import HEDGES, NEGATIVES, UNIVERSALS
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.premises.evidence import ABSORBING, EVIDENCE, Gist, excluded_by, gist
from snli_augmented.premises.quantifiers import is_partial
from snli_augmented.premises.rivals import excluders
from snli_augmented.premises.rule import Context, Rewrite, Rule, require_one_scene

MAX_USES = 5
_SAMPLED = 6
_UNASSERTED = NEGATIVES | UNIVERSALS | HEDGES | {"or", "only"}


@dataclass(slots=True, eq=False)
class Entry:
    text: str
    gist: Gist
    edits: tuple[Edit, ...] = ()
    uses: list[int] = field(default_factory=lambda: [0, 0, 0])

    @property
    def is_used_up(self) -> bool:
        return sum(self.uses) >= MAX_USES


class Library:
    """Premises by their subject and their words, and how often each is used for each label."""

    def __init__(self, premises: Iterable[str], read: Callable[[str], Statement]) -> None:
        self.read = read
        self._real: dict[str, Entry] = {}
        self._shelves: dict[tuple[bool, str, str, str], list[Entry]] = defaultdict(list)
        for text in premises:
            with suppress(Refusal):
                statement = read(text)
                if not statement.sentence.has(NEGATIVES | {"or"}):
                    self._real[text] = self._shelve(Entry(text, gist(statement)))

    def add_written(self, hypothesis: Statement, done: Rewrite) -> None:
        """Shelve a premise that entails `hypothesis`."""
        if done.edits and not hypothesis.sentence.has(_UNASSERTED):
            claim = gist(hypothesis)
            added = [word for edit in done.edits for word in edit.text.lower().split() if len(word) > 3]
            entry = Entry(hypothesis.sentence.text, replace(claim, lemmas=(*claim.lemmas, *added)), done.edits)
            self._shelve(entry).uses[ENTAILMENT] += 1

    def find(self, hypothesis: Statement, label: int, context: Context, written: bool) -> Entry:
        """The best candidate that has not been offered for this hypothesis, nor used too often for others."""
        if hypothesis.sentence.has(_UNASSERTED):
            raise Refusal("not_asserted")
        if label == CONTRADICTION and (is_partial(hypothesis) or hypothesis.clause.form == "existential"):
            raise Refusal("partial_subject")
        if label == CONTRADICTION:
            require_one_scene(context)
        claim, best = gist(hypothesis), None
        for distance, entry in self._candidates(claim, label, context, written):
            is_own = entry.text in context.own_premises or entry.text == hypothesis.sentence.text
            if is_own or entry.is_used_up or entry.text in context.offered:
                continue
            if (doubt := EVIDENCE[label](entry.gist, claim)) is not None:
                # A use under a label that the premise lacks evens it out.
                cost = distance + doubt + 0.6 * (2 * entry.uses[label] - max(entry.uses))
                best = (cost, entry) if best is None or cost < best[0] else best
        if best is None:
            raise Refusal("no_near_premise")
        context.offered.add(best[1].text)
        return best[1]

    def _candidates(self, claim: Gist, label: int, context: Context, written: bool) -> Iterator[tuple[float, Entry]]:
        for rank, text in enumerate(() if written else context.neighbours):
            if text in self._real:
                yield 0.5 * rank / len(context.neighbours), self._real[text]
        if label == ENTAILMENT:
            return
        # The nearest premises to "A man is outside" are all outside, so the shelves are searched as well.
        words = ["", *claim.lemmas[:4]]
        if label == CONTRADICTION:
            rivals = sorted({*excluders(claim.verb, "intransitive")}.union(*map(excluded_by, claim.lemmas)))
            words += [*context.random.sample(rivals, min(len(rivals), 4)), *context.random.sample(ABSORBING, 2)]
        for word in words:
            shelf = self._shelves.get((written, claim.subject, claim.number, word), [])
            for entry in shelf if len(shelf) <= _SAMPLED else context.random.choices(shelf, k=_SAMPLED):
                yield 0.6, entry

    def _shelve(self, entry: Entry) -> Entry:
        for subject, number in entry.gist.roles:
            for word in ("", *entry.gist.lemmas):
                self._shelves[bool(entry.edits), subject, number, word].append(entry)
        return entry


def retrieve(label: int, *, written: bool) -> Rule:
    name = "reuse" if written else "retrieval"

    def rule(statement: Statement, context: Context) -> Rewrite:
        assert context.library
        entry = context.library.find(statement, label, context, written)
        # The judge reads the premise before its gaps are filled, so no gap may be able to supply what is missing.
        describes = any(word.lower in GROUPS_BY_WORD for word in statement.sentence.words)
        if describes and any(edit.groups and not edit.start for edit in entry.edits):
            raise Refusal("no_near_premise")
        edits = tuple(edit for edit in entry.edits if not (describes and edit.groups))
        return Rewrite(edits, (name,), entry.text, "confirm", entry)

    rule.__name__ = name
    return rule
