"""The report stage: each arm's mean and spread over seeds, as JSON, Markdown and figures."""

import re
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, stdev

from snli_augmented.auditing.names import VIEWS
from snli_augmented.errors import InputError
from snli_augmented.labels import ORIGINAL
from snli_augmented.training.reproduction_figures import model_figure, probe_figure
from snli_augmented.training.reproduction_folder import RESULTS, SETS, Folder, Record
from snli_augmented.training.reproduction_plan import ARMS

ALL_THREE = "all three labels right"
PREMISE_SWAP = "same answer under another premise"
PROBES = {view: VIEWS[view] for view in ("hypothesis", "premise", "overlap")}
PROBES |= {f"{view}_on_new_rows": f"{VIEWS[view]}, held-out new rows" for view in ("premise", "overlap")}
PROBES["premise_on_new_premises"] = f"{VIEWS['premise']}, held-out new premises"

Measures = dict[str, dict[str, float]]


def write_report(folder: Folder) -> str:
    """Write `report.json`, `report.md` and the figures, and return the Markdown."""
    experiment, sets = folder.experiment(), folder.read(SETS)
    data = {name: folder.read(f"data/{name}") for name in folder.prepared_data()}
    if ORIGINAL not in data:
        raise InputError(f"{folder.path} has no data yet. Run `--stage prepare` for it first.")
    # Each folder of results has its own model and training settings, and so its own tables.
    comparisons = {path.name: _compare(folder, path.name) for path in sorted(folder.path.glob(f"{RESULTS}/*/"))}
    report = {key: experiment[key] for key in ("source", "split")} | {
        "pairs": data[ORIGINAL]["rows"],
        "sets": {name: each["rows"] for name, each in sets["sets"].items()},
        "data": data,
        "comparisons": {name: each for name, each in comparisons.items() if each["arms"]},
    }
    figures = {"figure7.png": probe_figure(report)}
    figures |= {f"figure8-{name}.png": model_figure(report, each) for name, each in report["comparisons"].items()}
    for name, figure in figures.items():
        with folder.writing(name) as path:
            figure.savefig(path, format="png", dpi=150)
    folder.write("report", report)
    markdown = _markdown(report)
    with folder.writing("report.md") as path:
        path.write_text(markdown, encoding="utf-8")
    return markdown


def summarise(values: Sequence[float]) -> Record:
    """Return the mean and the sample standard deviation, which one value does not have."""
    return {"mean": fmean(values), "sd": stdev(values) if len(values) > 1 else None, "values": list(values)}


def _compare(folder: Folder, name: str) -> Record:
    settings: Record = {}
    runs: dict[str, dict[int, Measures]] = {}
    for arm in ARMS.values():
        if folder.has(f"data/{arm.data}"):
            pattern = folder.run_name(arm, "*")
            for path in folder.path.glob(f"{RESULTS}/{name}/{pattern}.json"):
                result = folder.read(f"{RESULTS}/{name}/{path.stem}")
                settings = result["training"]
                runs.setdefault(arm.name, {})[result["seed"]] = _measures(result["evaluation"])
    arms = {}
    for arm_name, by_seed in runs.items():
        seeds = sorted(by_seed)
        measures = [by_seed[seed] for seed in seeds]
        arms[arm_name] = {"seeds": seeds} | {kind: _over_seeds(m[kind] for m in measures) for kind in measures[0]}
        baseline = {} if arm_name == ORIGINAL else runs.get(ORIGINAL, {})
        arms[arm_name]["gain"] = _over_seeds(
            {key: value - baseline[seed]["accuracy"][key] for key, value in by_seed[seed]["accuracy"].items()}
            for seed in seeds
            if seed in baseline
        )
    return settings | {"arms": arms}


def _measures(evaluation: Record) -> Measures:
    sets, behaviour = evaluation["sets"], evaluation["behaviour"]
    shares = {
        "heuristics": {f"{name}: {key}": s for name, each in sets.items() for key, s in each["heuristics"].items()},
        "behaviour": ({ALL_THREE: behaviour["all_three"]} | behaviour["operators"] if behaviour else {})
        | {PREMISE_SWAP: evaluation["premise_swap"]},
    }
    return {
        **{kind: {name: each["scores"][kind] for name, each in sets.items()} for kind in ("accuracy", "macro_f1")},
        **{kind: {key: s["share"] for key, s in group.items() if s["count"]} for kind, group in shares.items()},
    }


def _over_seeds(runs: Iterable[Mapping[str, float]]) -> Record:
    values: dict[str, list[float]] = {}
    for run in runs:
        for key, value in run.items():
            values.setdefault(key, []).append(value)
    return {key: summarise(each) for key, each in values.items()}


def _markdown(report: Record) -> str:
    sizes = ", ".join(f"{_text(name)} {rows:,}" for name, rows in report["sets"].items())
    probes = [
        [name, f"{data['rows']:,}", *(_percent(data["probes"].get(key, {}).get("accuracy")) for key in PROBES)]
        for name, data in report["data"].items()
    ]
    blocks = [
        f"# {report['pairs']:,} original pairs of {_text(report['source'])}, scored on {report['split']}",
        f"Rows scored: {sizes}. Figures are percentages; ± is the standard deviation over seeds.",
        "## Probes",
        "fastText on one sentence, and logistic regression on length and overlap.",
        _table(["Data", "Train rows", *PROBES.values()], probes),
        "![Figure 7](figure7.png)",
    ]
    for name, each in report["comparisons"].items():
        arms = each["arms"]
        seeds = {arm_name: ", ".join(map(str, arm["seeds"])) for arm_name, arm in arms.items()}
        blocks += [
            f"## {_text(each['model'])}, {each['steps']:,} steps of {each['batch_size']}, "
            f"learning rate {each['learning_rate']:g}",
            *_section("Accuracy", arms, "accuracy", seeds=seeds),
            f"![Figure 8](figure8-{name}.png)",
            *_section("Gain over original with the same seed, in points", arms, "gain", sign="+"),
            *_section("Behaviour", arms, "behaviour"),
            *_section("Heuristics", arms, "heuristics"),
        ]
    return "\n\n".join(blocks) + "\n"


def _section(
    title: str, arms: Record, kind: str, *, sign: str = "", seeds: Mapping[str, str] | None = None
) -> list[str]:
    filled = {name: arm[kind] for name, arm in arms.items() if arm[kind]}
    if not filled:
        return []
    keys = list(next(iter(filled.values())))
    rows = [
        [name, *([seeds[name]] if seeds else []), *(_spread(s[key], sign) for key in keys)]
        for name, s in filled.items()
    ]
    return [f"### {title}", _table(["Arm", *(["Seeds"] if seeds else []), *map(_text, keys)], rows)]


def _table(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


def _spread(summary: Record, sign: str = "") -> str:
    return _percent(summary["mean"], sign) + ("" if summary["sd"] is None else f" ± {_percent(summary['sd'])}")


def _percent(share: float | None, sign: str = "") -> str:
    return "-" if share is None else f"{100 * share:{sign}.1f}"


def _text(value: str) -> str:
    """Keep a name that came from a user or a file from being read as Markdown or HTML."""
    return re.sub(r"[\\`*\[\]<>|&~$#!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(value.split()))
