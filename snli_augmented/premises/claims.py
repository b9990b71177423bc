"""What the hypotheses that got an entailing premise say of their subjects, for other labels' premises to say too."""

from collections import defaultdict
from dataclasses import dataclass
from random import Random
from typing import Literal

from snli_augmented.labels import NEUTRAL
from snli_augmented.language import lexicon
from snli_augmented.language.clause import PEOPLE, PERSONAL_PRONOUNS
from snli_augmented.language.inflection import inflect
from snli_augmented.language.modifiers import GROUPS
from snli_augmented.language.outline import Outline, is_simple, outline
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import VAGUE
from snli_augmented.language.vocabulary import Vocabulary
from snli_augmented.premises.evidence import STATES, Gist, gist
from snli_augmented.premises.swaps import PRONOUNS

Sort = Literal["trait", "activity"]
"""A trait, such as "on vacation", goes with whatever else someone does. An activity may not."""

_MAX_WORDS = 10
_NO_TRAITS = frozenset({"at", "in", "near", "next", "by", "about", *GROUPS["colour"].words})
# Each of these stands in the way of most activities.
_HINDRANCES = frozenset(
    "asleep dead naked nude alone blind unconscious sick ill hurt injured still ready late lost done bed home".split()
)


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    """As it follows "is": "waiting for her bus", "a tourist"."""
    gist: Gist


class Claims:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._pools: dict[tuple[Sort, str, bool, str | None], list[Claim]] = defaultdict(list)

    def add(self, hypothesis: Statement, source_label: int) -> None:
        if not is_simple(hypothesis) or not (text := _after_copula(parts := outline(hypothesis))):
            return
        said, words = gist(hypothesis), hypothesis.sentence.words[parts.main.index :]
        if not set(said.lemmas) - VAGUE or not all(self._is_fit(word) for word in words if word.text.isalpha()):
            return
        # "A couple is on their first date" cannot be said of one man.
        if said.number != "one" and not hypothesis.clause.plural:
            return
        # Crowd workers wrote a neutral hypothesis to fit a scene, and a contradiction to clash with one.
        is_mild = source_label == NEUTRAL and not said.places and _HINDRANCES.isdisjoint(said.lemmas)
        is_trait = parts.main.lemma == "be" and said.is_idle and is_mild and text.split()[0] not in _NO_TRAITS
        is_trait = is_trait and not text.endswith("ing")
        if is_trait or not said.is_light:
            gendered = any(lexicon.gender(word.lemma) for word in words)
            gendered = gendered or any(hypothesis.sentence.has(forms) for forms in PRONOUNS.values())
            gender = lexicon.gender(said.subject) if gendered else None
            if gender or not gendered:
                key = species(said.subject), hypothesis.clause.plural, gender
                self._pools["trait" if is_trait else "activity", *key].append(Claim(text, said))

    def _is_fit(self, word: Word) -> bool:
        """Not offensive, not misspelt, and no link, which would leave it unclear how far a "not" reaches."""
        is_known = self._vocabulary.count(word.text) > 2 or lexicon.is_word(word.lemma, "noun")
        return is_known and not lexicon.is_sensitive(word.lower) and word.lower not in {"and", "while", "because", "as"}

    def draw(self, sort: Sort, subject: str, plural: bool, random: Random) -> Claim | None:
        """A claim that suits this subject."""
        genders = dict.fromkeys([None, lexicon.gender(subject)])
        pools = [pool for gender in genders if (pool := self._pools.get((sort, species(subject), plural, gender)))]
        return random.choice(random.choices(pools, [len(pool) for pool in pools])[0]) if pools else None


def species(noun: str) -> str:
    """What tells whether two subjects can do the same things: "person", "animal", or else the noun itself."""
    kind = lexicon.kind(noun)
    return "person" if kind in PEOPLE or noun in PERSONAL_PRONOUNS else "animal" if kind == "animal" else noun


def _after_copula(parts: Outline) -> str | None:
    first, main, text = parts.verbs[0], parts.main, parts.statement.sentence.text
    rest = [word for word in parts.verbs if word.index > main.index]
    rest += [word for phrase in parts.phrases for word in phrase.words]
    if len(rest) > _MAX_WORDS or any(word.is_finite or word.tag == "VBP" or word.text == "," for word in rest):
        return None
    ending = text[rest[0].start : rest[-1].end] if rest else ""
    if first is main and main.lower in {"is", "are"}:
        return ending
    is_going_on = main.tag == "VBG" and (
        first is main or (first.lower in {"is", "are"} and first.index + 1 == main.index)
    )
    is_simple_present = first is main and main.tag in {"VBZ", "VBP"}
    if is_going_on or (is_simple_present and main.lemma not in STATES and lexicon.is_word(main.lemma, "verb")):
        return f"{main.lower if is_going_on else inflect(main.lemma, 'VBG')} {ending}".strip()
    return None
