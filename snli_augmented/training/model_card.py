"""The model card, filled from a run's metrics."""

from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, StrictUndefined

from snli_augmented.building.card import code_span
from snli_augmented.models.names import public_name


def render_model_card(metrics: dict[str, Any], base_model: str) -> str:
    """`base_model` is the name as it was given. It is linked only if it is a Hub id."""
    scored = {split: metrics[split] for split in ("validation", "test") if split in metrics}
    metadata: dict[str, Any] = {
        "library_name": "transformers",
        "pipeline_tag": "text-classification",
        "tags": ["natural-language-inference", "snli-augmented"],
    }
    if public_name(base_model) == base_model and not Path(base_model).exists():
        metadata["base_model"] = base_model
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters.update(code=code_span, number="{:,}".format, share="{:.3f}".format)
    template = environment.from_string(files(__package__).joinpath("model_card.md.jinja").read_text("utf-8"))
    return template.render(metadata=yaml.safe_dump(metadata, sort_keys=False), metrics=metrics, scored=scored)
