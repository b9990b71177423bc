"""Count which words of the new premises go with which label, so that each next premise can even the counts out."""

import re
from collections import defaultdict
from collections.abc import Sequence

_WORD = re.compile(r"\w+")
# A word seen this often has half of its say.
_SMOOTHING = 12


def cues_of(pieces: Sequence[str], gaps: Sequence[Sequence[str]], hypothesis: str) -> list[str]:
    """All that a model could use without relating the two sentences: words, length and overlap."""
    words, claimed = _WORD.findall("".join(pieces).lower()), set(_WORD.findall(hypothesis.lower()))
    overlap = round(5 * len(claimed.intersection(words)) / max(1, len(claimed)))
    shape = [f"<length {min(len(words) // 3, 7)}>", f"<overlap {overlap}>", *(f"<gap {gap[0]}>" for gap in gaps)]
    return list(dict.fromkeys(words + shape))


class Cues:
    def __init__(self) -> None:
        self._counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])

    def leak(self, cues: Sequence[str], label: int) -> float:
        """Above 0 if these cues already point to `label`, below 0 if they point away from it."""
        total = 0.0
        for cue in cues:
            if counts := self._counts.get(cue):
                seen = counts[0] + counts[1] + counts[2]
                total += (counts[label] - seen / 3) / (seen + _SMOOTHING)
        return total

    def count(self, cues: Sequence[str], label: int, change: int) -> None:
        for cue in cues:
            self._counts[cue][label] += change
