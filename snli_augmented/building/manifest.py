"""The record of one build: what decided its rows, and what came out."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from datasets import DatasetDict

from snli_augmented import __version__
from snli_augmented.building.results import CaseReport, NewRows
from snli_augmented.building.settings import RECIPE_VERSION, Settings
from snli_augmented.corpus.source import DEMO, Corpus, load_corpus
from snli_augmented.errors import InputError
from snli_augmented.models.names import public_name

MANIFEST_FILE = "manifest.json"
FORMAT_VERSION = 1
LIBRARIES = ("datasets", "lemminflect", "numpy", "spacy", "torch", "transformers")


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """What `manifest.json` holds. It is published with the rows, so it names no local path."""

    format_version: int = FORMAT_VERSION
    config: str
    settings: Settings
    recipe_version: int
    source: str
    source_fingerprint: str
    source_is_demo: bool
    models: dict[str, str]
    libraries: dict[str, str]
    columns: list[str]
    rows: dict[str, int]
    dropped: dict[str, dict[str, int]]
    """How many of the source's rows were left out, by split and reason."""
    cases: dict[str, CaseReport]
    data_files: dict[str, str] = field(default_factory=dict)
    """The Parquet file of each split that has rows, relative to the folder."""
    checksums: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of every other file in the folder."""

    @property
    def operator_shares(self) -> dict[str, float]:
        """The share of the new rows that each operator had a part in, largest first."""
        rows = sum(report.made for report in self.cases.values())
        counts = sum((Counter(report.operations) for report in self.cases.values()), Counter())
        return {operator: count / rows for operator, count in counts.most_common()}

    def to_json(self) -> str:
        """Return the text of `manifest.json`."""
        return json.dumps(asdict(self), indent=2) + "\n"

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Return the manifest of the build in `folder`."""
        try:
            record = json.loads((folder / MANIFEST_FILE).read_text(encoding="utf-8"))
            if (found := record["format_version"]) != FORMAT_VERSION:
                raise ValueError(f"format version {found!r}, where this release reads {FORMAT_VERSION}")
            cases = {case: CaseReport(**report) for case, report in record["cases"].items()}
            return cls(**record | {"settings": Settings(**record["settings"]), "cases": cases})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{folder} is not a finished build: its {MANIFEST_FILE} cannot be read ({error}). "
                "Make one with `snli-augmented build`."
            ) from error


def describe(splits: DatasetDict, corpus: Corpus, new: NewRows, settings: Settings, config: str | None) -> Manifest:
    """Return the manifest of splits that are not yet written."""
    models = {name: getattr(settings, name) for name in ("masked_lm", "encoder", "judge", "parser")}
    published: dict[str, Any] = {name: model and public_name(model) for name, model in models.items()}
    return Manifest(
        config=config or "default",
        settings=replace(settings, **published),
        recipe_version=RECIPE_VERSION,
        source=corpus.name,
        source_fingerprint=corpus.fingerprint,
        source_is_demo=corpus.name == DEMO and corpus.fingerprint == load_corpus(DEMO).fingerprint,
        models=new.models,
        libraries={"snli-augmented": __version__} | {library: version(library) for library in LIBRARIES},
        columns=splits["train"].column_names,
        rows=dict.fromkeys(corpus.dropped, 0) | splits.num_rows,
        dropped=corpus.dropped,
        cases=new.cases,
    )
