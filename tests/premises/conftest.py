from contextlib import suppress
from dataclasses import replace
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
from snli_augmented.premises.cases import as_draft, draft_premise, finish
from snli_augmented.premises.claims import Claims
from snli_augmented.premises.cues import Cues
from snli_augmented.premises.retrieval import Library
from snli_augmented.premises.rule import Context
from snli_augmented.premises.scenery import Scenery

EXTRA_WORDS = (
    "the terrier terriers poodle animal animals fisherman fishermen losing winning wins loses adult person strolling "
    "strolling along asleep awake actress"
)
SCENES = (
    "A man in a red coat is sleeping on a bench.",
    "A woman in a blue hat is reading in a park.",
    "A man is wearing a red coat.",
    "A woman is cooking in a kitchen.",
    "A woman is carrying a basket.",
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

    def natural_context(self, seed=0, premises=SCENES, claimed=(), **fields):
        """What the default recipe's rules draw on. `premises` are in the library, and near every hypothesis."""
        scenery, library = Scenery(self.vocabulary), Library(self.read, Cues())
        for text in SCENES:
            scenery.add(self.read(text))
        for text in premises:
            library.add(self.read(text))
        claims = Claims(self.vocabulary)
        for text, label in claimed:
            claims.add(self.read(text), label)
        fields |= {"scenery": scenery, "library": library, "claims": claims, "neighbours": premises}
        return replace(self.context(seed), **fields)

    def text(self, hypothesis, done):
        draft = as_draft(self.read(hypothesis), done)
        return finish(draft.pieces, ["_"] * len(draft.gaps))

    def results(self, rule, hypothesis, **fields):
        """All that a rule of the default recipe writes over some seeds, which must be something."""
        texts = set()
        for seed in range(16):
            with suppress(Refusal):
                texts.add(self.text(hypothesis, rule(self.read(hypothesis), self.natural_context(seed, **fields))))
        assert texts
        return texts


@pytest.fixture(scope="session")
def bench():
    return Bench()
