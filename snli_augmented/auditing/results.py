"""The result of an audit."""

import json
from dataclasses import asdict, dataclass, field

from snli_augmented import __version__
from snli_augmented.auditing.findings import Finding
from snli_augmented.auditing.generated import CaseSummary
from snli_augmented.auditing.giveaways import Giveaways
from snli_augmented.auditing.shape import Shape
from snli_augmented.auditing.verdict import Statement

FORMAT = "snli-augmented audit"


@dataclass(frozen=True, kw_only=True)
class Audit:
    """What `audit.json` holds, and all that the report is made from. It names no local path."""

    format: str = FORMAT
    version: str = __version__
    dataset: str
    fingerprint: str
    split: str
    """What the probes are scored on: `test`, `validation` or `held-out train`."""
    seeds: list[int]
    dropped: dict[str, dict[str, int]]
    verdict: list[Statement]
    findings: list[Finding] = field(repr=False)
    giveaways: dict[str, Giveaways] = field(repr=False)
    """For the `hypothesis` and the `premise`."""
    shapes: dict[str, Shape] = field(repr=False)
    """For the `original` and the `augmented` train split."""
    cases: dict[str, CaseSummary] = field(repr=False)

    def finding(self, family: str, view: str, setup: str) -> Finding:
        """Return one probe's result, as in `finding("fasttext", "hypothesis", "augmented")`."""
        return {(found.family, found.view, found.setup): found for found in self.findings}[family, view, setup]

    def to_json(self) -> str:
        """Return the text of `audit.json`."""
        return json.dumps(asdict(self), indent=2, allow_nan=False) + "\n"
