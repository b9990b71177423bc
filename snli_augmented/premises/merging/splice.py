"""The two sentences of a merge, and which of the host's words have been taken."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from snli_augmented.labels import NEUTRAL
from snli_augmented.language import lexicon
from snli_augmented.language.edits import Edit, apply
from snli_augmented.language.outline import Outline
from snli_augmented.language.sentence import Word
from snli_augmented.language.vagueness import content_words
from snli_augmented.premises.evidence import follows
from snli_augmented.premises.rewording import Change
from snli_augmented.premises.swaps import PRONOUNS


@dataclass
class Splice:
    claim: Outline
    change: Change
    host: Outline
    host_label: int | None
    """The label of the host and the claim as a pair, if they are one."""
    taken: list[Word] = field(default_factory=list)
    gender: str | None = None
    """That of the merged subject, if it is known."""

    @property
    def is_compatible(self) -> bool:
        """Whether the host is known to leave room for the claim."""
        return self.host_label == NEUTRAL

    def take(self, words: Sequence[Word]) -> str:
        """The host's words."""
        self.taken += words
        return self.host.statement.sentence.text[words[0].start : words[-1].end] if words else ""

    def spell(self, words: Sequence[Word]) -> str:
        """The claim's words, as changed."""
        if not words:
            return ""
        start, end = words[0].start, words[-1].end
        edits = [
            Edit(max(edit.start, start) - start, min(edit.end, end) - start, edit.text if edit.start >= start else "")
            for edit in self.change.done.edits
            if edit.start < end and edit.end > start
        ]
        (text,), _ = apply(self.claim.statement.sentence.text[start:end], edits)
        return text.strip()

    def is_changed(self, words: Sequence[Word]) -> bool:
        return bool(words) and self.change.done.touches(words[0].start, words[-1].end)

    def covers(self, theirs: Sequence[Word], mine: Sequence[Word]) -> bool:
        """Whether these words of the host can stand for those of the claim, since they say as much."""
        typed, said = {word.lower for word in theirs}, lemmas(theirs)
        if self.is_changed(mine) or not all(map(self.claim.statement.is_upward, mine)):
            return False
        if any(word.tag.startswith("PRP") and word.lower not in typed for word in mine):
            return False
        # Table tennis is no tennis.
        if any(lexicon.is_compound([a.lower, b.lemma]) and a.lemma not in lemmas(mine) for a, b in pairwise(theirs)):
            return False
        has_enough = any(word.tag == "NNS" for word in theirs) or not any(word.tag == "NNS" for word in mine)
        return has_enough and all(follows(lemma, said) for lemma in lemmas(mine))

    def agrees(self, words: Sequence[Word]) -> bool:
        """Whether every "his" or "her" among the words suits the merged subject."""
        typed = {word.lower for word in words}
        return all(gender == self.gender or typed.isdisjoint(forms) for gender, forms in PRONOUNS.items())


def lemmas(words: Sequence[Word]) -> set[str]:
    return content_words(words) | {word.lower for word in words if word.tag == "CD"}
