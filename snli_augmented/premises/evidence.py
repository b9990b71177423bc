"""Whether a premise's words are evidence for a label.

The judge shares SNLI's bias, so it is asked only about premises that the lexicon already supports. That also saves
most of its calls.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product, repeat
from operator import contains
from sys import intern

from snli_augmented.labels import CONTRADICTION, ENTAILMENT, NEUTRAL
from snli_augmented.language import lexicon
from snli_augmented.language.clause import PEOPLE, PERSONAL_PRONOUNS, is_plural
from snli_augmented.language.modifiers import GROUPS, properties
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import VAGUE, content_words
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
_IMPLIED = (
    (OUTDOORS, OUTDOORS),
    (INDOORS, {"inside", "indoors"}),
    ({"sleep", "asleep", "nap", "snooze", "doze"}, {"sleep", "asleep"}),
)
PLACE_KINDS = frozenset({"place", "building", "room", "water", "furniture", "vehicle"})
_PLACE_WORDS = INDOORS | OUTDOORS | frozenset("home snow grass sand ground floor air dirt stage".split())
STATES = frozenset("be have wear dress like love want need know own seem hate feel".split())
# These go with most other activities.
_LIGHT = frozenset("smile hold look talk laugh carry pose point drink frown smoke".split())
_UNSEEN = STATES | frozenset("get go head prepare plan hope think decide give film become".split())
_COLOURS = frozenset(GROUPS["colour"].words)
_POSTURES = frozenset({"stand", "sit", "walk"})


@dataclass(frozen=True, slots=True)
class Gist:
    """Who does what, and what else is mentioned."""

    subject: str
    number: str
    """A number word, "one", or "many"."""
    verb: str
    lemmas: tuple[str, ...]
    """The content words besides the subject."""
    thing: str
    """The verb's object."""
    places: frozenset[str]
    colours: tuple[tuple[str, str], ...]
    """Each colour with the noun that it describes."""
    is_plural: bool
    """Whether the subject names several of one kind, as "a man and a dog" does not."""
    is_visible: bool
    """Whether the verb says what someone is seen doing, and not what they need, plan or once did."""
    is_idle: bool
    """Whether it names no activity at all."""
    is_light: bool
    """Whether it names none that stands in another's way."""
    roles: tuple[tuple[str, str], ...]
    """Each subject and number by which a hypothesis could refer to this one."""

    def mentions(self, lemma: str) -> bool:
        """Whether the lemma, or a kind of it, is there."""
        return lemma in self.lemmas or lemma in lexicon.ancestors(self.subject) or follows(lemma, self.lemmas)

    def of(self, other: "Gist") -> "Gist":
        """The same, said of the other's subject."""
        return replace(self, subject=other.subject, number=other.number, roles=other.roles)


@lru_cache(maxsize=16)
def gist(statement: Statement) -> Gist:
    clause = statement.clause
    lemma = clause.subject.lemma
    if clause.opening.lower in NUMBERS and not clause.coordinated:
        number = clause.opening.lower
    else:
        number = "many" if clause.plural or lexicon.kind(lemma) == "crowd" else "one"
    subject = _SAME_AS.get(lemma, "person" if lemma in _ANYONE else lemma)
    others = content_words(word for word in statement.sentence.words if word is not clause.subject) - _ANYONE
    main, words = clause.main, statement.sentence.words
    things = main.dependents("dobj") if main else []
    places = {word.lemma for word in words if word.dep == "pobj" and lexicon.kind(word.lemma) in PLACE_KINDS}
    activities = {word.lemma for word in words if word.is_verb and word.dep not in {"aux", "amod"}} - STATES
    activities |= others & {"asleep"}
    return Gist(
        subject,
        number,
        main.lemma if main else "",
        tuple(sorted(map(intern, others))),
        things[0].lemma if things else "",
        _shared(frozenset(places | others & _PLACE_WORDS)),
        tuple((word.lower, word.head.lemma) for word in words if word.lower in _COLOURS),
        is_plural(clause.subject) or lexicon.kind(lemma) == "crowd",
        bool(main) and not any(word.tag == "VBD" for word in words) and not (main and main.lemma in _UNSEEN),
        not activities,
        activities <= _LIGHT,
        _roles(subject, number),
    )


@cache
def _shared(words: frozenset[str]) -> frozenset[str]:
    """One copy of each set, for the many premises that have it."""
    return words


@cache
def _roles(subject: str, number: str) -> tuple[tuple[str, str], ...]:
    kind = lexicon.kind(subject)
    subjects = {subject, "person" if kind in PEOPLE else subject, kind if kind in {"child", "animal"} else subject}
    return tuple(product(sorted(map(str, subjects)), sorted({number, "one" if number == "one" else "many"})))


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
    implied = (each for words, each in _IMPLIED if lemma in words)
    return lexicon.ancestors(lemma).union(*implied)


def follows(lemma: str, said: Iterable[str]) -> bool:
    """Whether one of the words said is the lemma, or a kind of it."""
    return any(map(contains, map(_meanings, said), repeat(lemma)))


def missing(premise: Gist, claim: Gist) -> int:
    return sum(not premise.mentions(lemma) for lemma in claim.lemmas)


def _clashes(premise: Gist, claim: Gist) -> bool:
    if premise.verb in excluders(claim.verb, "intransitive") and not premise.mentions(claim.verb):
        return True
    return any(
        not excluded_by(lemma).isdisjoint(premise.lemmas) and not premise.mentions(lemma)
        for lemma in claim.lemmas
        if lemma != claim.verb
    )


def _excludes(premise: Gist, claim: Gist, lacking: set[str]) -> bool:
    """Whether a rival word stands in the very place of one of the claim's. A scene can hold a bird and a dog."""
    if claim.verb in lacking and premise.verb in excluders(claim.verb, "intransitive"):
        return True
    if claim.thing in lacking and premise.thing in excluded_by(claim.thing):
        return True
    if any(not excluded_by(place).isdisjoint(premise.places) for place in claim.places & lacking):
        return True
    return any(
        colour in lacking and noun == other_noun and other in excluded_by(colour)
        for colour, noun in claim.colours
        for other, other_noun in premise.colours
    )


def _supports(premise: Gist, claim: Gist) -> float | None:
    enough = claim.number in {premise.number, "one"} or (claim.number == "many" and premise.number != "one")
    enough = enough and (premise.is_plural or not claim.is_plural or claim.subject == "person")
    if not enough or not premise.mentions(claim.subject):
        return None
    lacking = missing(premise, claim)
    return None if lacking > (len(claim.lemmas) > 3) or _clashes(premise, claim) else 1.5 * lacking


def _leaves_open(premise: Gist, claim: Gist) -> float | None:
    """The premise lacks something of the claim, and has nothing else in its place."""
    if (claim.subject, claim.number) not in premise.roles:
        return None
    same_activity = claim.verb not in STATES and premise.mentions(claim.verb)
    if not (same_activity or premise.is_idle or (claim.is_light and premise.verb not in ABSORBING)):
        return None
    lacking = {lemma for lemma in claim.lemmas if not premise.mentions(lemma)}
    if premise.places and not lacking.isdisjoint(claim.places):
        return None
    if premise.thing and claim.thing in lacking and premise.verb == claim.verb:
        return None
    if not lacking - (VAGUE - claim.places) or _clashes(premise, claim):
        return None
    return 0.4 * (not same_activity) + 0.4 * bool(premise.places and not same_activity) + _distance(lacking, claim)


def _rules_out(premise: Gist, claim: Gist) -> float | None:
    """The two are about the same subject, and a word of one excludes a word of the other, or they do other things."""
    if not claim.lemmas or (claim.subject, claim.number) not in premise.roles:
        return None
    lacking = {lemma for lemma in claim.lemmas if not premise.mentions(lemma)}
    if _excludes(premise, claim, lacking):
        return 2 * _distance(lacking, claim)
    if claim.is_light or not claim.is_visible or claim.verb not in lacking or not lacking - (VAGUE - _POSTURES):
        return None
    if premise.is_light or claim.mentions(premise.verb):
        return None
    elsewhere = premise.places and claim.places - VAGUE and claim.places <= lacking
    busy = premise.thing and premise.verb not in _LIGHT | STATES | {"do", "enjoy"} and claim.verb not in _POSTURES
    return 2 * _distance(lacking, claim) if premise.verb in ABSORBING or elsewhere or busy else None


def _distance(lacking: set[str], claim: Gist) -> float:
    return 0.5 * len(lacking) / len(claim.lemmas)


EVIDENCE = {ENTAILMENT: _supports, NEUTRAL: _leaves_open, CONTRADICTION: _rules_out}
"""How doubtful or dull a premise is for a label, 0 being the best; None if it is no candidate."""
