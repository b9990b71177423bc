"""The thesis's figures 7 (probes that see one sentence) and 8 (the fine-tuned model)."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from snli_augmented.auditing.names import VIEWS
from snli_augmented.labels import LABELS
from snli_augmented.training.reproduction_folder import Record


def probe_figure(report: Record) -> Figure:
    """Figure 7: fastText's accuracy from the hypothesis alone and from the premise alone."""
    series = {
        VIEWS[view]: [(data["probes"][view]["accuracy"], None) for data in report["data"].values()]
        for view in ("hypothesis", "premise")
    }
    figure, axes = _bars(list(report["data"]), series)
    axes.axhline(1 / len(LABELS), color="0.3", linestyle="--", linewidth=1, label="Chance")
    return _finish(figure, axes, f"fastText on {report['split']}, {report['pairs']:,} original pairs")


def model_figure(report: Record, comparison: Record) -> Figure:
    """Figure 8: each arm's accuracy on the split and on its hard subset, with the standard deviation over seeds."""
    arms = comparison["arms"].values()
    names = [name for name in (report["split"], f"{report['split']}_hard") if all(name in a["accuracy"] for a in arms)]
    series = {name: [(arm["accuracy"][name]["mean"], arm["accuracy"][name]["sd"]) for arm in arms] for name in names}
    title = f"{comparison['model']}\n{report['pairs']:,} original pairs, {comparison['steps']:,} steps"
    return _finish(*_bars(list(comparison["arms"]), series), title)


def _bars(groups: list[str], series: Mapping[str, Sequence[tuple[float, float | None]]]) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(max(6, 1.1 * len(groups) + 1), 4.5), layout="constrained")
    axes = figure.subplots()
    places, width = np.arange(len(groups)), 0.8 / len(series)
    for number, (name, values) in enumerate(series.items()):
        means, spreads = np.array(values, dtype=float).T
        offset = (number - (len(series) - 1) / 2) * width
        bars = axes.bar(places + offset, means, width, yerr=np.nan_to_num(spreads), label=name)
        axes.bar_label(bars, fmt="%.3f", fontsize=8, padding=2)
    axes.set_xticks(places, groups, rotation=20, ha="right")
    return figure, axes


def _finish(figure: Figure, axes: Axes, title: str) -> Figure:
    axes.set(ylim=(0, 1.05), ylabel="Accuracy")
    axes.set_title(title, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
