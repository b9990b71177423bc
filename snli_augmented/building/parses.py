"""Parse each distinct sentence of a build once."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial

import xxhash
from datasets import Dataset, Features, Value

from snli_augmented.building.shards import Batch, map_shards
from snli_augmented.language.parser import load_parser, parse
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.statement import MAX_CHARACTERS, Statement, read_statement

_SENTENCES_PER_WORKER = 1500


class Parses:
    """Keeps parses as JSON, which takes a tenth of the memory of the objects that are made from it."""

    def __init__(self, parser: str | None) -> None:
        meta = load_parser(parser).meta
        self.name, self.version = f"{meta['lang']}_{meta['name']}", meta["version"]
        self._parser = parser
        # A user's pipeline can be retrained and keep its name and version.
        self._key = [self.name, self.version, parser and xxhash.xxh3_64_hexdigest(load_parser(parser).to_bytes())]
        self._tokens: dict[str, str] = {}
        # Several rules ask for the same few sentences in turn.
        self.statement = lru_cache(maxsize=256)(self._statement)

    def add(self, texts: Iterable[str]) -> None:
        """Parse those of `texts` that are new."""
        new = [text for text in dict.fromkeys(texts) if text not in self._tokens]
        # Workers inherit the loaded parser by forking, which is safe on Linux alone. They never touch the GPU.
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
        parsed = map_shards(
            "Parsing",
            self._key,
            Dataset.from_dict({"text": new}),
            partial(_parse_batch, self._parser),
            Features({"tokens": Value("string")}),
            size=1000,
            workers=min(cores, len(new) // _SENTENCES_PER_WORKER),
        )
        self._tokens.update(zip(new, parsed["tokens"][:], strict=True))

    def _statement(self, text: str) -> Statement:
        """Analyse a text that was added, or refuse it."""
        return read_statement(text, json.loads(self._tokens[text]))

    def statements(self, texts: Iterable[str]) -> Iterator[Statement]:
        """The analyses of those texts that state something."""
        for text in texts:
            with suppress(Refusal):
                yield self.statement(text)


def _parse_batch(parser: str | None, batch: Batch) -> Batch:
    texts = [text if len(text) <= MAX_CHARACTERS else "" for text in batch["text"]]
    return {"tokens": [json.dumps(tokens, separators=(",", ":")) for tokens in parse(texts, parser)]}
