"""Details from real premises, which make an edited hypothesis read like one: what people wear, and where they are."""

from collections import defaultdict
from collections.abc import Iterable
from random import Random

from snli_augmented.language import lexicon
from snli_augmented.language.clause import is_plural
from snli_augmented.language.edits import Edit, insert_after
from snli_augmented.language.plainness import is_plain
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import content_words
from snli_augmented.language.vocabulary import Vocabulary
from snli_augmented.premises.finite import last_word
from snli_augmented.premises.rule import Rewrite, rewrite

_INDIVIDUALS = frozenset({"adult", "child", "person"})
_PLACES = frozenset({"place", "building", "room", "water", "event", "furniture", "vehicle"})
_ABOUT_DRESS = frozenset(
    "wear dress dressed naked nude shirtless topless barefoot bald clothe clothes shower bathe bath swim".split()
)
_ABOUT_PLACE = frozenset(
    "outside inside outdoors indoors home here there away water air snow grass sand ground floor rain school work "
    "class alone tv television".split()
)
_GENDERED = frozenset("his her beard mustache goatee dress skirt gown bikini blouse sari tuxedo tie heel".split())


class Scenery:
    """Attire by the wearer's number, and settings by the verb that they were seen with."""

    def __init__(self, premises: Iterable[Statement], vocabulary: Vocabulary) -> None:
        self._attire: dict[bool, list[str]] = defaultdict(list)
        self._settings: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for statement in premises:
            if is_plain(statement, vocabulary) and not any(map(_is_personal, statement.sentence.words[2:])):
                self._collect(statement)

    def attire(self, statement: Statement, random: Random) -> str | None:
        """A phrase such as "in a red coat" for the subject, if nothing in the sentence could clash with it."""
        clause, words = statement.clause, statement.sentence.words
        pool = self._attire[is_plural(clause.subject)]
        if any(
            word.lemma in _ABOUT_DRESS or lexicon.kind(word.lemma) == "clothing"
            for word in words
            if word.is_noun or word.lemma in _ABOUT_DRESS
        ):
            return None
        wearer = clause.subject.is_noun and lexicon.kind(clause.subject.lemma) in _INDIVIDUALS
        if not (pool and wearer and statement.is_upward(clause.subject)) or clause.coordinated:
            return None
        return random.choice(pool)

    def dress(self, statement: Statement, random: Random) -> Rewrite:
        """Describe the subject."""
        subject, verb = statement.clause.subject, statement.clause.verb
        attire = self.attire(statement, random) if verb and verb.index == subject.index + 1 else None
        return rewrite(f"detail: {attire}", insert_after(subject, attire)) if attire else Rewrite()

    def place(self, statement: Statement, random: Random) -> Rewrite:
        """Say where it happens, if the sentence does not."""
        main, last = statement.clause.main, last_word(statement)
        pool = self._settings.get((main.lemma, bool(main.dependents("dobj")))) if main else None
        words = statement.sentence.words
        if not pool or not statement.is_upward(last) or statement.sentence.has(_ABOUT_PLACE):
            return Rewrite()
        if any(lexicon.kind(word.lemma) in _PLACES for word in words if word.is_noun) or not (
            last.is_noun or last is main
        ):
            return Rewrite()
        setting = random.choice(pool)
        if not content_words(words).isdisjoint(setting.split()) or any(word.tag == "NNP" for word in words):
            return Rewrite()
        return rewrite(f"detail: {setting}", Edit(last.end, last.end, f" {setting}"))

    def _collect(self, statement: Statement) -> None:
        clause, words, text = statement.clause, statement.sentence.words, statement.sentence.text
        assert clause.verb and clause.main
        attire = words[clause.subject.index + 1 : clause.verb.index]
        if attire and attire[0].lower in {"in", "with"} and lexicon.kind(clause.subject.lemma) in _INDIVIDUALS:
            nouns = [word for word in attire if word.dep == "pobj"]
            if nouns and attire[-1] is nouns[-1] and all(lexicon.kind(word.lemma) == "clothing" for word in nouns):
                self._attire[is_plural(clause.subject)].append(text[attire[0].start : attire[-1].end])
        last = last_word(statement)
        opener = last.head
        locates = last.dep == "pobj" and opener.lower in {"in", "on", "at", "near", "by"} and opener.head is clause.main
        if locates and lexicon.kind(last.lemma) in _PLACES and clause.main.lemma not in {"be", "look"}:
            key = clause.main.lemma, bool(clause.main.dependents("dobj"))
            self._settings[key].append(text[opener.start : last.end])


def _is_personal(word: Word) -> bool:
    return word.lemma in _GENDERED or word.tag == "PRP$" or lexicon.is_sensitive(word.lower)
