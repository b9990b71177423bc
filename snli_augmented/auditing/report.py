"""The audit as one page that needs no other file."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from snli_augmented.auditing import findings, giveaways, names
from snli_augmented.auditing.plots import draw_figures
from snli_augmented.auditing.results import Audit
from snli_augmented.language.differences import marked_spans


def render_report(audit: Audit) -> str:
    """Return the text of `report.html`. Every value is escaped, and the page allows no script."""
    environment = Environment(
        loader=PackageLoader("snli_augmented.auditing", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number="{:,}".format, fixed=_fixed, percent="{:.0%}".format)
    return environment.get_template("report.html.jinja").render(
        audit=audit,
        figures=draw_figures(audit),
        marked_spans=marked_spans,
        names=names,
        limits=findings,
        word_limits=giveaways,
    )


def _fixed(value: float | None, places: int = 3) -> str:
    return "\u2013" if value is None else f"{value:z.{places}f}".replace("-", "\u2212")
