"""The report's figures, as SVG. No text from the data goes into them."""

import base64
import io
from collections.abc import Callable

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from snli_augmented.auditing.findings import AUC_TOLERANCE, Finding
from snli_augmented.auditing.names import FAMILIES, SETUPS, VIEWS, setup_name
from snli_augmented.auditing.results import Audit

WIDTH = 9.2
INK, GREY, PALE = "#1d232b", "#8b949e", "#e8ebee"
# Okabe and Ito's colours. Markers and dashes repeat them, for print in black and white.
FAMILY_STYLES = {"fasttext": ("#0072b2", "o", -0.17), "tfidf": ("#d55e00", "s", 0.17), "overlap": (INK, "D", 0.0)}
LABEL_STYLES = (("#009e73", "-"), ("#e69f00", "--"), ("#7b4fa3", "-."))
STYLE = {
    "font.size": 9.5,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "grid.color": PALE,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "svg.hashsalt": "snli-augmented",
}


def draw_figures(audit: Audit) -> dict[str, str]:
    """Return each figure as a data URL."""
    plots = {"probes": _probes, "lengths": _lengths, "labels": _labels_per_hypothesis}
    return {name: _data_url(plot, audit) for name, plot in plots.items()}


def _data_url(plot: Callable[[Audit], Figure], audit: Audit) -> str:
    svg = io.BytesIO()
    with matplotlib.style.context(["default", STYLE]):
        plot(audit).savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def _probes(audit: Audit) -> Figure:
    lines: list[tuple[str, str | None]] = []
    for view in VIEWS:
        present = {finding.setup for finding in audit.findings if finding.view == view}
        lines += [(view, None), *((view, setup) for setup in SETUPS if setup in present)]
    figure = Figure(figsize=(WIDTH, 1 + 0.27 * len(lines)))
    accuracy, auc = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2), gridspec_kw={"wspace": 0.06})
    for finding in audit.findings:
        _plot_finding(accuracy, auc, finding, lines.index((finding.view, finding.setup)))
    auc.axvspan(0.5 - AUC_TOLERANCE, 0.5 + AUC_TOLERANCE, color=PALE, zorder=0)
    auc.axvline(0.5, color=GREY, linewidth=1.2, zorder=1)

    names = [setup_name(setup, audit.split) if setup else VIEWS[view] for view, setup in lines]
    accuracy.set_yticks(range(len(lines)), names)
    accuracy.set_ylim(len(lines) - 0.4, -0.4)
    for label, (_, setup) in zip(accuracy.get_yticklabels(), lines, strict=True):
        label.set_fontweight("normal" if setup else "bold")
    for axes, title in ((accuracy, "Accuracy"), (auc, "AUC")):
        axes.hlines([row for row, (_, setup) in enumerate(lines) if setup], 0, 1, PALE, linewidth=0.8, zorder=0)
        axes.set(title=title, xlim=(0, 1))
        axes.tick_params(axis="y", length=0)
        axes.spines.left.set_visible(False)
    key = [
        Line2D([], [], color=colour, marker=marker, markersize=5, linestyle="", label=FAMILIES[family])
        for family, (colour, marker, _) in FAMILY_STYLES.items()
    ]
    key.append(Line2D([], [], color=GREY, marker="|", markersize=11, mew=1.5, linestyle="", label="Baseline"))
    figure.legend(handles=key, loc="outside lower right", ncols=len(key), handletextpad=0.1)
    return figure


def _plot_finding(accuracy: Axes, auc: Axes, finding: Finding, row: int) -> None:
    colour, marker, shift = FAMILY_STYLES[finding.family]
    accuracy.vlines(finding.majority, row - 0.4, row + 0.4, GREY, linewidth=1.5)
    accuracy.hlines(row + shift, *finding.interval, colour, linewidth=1.2)
    for axes, value in ((accuracy, finding.accuracy), (auc, finding.auc)):
        if value is not None:
            axes.plot(value, row + shift, color=colour, marker=marker, markersize=4.5, clip_on=False)


def _lengths(audit: Audit) -> Figure:
    figure = Figure(figsize=(WIDTH, 4.8))
    grid = figure.subplots(2, len(audit.shapes), sharex="row", sharey="row", squeeze=False)
    for row, sentence in zip(grid, ("hypothesis", "premise"), strict=True):
        longest = 5
        for axes, (version, shape) in zip(row, audit.shapes.items(), strict=True):
            for label, (colour, dashes) in zip(shape.labels, LABEL_STYLES, strict=False):
                if lengths := shape.lengths[sentence].get(label):
                    shares = np.array([*lengths.counts, 0]) / sum(lengths.counts)
                    longest = max(longest, int(np.searchsorted(shares.cumsum(), 0.99)) + 1)
                    axes.plot(shares, color=colour, linestyle=dashes, label=f"{label}, mean {lengths.mean:.1f}")
            axes.set(title=f"{sentence.capitalize()}, {version}", xlabel="Words")
            axes.legend(fontsize=8.5, loc="upper right")
            axes.grid(axis="y")
        row[0].set(xlim=(0, longest), ylim=(0, None), ylabel="Share of the label's rows")
        row[0].xaxis.set_major_locator(MaxNLocator(integer=True, steps=(1, 2, 5, 10)))
        row[0].yaxis.set_major_locator(MaxNLocator(5, steps=(1, 2, 5, 10)))
        row[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure


def _labels_per_hypothesis(audit: Audit) -> Figure:
    figure = Figure(figsize=(WIDTH, 2.4))
    axes = figure.subplots()
    for place, (version, shape) in enumerate(audit.shapes.items()):
        counts = np.array(shape.labels_per_hypothesis)
        centres = np.arange(len(counts)) + 0.36 * (place - (len(audit.shapes) - 1) / 2)
        colour = GREY if version == "original" else "#0072b2"
        bars = axes.bar(centres, counts / counts.sum(), 0.34, color=colour, label=version.capitalize())
        axes.bar_label(bars, [f"{count:,}" for count in counts], padding=2, fontsize=8.5)
        axes.set_xticks(range(len(counts)), ["1 label", "2 labels", "3 labels"][: len(counts)])
    axes.set(ylim=(0, 1.12), ylabel="Share of hypotheses")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    figure.legend(loc="outside right upper")
    return figure
