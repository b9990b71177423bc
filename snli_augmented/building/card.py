"""The dataset card. One template gives both the project's `dataset_card.md` and each build's own."""

import re
from dataclasses import asdict
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from snli_augmented.building.assembly import FEATURES
from snli_augmented.building.configs import SNLI
from snli_augmented.building.manifest import Manifest
from snli_augmented.building.settings import CONFIGS

CARD_FILE = "README.md"
# The Hub's copy, or a local one named like the official release: snli, snli_1.0.zip, snli_1.0_train.jsonl.
SNLI_NAME = re.compile(rf"{SNLI}|snli(_1\.0(_(train|dev|test))?)?(\.[a-z]+)*", re.IGNORECASE)


def render_card(manifest: Manifest | None = None) -> str:
    """Return the card of a build, or without a manifest the card of the named configs of SNLI."""
    is_snli = manifest is None or bool(SNLI_NAME.fullmatch(manifest.source))
    is_demo = manifest is not None and manifest.source_is_demo
    environment = Environment(
        loader=PackageLoader("snli_augmented.building", ""),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(code=code_span, number="{:,}".format, asdict=asdict)
    return environment.get_template("card.md.jinja").render(
        metadata=yaml.safe_dump(_metadata(manifest, is_snli=is_snli, is_demo=is_demo), sort_keys=False),
        build=manifest,
        is_snli=is_snli,
        is_demo=is_demo,
        configs=CONFIGS,
        own_columns=list(FEATURES),
    )


def _metadata(manifest: Manifest | None, *, is_snli: bool, is_demo: bool) -> dict[str, Any]:
    metadata: dict[str, Any] = {
        "language": ["en"],
        "task_categories": ["text-classification"],
        "task_ids": ["natural-language-inference"],
        "tags": ["snli-augmented", "synthetic"],
    }
    if is_snli:
        metadata |= {"pretty_name": "Augmented SNLI", "license": "cc-by-sa-4.0", "source_datasets": [SNLI]}
    if is_demo:
        metadata |= {"pretty_name": "snli-augmented demo (model-written)", "license": "mit"}
    if manifest is not None:
        files = [{"split": split, "path": path} for split, path in manifest.data_files.items()]
        metadata["configs"] = [{"config_name": manifest.config, "default": True, "data_files": files}]
    return metadata


def code_span(value: object) -> str:
    """Return a Markdown code span that nothing in `value` can break out of, outside a table."""
    text = " ".join(str(value).split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"
