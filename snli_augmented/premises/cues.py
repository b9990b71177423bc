"""A probe that learns from each new premise which label it has, so that the next can be one that it would get wrong.

It sees only what needs no understanding of the pair: the premise's words, its length, and its overlap.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import exp
from zlib import crc32

import numpy as np

LEAK_COST = 8.0
"""What a leak costs beside the handicaps of the rules: a handicap of 1 is worth an eighth in the label's chance."""

_TOKEN = re.compile(r"\w+|[^\w\s]")
_BUCKETS = 1 << 20
_RATE = 0.12
_EXCESS_WEIGHT = 2.5
# A word weighs more in a premise with fewer cues than this, as it does for the audit's probes.
_USUAL_CUES = 32
# Lengths and overlaps are few beside the words, so each counts this many times.
_SHAPE_WEIGHT = 2


def word_cues(premise: str) -> np.ndarray:
    """What a model could use without reading the hypothesis: words and word pairs."""
    tokens = _TOKEN.findall(premise.lower())
    return _hashed({*tokens, *map(" ".join, pairwise(tokens))})


def shape_cues(pieces: Sequence[str], gaps: Sequence[Sequence[str]], hypothesis: str) -> np.ndarray:
    """What a model could use without knowing any word: length and overlap. Also the kinds of word still to come."""
    words, claimed = set(_TOKEN.findall("".join(pieces).lower())), set(_TOKEN.findall(hypothesis.lower()))
    words, claimed = words - {"."}, claimed - {"."}
    shared, length = len(words & claimed), len(words) + len(gaps)
    shape = [
        f"<length {min(length // 3, 7)}>",
        f"<lacks {min(len(claimed) - shared, 4)}>",
        f"<covers {round(5 * shared / max(1, len(claimed)))}>",
        f"<adds {round(5 * shared / max(1, length))}>",
    ]
    return _hashed([f"{cue}{copy}" for cue in shape for copy in range(_SHAPE_WEIGHT)] + [f"<{gap[0]}>" for gap in gaps])


class Cues:
    """Softmax regression, trained by AdaGrad on one premise at a time; and counts, which are quicker on rare words."""

    def __init__(self) -> None:
        self._weights = np.zeros((_BUCKETS, 3), dtype=np.float32)
        self._squares = np.full(_BUCKETS, 0.1, dtype=np.float32)
        self._counts = np.zeros((3, _BUCKETS), dtype=np.float32)
        self._excess = np.zeros((3, _BUCKETS), dtype=np.float32)

    def leak(self, cues: np.ndarray, label: int) -> float:
        """How far above chance these cues put `label`; below 0 if they point away from it."""
        excess = float(self._excess[label].take(cues).sum()) / len(cues)
        return self._chances(cues)[label] - 1 / 3 + _EXCESS_WEIGHT * excess

    def learn(self, cues: np.ndarray, label: int) -> np.ndarray:
        """Return the step that was taken."""
        error = (np.eye(3)[label] - self._chances(cues)) * _USUAL_CUES / len(cues)
        self._squares[cues] += error @ error
        step = (_RATE * error / np.sqrt(self._squares[cues])[:, None]).astype(np.float32)
        self._weights[cues] += step
        self._count(cues, label, 1)
        return step

    def forget(self, cues: np.ndarray, label: int, step: np.ndarray) -> None:
        self._weights[cues] -= step
        self._count(cues, label, -1)

    def _count(self, cues: np.ndarray, label: int, change: int) -> None:
        self._counts[label, cues] += change
        counts = self._counts[:, cues]
        seen = counts.sum(axis=0)
        self._excess[:, cues] = (counts - seen / 3) / (seen + 0.5)

    def _chances(self, cues: np.ndarray) -> list[float]:
        logits = self._weights.take(cues, axis=0).sum(axis=0).tolist()
        scale, top = _USUAL_CUES / len(cues), max(logits)
        odds = [exp((logit - top) * scale) for logit in logits]
        total = sum(odds)
        return [each / total for each in odds]


def _hashed(cues: Iterable[str]) -> np.ndarray:
    # Sorted, since the order of a set differs between processes, and with it the rounding of a sum.
    return np.array(sorted({crc32(cue.encode()) % _BUCKETS for cue in cues}), dtype=np.int32)
