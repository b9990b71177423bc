"""Count which words of the new premises go with which label, so that each next premise can even the counts out."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np

_TOKEN = re.compile(r"\w+|[^\w\s]")
import os

_WEIGHT = float(os.environ.get("LEAK", 1))
_BUCKETS = 1 << 21
# A cue seen this often has half of its say.
_SMOOTHING = 4
# Lengths and overlaps are few beside the words, so each counts this many times.
_SHAPE_WEIGHT = 4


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
    def __init__(self) -> None:
        self._counts = np.zeros((3, _BUCKETS), dtype=np.float32)
        self._leaks = np.zeros((3, _BUCKETS), dtype=np.float32)

    def leak(self, cues: np.ndarray, label: int) -> float:
        """Above 0 if these cues already point to `label`, below 0 if they point away from it."""
        return float(self._leaks[label].take(cues).sum())

    def count(self, cues: np.ndarray, label: int, change: int) -> None:
        self._counts[label, cues] += change
        counts = self._counts[:, cues]
        seen = counts.sum(axis=0)
        self._leaks[:, cues] = _WEIGHT * (counts - seen / 3) / (seen + _SMOOTHING)


def _hashed(cues: Iterable[str]) -> np.ndarray:
    # Sorted, since the order of a set differs between processes, and with it the rounding of a sum.
    return np.array(sorted({crc32(cue.encode()) % _BUCKETS for cue in cues}), dtype=np.int32)
