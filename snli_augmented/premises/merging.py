"""Write a hypothesis's claim into a real premise, the host, and keep all of the host that does not stand in its way.

The claim goes in as it is for entailment, weakened for neutral and ruled out for contradiction, so that the three
labels read alike.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from snli_augmented.labels import NEUTRAL
from snli_augmented.language import lexicon
from snli_augmented.language.clause import PEOPLE, is_animate
from snli_augmented.language.edits import Edit, apply, capitalised
from snli_augmented.language.inflection import article, inflect
from snli_augmented.language.outline import Outline, Phrase, is_attire, is_setting, outline
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Word
from snli_augmented.language.statement import Statement
from snli_augmented.language.vagueness import content_words
from snli_augmented.premises.evidence import follows, gist
from snli_augmented.premises.omission import NEEDY
from snli_augmented.premises.rewording import Change, Changer
from snli_augmented.premises.rule import Context, Rewrite, Rule, require_one_scene
from snli_augmented.premises.scenery import Scenery
from snli_augmented.premises.swaps import SHADES

_PRONOUNS = {"he": "male", "him": "male", "his": "male", "himself": "male"}
_PRONOUNS |= {"she": "female", "her": "female", "herself": "female"}
_STATES = frozenset("be have like love hate want need know own seem".split())
_MAX_WORDS = 28


def merge(changer: Changer, hosts: Literal["own", "near", "written"]) -> Rule:
    """A rule whose host is the pair's own premise, or else a premise near the hypothesis."""

    def rule(statement: Statement, context: Context) -> Rewrite:
        assert context.library
        require_one_scene(context)
        claim, change = outline(statement), changer(statement, context)
        own = hosts == "own"
        text = context.source_premise if own else context.library.host(statement, context, hosts == "written")
        host = outline(context.library.read(text))
        if host.statement.clause.plural != statement.clause.plural:
            raise Refusal("other_subject")
        merged = _Merger(claim, change, host, context.source_label if own else None)
        if merged.text.lower().rstrip(".") in {each.lower().rstrip(". ") for each in (text, statement.sentence.text)}:
            raise Refusal("nothing_to_merge")
        check = change.done.check if merged.is_subject_alone and change.done.check else "confirm"
        operations = ("merge", *change.done.operations)
        return replace(change.done, edits=(), operations=operations, text=merged.text, check=check, host=text)

    rule.__name__ = f"merge_into_{hosts}"
    return rule


class _Merger:
    def __init__(self, claim: Outline, change: Change, host: Outline, host_label: int | None) -> None:
        self._claim, self._change, self._host = claim, change, host
        # A neutral pair's own premise is known to leave room for the claim.
        self._is_own, self._is_compatible = host_label is not None, host_label == NEUTRAL
        self._taken: list[Word] = []
        self._gender: str | None = None
        parts = [self._subject(), *(self._into_predicate() if self._aligns() else self._beside_predicate())]
        self.text = capitalised(" ".join(" ".join(parts).split()).replace(" ,", ",").rstrip(", ")) + "."
        kept = _lemmas([word for word in claim.statement.sentence.words if word not in change.lost])
        if any(follows(lemma, _lemmas(self._taken)) for lemma in _lemmas(change.lost) - kept):
            raise Refusal("host_supports_it")
        if any(map(_is_delicate, (word for word in self._taken if word.lemma not in kept))):
            raise Refusal("delicate_host")
        self.is_subject_alone = all(word.index < host.verbs[0].index or word in host.verbs for word in self._taken)
        if _lemmas(self._taken) <= kept or len(self.text.split()) > _MAX_WORDS:
            raise Refusal("nothing_to_merge")

    def _aligns(self) -> bool:
        """Whether the host's verb can carry the claim's phrases."""
        claim, host = self._claim, self._host
        leads_on = claim.phrases and claim.phrases[0].role == "clause" and claim.main.lemma in NEEDY
        if claim.main.lemma == "be" or leads_on or claim.main in self._change.lost:
            return False
        if claim.main.lemma in {"get", "go", "have", "take", "make", "do"} and not self._has_same_object():
            return False
        same_voice = (claim.main.tag == "VBN") == (host.main.tag == "VBN")
        return claim.main.lemma == host.main.lemma and same_voice and _particle(claim) == _particle(host)

    def _has_same_object(self) -> bool:
        mine, theirs = _object(self._claim), _object(self._host)
        return self._says(theirs, mine) if mine and theirs else not mine and not theirs

    def _subject(self) -> str:
        claim, host = self._claim, self._host
        mine, theirs = gist(claim.statement), gist(host.statement)
        coordinated = claim.statement.clause.coordinated or host.statement.clause.coordinated
        is_covered = (mine.subject, mine.number) in theirs.roles and self._covers(host.head, claim.head[:-1])
        if is_covered and not coordinated and not self._touches(claim.head):
            head, noun = self._take(host.head), host.head[-1]
        else:
            kinds = {"person" if (kind := lexicon.kind(each.subject)) in PEOPLE else kind for each in (mine, theirs)}
            if len(kinds) > 1 or not kinds <= {"person", "animal"}:
                raise Refusal("other_subject")
            head, noun = self._indefinite(self._spell(claim.head)), claim.head[-1]
        self._gender = None if self._touches(claim.head[-1:]) else lexicon.gender(noun.lemma)
        if self._gender and not self._agrees(claim.statement.sentence.words):
            raise Refusal("other_subject")
        if host.description and host.description[0].lower in {"of", "and"} and head == self._text(host.head):
            if not self._covers(host.description, claim.description) or not _is_clean(host.description):
                raise Refusal("other_subject")
            return f"{head} {self._take(host.description)}"
        if claim.description and not (is_covered and self._covers(host.description, claim.description)):
            return f"{head} {self._spell(claim.description)}"
        is_looks = is_attire(host.description) and (
            self._is_compatible or not Scenery.is_about_dress(claim.statement) or bool(claim.description)
        )
        suits = is_covered and not coordinated and (self._is_compatible or bool(claim.description))
        suits = suits and _is_clean(host.description) and not self._touches(claim.head[-1:])
        is_same = mine.subject == theirs.subject or (is_covered and head == self._text(host.head))
        if (suits and is_same) or (is_looks and noun.is_noun and (is_same or self._gender_matches_host())):
            return f"{head} {self._take(host.description)}"
        if claim.description:
            return f"{head} {self._spell(claim.description)}"
        return head

    def _into_predicate(self) -> list[str]:
        """The claim's phrases, in the host's words where those say as much; then the host's others that still fit."""
        claim, host = self._claim, self._host
        joins_verb = any(phrase.words[0].lower == "and" for phrase in claim.phrases)
        uses_host = _is_present(claim) and _is_present(host) and not joins_verb
        spare, texts, roles = list(host.phrases), [], []
        for phrase in claim.phrases:
            match = next((each for each in spare if self._says(each, phrase)), None)
            if match:
                spare.remove(match)
            elif phrase.role != "clause":
                spare = self._without(spare, phrase)
            if text := self._take(match.words) if match else self._spell(phrase.words):
                texts.append(text)
                roles.append(phrase.role)
        has_clause = "clause" in roles
        # What follows a phrase that is gone may have been about it.
        gone = [each.words[0].index for each in host.phrases if each not in spare and each.words[0] not in self._taken]
        spare = [
            phrase
            for phrase in spare
            if self._can_stay(phrase)
            and (phrase.role == "place" or phrase.words[0].lower == "while" or phrase.words[0].index < min(gone or [99]))
            and not (phrase.role == "clause" and has_clause)
            and not (phrase.words[0].lower == "and" and not uses_host)
            and not (phrase.role == "object" and not {"place", "for"}.issuperset(roles))
        ]
        objects = [self._take(phrase.words) for phrase in spare if phrase.role == "object"]
        others = [self._take(phrase.words) for phrase in spare if phrase.role != "object"]
        cut = len(texts) - has_clause
        verbs = self._take(host.verbs) if uses_host else self._spell(claim.verbs)
        return [verbs, *objects, *texts[:cut], *others, *texts[cut:]]

    def _can_stay(self, phrase: Phrase) -> bool:
        """Whether a phrase of the host is likely to make sense beside the claim's."""
        opener = phrase.words[0]
        if not self._agrees(phrase.words) or any(word.lower in {"it", "them", "they"} for word in phrase.words):
            return False
        if phrase.role == "clause":
            goes_on = opener.lower in {"to", "and"} or opener.tag == "VBG"
            is_free = opener.lower in {"while", "after", "before", "because"}
            return is_free or (goes_on and self._has_same_object() and self._host.main.lemma not in NEEDY)
        if self._is_compatible:
            return phrase.role in {"place", "attire", "with", "for", "during", "object"}
        if phrase.role == "attire":
            return not Scenery.is_about_dress(self._claim.statement)
        if phrase.role == "place":
            is_placed = any(each.role == "place" for each in self._claim.phrases)
            return not is_placed and self._has_same_object()
        return phrase.role in {"with", "for", "during"} and self._has_same_object()

    def _beside_predicate(self) -> list[str]:
        """The claim's predicate; and what the host's subject was doing, if the two go together."""
        claim, host = self._claim, self._host
        predicate = self._spell(claim.verbs + [word for phrase in claim.phrases for word in phrase.words])
        is_active = host.main.tag in {"VBG", "VBZ", "VBP"} and host.main.lemma not in _STATES
        phrases = [phrase for phrase in host.phrases if phrase.role != "clause"]
        words = [word for phrase in phrases for word in phrase.words]
        if self._is_own and not self._is_compatible:
            return [predicate, self._setting()]
        if not (self._is_compatible and is_active and is_animate(claim.head[-1]) and self._agrees(words)):
            return [predicate]
        said = _lemmas(claim.statement.sentence.words)
        if not words or (phrases != host.phrases and host.main.lemma in NEEDY) or host.main.lemma in said:
            return [predicate]
        if any(word.is_noun and word.lemma in said for word in words):
            raise Refusal("nothing_to_merge")
        self._taken.append(host.main)
        doing = " ".join(filter(None, [inflect(host.main.lemma, "VBG"), _particle(host), self._take(words)]))
        if claim.statement.clause.form == "finite" and not claim.description and claim.head[-1].is_noun:
            if claim.main.lemma in _STATES or any(phrase.role == "clause" for phrase in claim.phrases):
                return [doing, predicate]
        return [predicate, "while", doing]

    def _setting(self) -> str:
        """Where the host takes place, if the claim does not say."""
        claim = gist(self._claim.statement)
        if claim.places or claim.is_idle or any(each.role in {"place", "clause"} for each in self._claim.phrases):
            return ""
        settings = [each for each in self._host.phrases if is_setting(each) and self._agrees(each.words)]
        return self._take(settings[-1].words) if settings else ""

    def _says(self, theirs: Phrase, mine: Phrase) -> bool:
        opens_alike = mine.role == "object" or theirs.words[0].lower == mine.words[0].lower
        is_whole = not self._touches(mine.words) and self._agrees(theirs.words)
        return theirs.role == mine.role != "clause" and opens_alike and is_whole and self._covers(theirs.words, mine.words)

    def _without(self, phrases: list[Phrase], new: Phrase) -> list[Phrase]:
        """Less those whose role the new phrase takes or that name the same thing, and those that hang on them."""
        nouns = {word.lemma for word in new.words if word.is_noun}
        gone: list[Word] = []
        for phrase in phrases:
            repeats = any(word.lemma in nouns for word in phrase.words)
            is_rival = phrase.role == new.role and not (self._is_compatible and new.words[0].lower == "to")
            if is_rival or repeats or (phrase.words[0].head in gone and phrase.role != "place"):
                gone += phrase.words
        return [phrase for phrase in phrases if phrase.words[0] not in gone]

    def _covers(self, theirs: Sequence[Word], mine: Sequence[Word]) -> bool:
        """Whether the host's words say all that the claim's do."""
        said = _lemmas(theirs)
        typed = {word.lower for word in theirs}
        if self._touches(mine) or any(word.tag.startswith("PRP") and word.lower not in typed for word in mine):
            return False
        is_plural = any(word.tag == "NNS" for word in theirs)
        return all(follows(lemma, said) for lemma in _lemmas(mine)) and (
            is_plural or not any(word.tag == "NNS" for word in mine)
        )

    def _agrees(self, words: Sequence[Word]) -> bool:
        return all(_PRONOUNS.get(word.lower, self._gender) == self._gender for word in words)

    def _gender_matches_host(self) -> bool:
        gender = lexicon.gender(self._host.head[-1].lemma)
        same_age = lexicon.kind(self._host.head[-1].lemma) == lexicon.kind(self._claim.head[-1].lemma)
        return same_age and gender in {None, self._gender} and not self._touches(self._claim.head[-1:])

    def _indefinite(self, head: str) -> str:
        """Hypotheses say "The man" where premises say "A man"."""
        first, _, rest = head.partition(" ")
        is_one = first.lower() == "the" and self._host.head[0].lower in {"a", "an"}
        is_own = not any(word.tag == "POS" for word in self._claim.head)
        return f"{article(rest)} {rest}" if is_one and is_own and rest else head

    def _touches(self, words: Sequence[Word]) -> bool:
        return bool(words) and self._change.done.touches(words[0].start, words[-1].end)

    def _text(self, words: Sequence[Word]) -> str:
        return self._host.statement.sentence.text[words[0].start : words[-1].end] if words else ""

    def _take(self, words: Sequence[Word]) -> str:
        """The host's words."""
        self._taken += words
        return self._text(words)

    def _spell(self, words: Sequence[Word]) -> str:
        """The claim's words, as changed."""
        start, end = words[0].start, words[-1].end
        edits = [
            Edit(max(edit.start, start) - start, min(edit.end, end) - start, edit.text if edit.start >= start else "")
            for edit in self._change.done.edits
            if edit.start < end and edit.end > start
        ]
        return apply(self._claim.statement.sentence.text[start:end], edits)[0][0].strip()


def _lemmas(words: Sequence[Word]) -> set[str]:
    return content_words(words) | {word.lower for word in words if word.tag == "CD"}


def _particle(sentence: Outline) -> str:
    return sentence.verbs[-1].lower if sentence.verbs[-1] is not sentence.main else ""


def _is_present(sentence: Outline) -> bool:
    """Whether the verbs are just "runs", "running" or "is running", and agree with the subject."""
    first, main, plural = sentence.verbs[0], sentence.main, sentence.statement.clause.plural
    if first is main:
        return main.tag in {"VBG", "VBP" if plural else "VBZ"} and inflect(main.lemma, main.tag) == main.lower
    return first.lower == ("are" if plural else "is") and main.index == first.index + 1 and main.tag == "VBG"


def _object(sentence: Outline) -> Phrase | None:
    return next((phrase for phrase in sentence.phrases if phrase.role == "object"), None)


def _is_delicate(word: Word) -> bool:
    """Whether the word could turn a claim about someone into a claim about their race, faith or the like."""
    return lexicon.is_sensitive(word.lower) or (word.lower in SHADES and lexicon.kind(word.head.lemma) in PEOPLE)


def _is_clean(description: list[Word]) -> bool:
    """Whether it holds no clause, nor a verb that the parser took for something else."""
    is_short = len(description) <= 10 and not any(word.text == "," or word.is_finite for word in description)
    return is_short and all(word.tag != "VB" for word in description) and not any(w.is_verb for w in description[1:])
