from functools import cache
from random import Random

import pytest

from snli_augmented.corpus.source import load_corpus
from snli_augmented.language.edits import apply
from snli_augmented.language.parser import parse
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import read_statement
from snli_augmented.language.vocabulary import Vocabulary
from snli_augmented.premises.bystanders import Bystanders
from snli_augmented.premises.cases import draft_premise, finish
from snli_augmented.premises.rule import Context

EXTRA_WORDS = (
    "the terrier terriers poodle animal animals fisherman fishermen losing winning wins loses adult person strolling "
    "strolling along asleep awake actress"
)


class Bench:
    """Runs rules on sentences, with the demo as the training data. A gap reads `_`."""

    def __init__(self):
        train = load_corpus("demo").splits["train"]
        self.hypotheses = list(dict.fromkeys(train["hypothesis"]))
        premises = list(dict.fromkeys(train["premise"]))
        self.vocabulary = Vocabulary([*premises, *self.hypotheses, EXTRA_WORDS])
        self.bystanders = Bystanders(self.readable(premises), self.vocabulary)

    @staticmethod
    @cache
    def read(text):
        return read_statement(text, parse([text])[0])

    @staticmethod
    def readable(texts):
        for text, tokens in zip(texts, parse(texts), strict=True):
            try:
                yield read_statement(text, tokens)
            except Refusal:
                continue

    def context(self, seed=0, chance=0.0, own=()):
        return Context(self.vocabulary, self.bystanders, Random(seed), chance, frozenset(own))

    def apply(self, rule, text, **options):
        pieces, gaps = apply(text, rule(self.read(text), self.context(**options)).edits)
        return finish(pieces, ["_"] * len(gaps))

    def premise(self, label, text, **options):
        draft = draft_premise(self.read(text), label, self.context(**options), [], set())
        return finish(draft.pieces, ["_"] * len(draft.gaps))

    def all_results(self, rule, text, **options):
        return {self.apply(rule, text, seed=seed, **options) for seed in range(60)}


@pytest.fixture(scope="session")
def bench():
    return Bench()
