"""Details from real premises, which make an edited hypothesis read like one: what people wear, do, and where."""

from collections import defaultdict
from contextlib import suppress
from random import Random

from snli_augmented.language import lexicon
from snli_augmented.language.clause import ANIMATE, PEOPLE, is_plural
from snli_augmented.language.edits import Edit, insert_after
from snli_augmented.language.outline import Outline, Phrase, outline
from snli_augmented.language.plainness import is_plain
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import VAGUE, content_words
from snli_augmented.language.vocabulary import Vocabulary
from snli_augmented.premises.evidence import ABSORBING, INDOORS, OUTDOORS, PLACE_KINDS
from snli_augmented.premises.finite import last_word
from snli_augmented.premises.rule import Rewrite, rewrite

_INDIVIDUALS = frozenset({"adult", "child", "person"})
_PLACES = PLACE_KINDS | {"event"}
# What follows these makes no sense apart, or leaves room for more of its kind.
_LOOSE_VERBS = frozenset("be have get go do take make give put wear enjoy".split())
_ABOUT_DRESS = frozenset(
    "wear dress dressed naked nude shirtless topless barefoot bald clothe clothes shower bathe bath swim".split()
)
_ABOUT_PLACE = frozenset(
    "outside inside outdoors indoors home here there away water air snow grass sand ground floor rain school work "
    "class alone tv television".split()
)
_GENDERED = frozenset("his her beard mustache goatee dress skirt gown bikini blouse sari tuxedo tie heel".split())


class Scenery:
    """Attire and predicates by the subject's number, and settings by the verb that they were seen with."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._attire: dict[bool, list[str]] = defaultdict(list)
        self._settings: dict[tuple[str, bool], list[str]] = defaultdict(list)
        self._predicates: dict[tuple[str, bool], list[str]] = defaultdict(list)
        self._phrases: dict[tuple[str, str, str], list[tuple[str, str]]] = defaultdict(list)
        self._vocabulary = vocabulary

    def add(self, premise: Statement) -> None:
        if is_plain(premise, self._vocabulary) and not any(map(_is_personal, premise.sentence.words[2:])):
            self._collect(premise)
            with suppress(Refusal):
                parts = outline(premise)
                for phrase in parts.phrases:
                    first, last = phrase.words[0], phrase.words[-1]
                    if (slot := _slot(parts, phrase)) and last.is_noun and last.lemma not in VAGUE:
                        self._phrases[slot].append((premise.sentence.text[first.start : last.end], last.lemma))

    def phrase_like(self, parts: Outline, phrase: Phrase, random: Random) -> tuple[str, str] | None:
        """A phrase that could stand where this one does, and its noun."""
        slot = _slot(parts, phrase)
        return random.choice(self._phrases[slot]) if slot in self._phrases else None

    @staticmethod
    def is_about_dress(statement: Statement) -> bool:
        """Whether added attire could clash with the sentence."""
        return any(
            word.lemma in _ABOUT_DRESS or (word.is_noun and lexicon.kind(word.lemma) == "clothing")
            for word in statement.sentence.words
        )

    def predicate(self, kind: str, plural: bool, random: Random) -> str | None:
        """Something such as "sleeping on a bench", of the kind `wearing`, `light`, `absorbing` or `indoors`."""
        pool = self._predicates[kind, plural]
        return random.choice(pool) if pool else None

    def dress(self, statement: Statement, random: Random) -> Rewrite:
        """Describe the subject with a phrase such as "in a red coat"."""
        subject, verb = statement.clause.subject, statement.clause.verb
        attire = verb and verb.index == subject.index + 1 and self.attire(statement, random)
        return rewrite(f"detail: {attire}", insert_after(subject, attire)) if attire else Rewrite()

    def attire(self, statement: Statement, random: Random) -> str:
        """Something for the subject to wear, if that cannot clash with the sentence."""
        subject = statement.clause.subject
        pool = self._attire[is_plural(subject)]
        wearer = subject.is_noun and (lexicon.kind(subject.lemma) in _INDIVIDUALS or subject.lower == "people")
        fits = pool and wearer and statement.is_upward(subject) and not self.is_about_dress(statement)
        return random.choice(pool) if fits else ""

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
        rest = words[clause.main.index : last.index + 1]
        if clause.main.tag == "VBG" and lexicon.kind(clause.subject.lemma) in PEOPLE and (kind := _kind_of(rest)):
            self._predicates[kind, clause.plural].append(text[clause.main.start : last.end])
        opener = last.head
        locates = last.dep == "pobj" and opener.lower in {"in", "on", "at", "near", "by"} and opener.head is clause.main
        if locates and lexicon.kind(last.lemma) in _PLACES and clause.main.lemma not in {"be", "look"}:
            key = clause.main.lemma, bool(clause.main.dependents("dobj"))
            self._settings[key].append(text[opener.start : last.end])


def _slot(parts: Outline, phrase: Phrase) -> tuple[str, str, str] | None:
    """Phrases with the same slot can change places: objects of one verb, or places after one verb and preposition."""
    first, kind = phrase.words[0], lexicon.kind(phrase.words[-1].lemma)
    verb = " ".join(word.lemma for word in parts.verbs if word.index >= parts.main.index)
    if parts.main.lemma in _LOOSE_VERBS or len(phrase.words) > 5 or kind in ANIMATE | {"body", "abstract"}:
        return None
    if phrase.role == "object" and phrase.words[-1].dep == "dobj":
        return verb, "", ""
    if phrase.role == "place" and kind in _PLACES:
        return verb, first.lower, "alone" if phrase is parts.phrases[0] else "second"
    return None


def _kind_of(predicate: list[Word]) -> str | None:
    verb, lemmas = predicate[0].lemma, content_words(predicate)
    if not 3 <= len(predicate) <= 9 or not predicate[-1].is_noun or "outdoors" in lemmas:
        return None
    if any(word.lower in {"other", "another", "them", "it", "him"} for word in predicate):
        return None
    if verb in ABSORBING:
        return "absorbing"
    if (
        not lemmas.isdisjoint(INDOORS)
        and lemmas.isdisjoint(OUTDOORS)
        and not any(word.lower == "front" for word in predicate)
    ):
        return "indoors"
    if lemmas & _ABOUT_PLACE or any(word.is_noun and lexicon.kind(word.lemma) in _PLACES for word in predicate):
        return None
    if verb == "wear":
        only_clothes = all(
            lexicon.kind(word.lemma) == "clothing" for word in predicate[1:] if word.is_noun or word.is_verb
        )
        return "wearing" if only_clothes else None
    return "light" if verb in {"smile", "hold", "look", "talk", "laugh", "carry", "pose", "point", "drink"} else None


def _is_personal(word: Word) -> bool:
    return word.lemma in _GENDERED or word.tag == "PRP$" or lexicon.is_sensitive(word.lower)
