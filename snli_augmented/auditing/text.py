"""Sentences as the probes read them."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np

_TOKEN = re.compile(r"\w+|[^\w\s]")
_WORD = re.compile(r"\w+(?:['\u2019]\w+)*")


def tokenize(texts: Iterable[str]) -> np.ndarray:
    """Return each text in lower case, with one space between its words and marks."""
    spaced = cache(lambda text: " ".join(_TOKEN.findall(text.lower())))
    return np.array([spaced(text) for text in texts], dtype=object)


def words(text: str) -> list[str]:
    """Return the words of a text in lower case, without its marks."""
    return _WORD.findall(text.lower())


def distinct(texts: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """Return the distinct texts, and the place of each text among them."""
    places: dict[str, int] = {}
    index = np.array([places.setdefault(text, len(places)) for text in texts], dtype=np.int64)
    return list(places), index


def group_ids(texts: Iterable[str]) -> np.ndarray:
    """Number texts from 0, so that those that differ only in case, spacing or punctuation share a number."""
    unique, index = distinct(texts)
    return distinct(" ".join(words(text)) for text in unique)[1][index]


def assign_folds(groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Return each row's fold, from 0. A group stays whole, and no fold is empty while there are enough groups."""
    return np.random.default_rng(seed % 2**64).permutation(groups.max(initial=0) + 1)[groups] % folds
