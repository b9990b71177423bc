"""Find a premise that already exists: a real one, or one that was written for another hypothesis.

Written premises are shelved beside the real ones because they are made of a hypothesis's words. Used under one label
only, those words would give the label away from the premise's side.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from heapq import nsmallest

import numpy as np

from snli_augmented.labels import CONTRADICTION, ENTAILMENT
from snli_augmented.language.outline import is_simple
from snli_augmented.language.polarity import HEDGES, NEGATIVES, UNIVERSALS
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.premises.cues import LEAK_COST, Cues, word_cues
from snli_augmented.premises.evidence import ABSORBING, EVIDENCE, Gist, excluded_by, gist, missing
from snli_augmented.premises.quantifiers import is_partial, is_uncounted
from snli_augmented.premises.rivals import excluders
from snli_augmented.premises.rule import Context, Rewrite, require_one_scene

MAX_USES = 5
_SAMPLED = 8
_OFFERED = 8
_HOSTS = 5
_SETBACK, _REPEAT = 0.7, 0.3
_UNASSERTED = NEGATIVES | UNIVERSALS | HEDGES | {"or", "only"}


@dataclass(slots=True, eq=False)
class Entry:
    text: str
    gist: Gist
    is_written: bool
    is_simple: bool
    """Whether it can be outlined, and so host a claim."""
    cues: np.ndarray
    uses: list[int] = field(default_factory=lambda: [0, 0, 0])
    rejections: list[int] = field(default_factory=lambda: [0, 0, 0])

    @property
    def is_used_up(self) -> bool:
        return sum(self.uses) >= MAX_USES

    def wear(self, label: int) -> float:
        """How much its record speaks against another use for this label."""
        return _SETBACK * self.rejections[label] + _REPEAT * self.uses[label]


class Library:
    """Premises by their subject and their words, and how often each is used for each label."""

    def __init__(self, read: Callable[[str], Statement], cues: Cues) -> None:
        self.read, self._cues = read, cues
        self._entries: dict[str, Entry] = {}
        self._shelves: dict[tuple[bool, str, str, str], list[Entry]] = defaultdict(list)
        self._offspring: dict[str, list[Entry]] = defaultdict(list)

    def add(self, premise: Statement, written_for: int | None = None, host: str | None = None) -> None:
        """Shelve a real premise, or one that was written for a row with this label."""
        text = premise.sentence.text
        if premise.sentence.has(NEGATIVES | {"or"}):
            return
        if text not in self._entries:
            self._entries[text] = entry = Entry(
                text, gist(premise), written_for is not None, is_simple(premise), word_cues(text)
            )
            for subject, number in entry.gist.roles:
                for word in ("", *entry.gist.lemmas):
                    self._shelves[entry.is_written, subject, number, word].append(entry)
            if host:
                self._offspring[host].append(entry)
        if written_for is not None:
            self._entries[text].uses[written_for] += 1

    def retrieve(self, hypothesis: Statement, label: int, context: Context) -> list[tuple[Rewrite, float]]:
        """The best few premises that hold evidence for the label, each with how doubtful or dull it is."""
        if hypothesis.sentence.has(_UNASSERTED):
            raise Refusal("not_asserted")
        if label == CONTRADICTION and (is_partial(hypothesis) or is_uncounted(hypothesis)):
            raise Refusal("partial_subject")
        if label == CONTRADICTION:
            require_one_scene(context)
        claim, doubts = gist(hypothesis), {}
        for distance, entry in self._candidates(claim, label, context):
            is_own = entry.text in context.own_premises or entry.text == hypothesis.sentence.text
            if is_own or entry in doubts or entry.is_used_up:
                continue
            if (doubt := EVIDENCE[label](entry.gist, claim)) is not None:
                doubts[entry] = distance + doubt
        if not doubts:
            raise Refusal("no_near_premise")
        best = nsmallest(
            _OFFERED,
            doubts,
            key=lambda entry: doubts[entry] + entry.wear(label) + LEAK_COST * self._cues.leak(entry.cues, label),
        )
        return [
            (Rewrite((), ("reuse" if entry.is_written else "retrieval",), entry.text, "confirm", entry), doubts[entry])
            for entry in best
        ]

    def host(self, hypothesis: Statement, context: Context, is_written: bool) -> str:
        """One of the near real premises that lack least of the hypothesis, with its verb if there are such."""
        if is_written not in context.hosts:
            context.hosts[is_written] = self._hosts(gist(hypothesis), context, is_written)
        if not context.hosts[is_written]:
            raise Refusal("no_near_premise")
        return context.random.choice(context.hosts[is_written])

    def _hosts(self, claim: Gist, context: Context, is_written: bool) -> list[str]:
        near = [self._entries[text] for text in context.neighbours if text in self._entries]
        if is_written:
            near = [entry for text in context.neighbours for entry in self._offspring.get(text, ())]
        near += self._sample((is_written, claim.subject, claim.number, claim.verb), context)
        hosts = [
            entry
            for entry in near
            if entry.is_simple
            and (entry.gist.number == "one") == (claim.number == "one")
            and entry.text not in context.own_premises
        ]

        def distance(entry: Entry) -> int:
            other = 3 * (entry.gist.verb != claim.verb) + ((claim.subject, claim.number) not in entry.gist.roles)
            return other + missing(entry.gist, claim)

        return [entry.text for entry in nsmallest(_HOSTS, hosts, key=distance)]

    def _candidates(self, claim: Gist, label: int, context: Context) -> Iterator[tuple[float, Entry]]:
        for rank, text in enumerate([context.source_premise, *context.neighbours]):
            for entry in filter(None, [self._entries.get(text), *self._offspring.get(text, ())]):
                yield 0.3 * rank / (1 + len(context.neighbours)), entry
        # The nearest premises to "A man is outside" are all outside, so the shelves are searched as well.
        words = [*claim.lemmas[:4]] if label == ENTAILMENT else ["", *claim.lemmas[:4]]
        if label == CONTRADICTION:
            rivals = sorted({*excluders(claim.verb, "intransitive")}.union(*map(excluded_by, claim.lemmas)))
            words += [*context.random.sample(rivals, min(len(rivals), 4)), *context.random.sample(ABSORBING, 2)]
        for word in words:
            for is_written in (True, False):
                for entry in self._sample((is_written, claim.subject, claim.number, word), context):
                    yield 0.4, entry

    def _sample(self, key: tuple[bool, str, str, str], context: Context) -> list[Entry]:
        shelf = self._shelves.get(key, [])
        return shelf if len(shelf) <= _SAMPLED else context.random.choices(shelf, k=_SAMPLED)
