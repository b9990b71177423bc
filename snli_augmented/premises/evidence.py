"""Whether a premise's words are evidence for a label.

The judge shares SNLI's bias, so it is asked only about premises that the lexicon already supports. That also saves
most of its calls.
"""

from dataclasses import dataclass
from functools import cache

from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.language import lexicon
from snli_augmented.language.clause import PEOPLE, PERSONAL_PRONOUNS
from snli_augmented.language.modifiers import properties
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import content_words
from snli_augmented.premises.rivals import NUMBERS, excluders

_SAME_AS = {
    "he": "man",
    "she": "woman",
    "guy": "man",
    "lady": "woman",
    "male": "man",
    "female": "woman",
    "kid": "child",
}
_ANYONE = PERSONAL_PRONOUNS | {"people", "human", "group", "crowd"}
# Nobody does these while doing much else.
ABSORBING = ("sleep", "nap", "swim", "ski", "surf", "dive", "skateboard", "kayak", "wrestle")
INDOORS = frozenset(
    "inside indoors indoor kitchen bedroom room office classroom restaurant library lab laboratory gym bathroom "
    "hallway".split()
)
OUTDOORS = frozenset({"outside", "outdoors", "outdoor"})


@dataclass(frozen=True, slots=True)
class Gist:
    """Who does what, and what else is mentioned."""

    subject: str
    number: str
    """A number word, "one", or "many"."""
    verb: str
    lemmas: tuple[str, ...]
    """The content words besides the subject."""

    def mentions(self, lemma: str) -> bool:
        """Whether the lemma, or a kind of it, is there."""
        return lemma in lexicon.ancestors(self.subject) or any(lemma in _meanings(each) for each in self.lemmas)

    @property
    def roles(self) -> set[tuple[str, str]]:
        """Each subject and number by which a hypothesis could refer to this one."""
        kind = lexicon.kind(self.subject)
        subjects = {self.subject, "person" if kind in PEOPLE else "", kind if kind in {"child", "animal"} else ""} - {
            ""
        }
        return {
            (str(subject), number)
            for subject in subjects
            for number in {self.number, "one" if self.number == "one" else "many"}
        }


def gist(statement: Statement) -> Gist:
    clause = statement.clause
    lemma = clause.subject.lemma
    if clause.opening.lower in NUMBERS and not clause.coordinated:
        number = clause.opening.lower
    else:
        number = "many" if clause.plural or lexicon.kind(lemma) == "crowd" else "one"
    subject = _SAME_AS.get(lemma, "person" if lemma in _ANYONE else lemma)
    others = content_words(word for word in statement.sentence.words if word is not clause.subject) - _ANYONE
    return Gist(subject, number, clause.main.lemma if clause.main else "", tuple(sorted(others)))


@cache
def excluded_by(lemma: str) -> frozenset[str]:
    """The words that rule out `lemma`."""
    if lemma in OUTDOORS:
        return INDOORS
    # A scene can hold a man and a woman, or someone old and someone young.
    if lexicon.kind(lemma) in PEOPLE or properties(lemma) & {"age", "mood", "size"}:
        return frozenset()
    uses: tuple[lexicon.Use, ...] = ("noun", "adjective", "adverb")
    return frozenset(word for use in uses for word in excluders(lemma, use))


@cache
def _meanings(lemma: str) -> frozenset[str]:
    return lexicon.ancestors(lemma) | (
        OUTDOORS if lemma in OUTDOORS else {"inside", "indoors"} if lemma in INDOORS else set()
    )


def _missing(premise: Gist, claim: Gist) -> int:
    return sum(not premise.mentions(lemma) for lemma in claim.lemmas)


def _clashes(premise: Gist, claim: Gist) -> bool:
    if premise.verb in excluders(claim.verb, "intransitive") and not premise.mentions(claim.verb):
        return True
    return any(
        not excluded_by(lemma).isdisjoint(premise.lemmas) and not premise.mentions(lemma)
        for lemma in claim.lemmas
        if lemma != claim.verb
    )


def _supports(premise: Gist, claim: Gist) -> float | None:
    enough = claim.number in {premise.number, "one"} or (claim.number == "many" and premise.number != "one")
    if not enough or not premise.mentions(claim.subject):
        return None
    missing = _missing(premise, claim)
    return None if missing > (len(claim.lemmas) > 3) or _clashes(premise, claim) else 1.5 * missing


def _leaves_open(premise: Gist, claim: Gist) -> float | None:
    if (claim.subject, claim.number) not in premise.roles or (
        premise.verb in ABSORBING and not premise.mentions(claim.verb)
    ):
        return None
    missing = _missing(premise, claim)
    # Unless the hypothesis names no activity, another activity reads as a contradiction.
    same_activity = (
        claim.verb in {"be", "have", "wear"} or premise.verb in {"be", "have", "wear"} or premise.mentions(claim.verb)
    )
    if not missing or _clashes(premise, claim):
        return None
    return 0.5 * (not same_activity) + 0.5 * missing / len(claim.lemmas)


def _rules_out(premise: Gist, claim: Gist) -> float | None:
    """The two are about the same subject, and a word of one excludes a word of the other."""
    if not claim.lemmas or (claim.subject, claim.number) not in premise.roles:
        return None
    absorbed = (
        premise.verb in ABSORBING and claim.verb not in {"be", "have", "wear", ""} and not premise.mentions(claim.verb)
    )
    if not (_clashes(premise, claim) or absorbed):
        return None
    return 2 * _missing(premise, claim) / len(claim.lemmas)


EVIDENCE = {ENTAILMENT: _supports, NEUTRAL: _leaves_open, CONTRADICTION: _rules_out}
"""How doubtful or dull a premise is for a label, 0 being the best; None if it is no candidate."""
