"""Find a real premise near the hypothesis whose words are evidence for the wanted label.

The judge shares SNLI's bias, and calls "sleeping" a contradiction of almost anything. So it is asked only about
premises that the lexicon already supports, which also saves most of its calls.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.language import lexicon
from snli_augmented.language.polarity import HEDGES, NEGATIVES, UNIVERSALS
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import VAGUE, content_words
from snli_augmented.premises.quantifiers import is_partial
from snli_augmented.premises.rivals import NUMBERS, excluders
from snli_augmented.premises.rule import Context, Rewrite

MAX_USES = 4
# A premise drops this many ranks for each time that it was used with the same label.
_RANKS_PER_USE = 12


@dataclass(frozen=True, slots=True)
class Gist:
    """Who does what, and what else is mentioned."""

    subject: str
    number: str
    """A number word, "one", or "many"."""
    verb: str
    lemmas: tuple[str, ...]

    def mentions(self, lemma: str) -> bool:
        """Whether the lemma, or a kind of it, is there."""
        return any(lemma in lexicon.ancestors(each) for each in self.lemmas)


def gist(statement: Statement) -> Gist:
    clause = statement.clause
    counted = clause.opening.lower in NUMBERS and not clause.coordinated
    number = (
        clause.opening.lower
        if counted
        else "many"
        if clause.plural or lexicon.kind(clause.subject.lemma) == "crowd"
        else "one"
    )
    lemmas = tuple(sorted(content_words(statement.sentence.words)))
    return Gist(clause.subject.lemma, number, clause.main.lemma if clause.main else "", lemmas)


class Library:
    """The training premises, and how often each was offered for each label."""

    def __init__(self, read: Callable[[str], Statement]) -> None:
        self.read = read
        self._gists: dict[str, Gist | None] = {}
        self._uses: dict[str, Counter[int]] = {}

    def candidates(self, hypothesis: Statement, label: int, context: Context) -> Iterator[tuple[int, str]]:
        """The neighbours with evidence for the label, each with its rank."""
        if hypothesis.sentence.has(NEGATIVES | UNIVERSALS | HEDGES):
            return
        claim = gist(hypothesis)
        if label == CONTRADICTION and (is_partial(hypothesis) or hypothesis.clause.form == "existential"):
            return
        for rank, text in enumerate(context.neighbours):
            if text not in context.own_premises and (premise := self._gist(text)) and EVIDENCE[label](premise, claim):
                if text.lower().strip(" .") != hypothesis.sentence.text.lower().strip(" ."):
                    yield rank, text

    def take(self, hypothesis: Statement, label: int, context: Context) -> str:
        """The best candidate that has not been offered for this hypothesis, nor too often for others."""
        ranked = [
            (rank + _RANKS_PER_USE * uses[label], text)
            for rank, text in self.candidates(hypothesis, label, context)
            if (uses := self._uses.get(text, Counter())).total() < MAX_USES and text not in context.offered
        ]
        if not ranked:
            raise Refusal("no_near_premise")
        _, text = min(ranked)
        self._uses.setdefault(text, Counter())[label] += 1
        context.offered.add(text)
        return text

    def _gist(self, text: str) -> Gist | None:
        if text not in self._gists:
            try:
                statement = self.read(text)
                self._gists[text] = None if statement.sentence.has(NEGATIVES) else gist(statement)
            except Refusal:
                self._gists[text] = None
        return self._gists[text]


def retrieve(label: int) -> Callable[[Statement, Context], Rewrite]:
    def retrieval(statement: Statement, context: Context) -> Rewrite:
        assert context.library
        return Rewrite((), ("retrieval",), context.library.take(statement, label, context), "confirm")

    return retrieval


def _supports(premise: Gist, claim: Gist) -> bool:
    missing = [lemma for lemma in claim.lemmas if not premise.mentions(lemma)]
    enough = claim.number in {premise.number, "one"} or (claim.number == "many" and premise.number != "one")
    return (
        enough
        and len(missing) <= 1
        and len(missing) < len(claim.lemmas) - 1 + (not missing)
        and not _clashes(premise, claim)
    )


def _leaves_open(premise: Gist, claim: Gist) -> bool:
    missing = [lemma for lemma in claim.lemmas if not premise.mentions(lemma)]
    related = premise.mentions(claim.subject) or premise.subject in lexicon.ancestors(claim.subject)
    same_number = claim.number == premise.number or (
        "one" not in {claim.number, premise.number} and "many" in {claim.number, premise.number}
    )
    return related and same_number and not VAGUE.issuperset(missing) and not _clashes(premise, claim)


def _rules_out(premise: Gist, claim: Gist) -> bool:
    """The two are about one subject or one activity, and a word of one excludes a word of the other."""
    same_subject = claim.subject in lexicon.ancestors(premise.subject) and claim.number == premise.number
    if premise.subject in excluders(claim.subject, "noun") and not premise.mentions(claim.subject):
        return premise.verb == claim.verb and premise.number == claim.number != "many"
    return same_subject and claim.number != "many" and _clashes(premise, claim)


def _clashes(premise: Gist, claim: Gist) -> bool:
    if premise.verb in excluders(claim.verb, "intransitive") and not premise.mentions(claim.verb):
        return True
    return any(
        not _excluded(lemma).isdisjoint(premise.lemmas) and not premise.mentions(lemma)
        for lemma in claim.lemmas
        if lemma != claim.verb
    )


@cache
def _excluded(lemma: str) -> frozenset[str]:
    return frozenset(excluders(lemma, "noun") + excluders(lemma, "adjective") + excluders(lemma, "adverb"))


EVIDENCE = {ENTAILMENT: _supports, NEUTRAL: _leaves_open, CONTRADICTION: _rules_out}
