"""Parse sentences with spaCy."""

import asyncio
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from snli_augmented.cache import cache_folder
from snli_augmented.errors import InputError
from snli_augmented.language.sentence import Token

if TYPE_CHECKING:
    from spacy.language import Language

# spaCy's models are not on PyPI, so the default one comes from conda-forge.
PACKAGE = "spacy-model-en_core_web_sm"
VERSION = "3.8.0"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


@cache
def load_parser(name: str | None = None) -> "Language":
    """Load an installed pipeline or a folder; by default `en_core_web_sm`, fetched once."""
    import spacy

    try:
        return spacy.load(name or _default_pipeline(), exclude=["ner", "senter"])
    except OSError as error:
        raise InputError(f"Expected an installed spaCy pipeline or its folder as the parser; got {name!r}.") from error


def parse(texts: Sequence[str], parser: str | None = None) -> list[list[Token]]:
    """Return each text's tokens, white space left out."""
    from spacy.tokens import Doc

    nlp = load_parser(parser)
    docs, spans = [], []
    for text in texts:
        tokens = [token for token in nlp.make_doc(text) if not token.is_space]
        spans.append([(token.idx, token.idx + len(token)) for token in tokens])
        words = [token.text.lower() if text.isupper() else token.text for token in tokens]
        # The tagger was trained on edited prose, and reads a verb as a noun more often without these two marks.
        if words:
            words[0] = words[0][:1].upper() + words[0][1:]
            words += ["."] if words[-1][-1].isalnum() else []
        docs.append(Doc(nlp.vocab, words=words))
    return [
        [
            (start, end, token.lemma_.lower(), token.tag_, token.dep_, min(token.head.i, len(span) - 1))
            for token, (start, end) in zip(doc, span, strict=False)
        ]
        for doc, span in zip(nlp.pipe(docs, batch_size=128), spans, strict=True)
    ]


def _default_pipeline() -> Path:
    folder = cache_folder("parser") / f"en_core_web_sm-{VERSION}"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=folder.parent) as work:
                try:
                    # A thread of its own, since a notebook already runs an event loop in this one.
                    with ThreadPoolExecutor(1) as thread:
                        thread.submit(asyncio.run, _download(Path(work))).result()
                except Exception as error:
                    raise InputError(
                        f"Could not fetch {PACKAGE} {VERSION} from conda-forge ({error}). "
                        "Install a spaCy pipeline, or copy its folder here, and name it with --parser."
                    ) from error
                shutil.move(Path(work, "package/site-packages/en_core_web_sm", folder.name), folder)
    return folder


async def _download(work: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway(work / "index").query(["conda-forge"], ["noarch"], [f"{PACKAGE}=={VERSION}"], recursive=False)
    checksum = bytes.fromhex(SHA256)
    (url,) = {record.url for records in found for record in records if record.sha256 == checksum}
    await download_and_extract(Client(), url, work / "package", checksum)
