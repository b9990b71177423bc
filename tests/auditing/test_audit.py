import json
import re
from html.parser import HTMLParser
from math import log2, sqrt

import pytest
from datasets import Dataset, DatasetDict

from snli_augmented import audit
from snli_augmented.auditing.report import render_report
from snli_augmented.cli import main
from snli_augmented.corpus.source import load_corpus
from snli_augmented.errors import InputError
from snli_augmented.labels import CASES


def outcomes(result):
    return {statement.topic: statement.outcome for statement in result.verdict}


@pytest.fixture(scope="module")
def marked(planted):
    """The audit of an augmentation that moves the bias from the hypothesis to the premise."""
    train = planted(3000, balanced=True, marks=(" and", " or else", " not at all"))
    return audit(DatasetDict(train=train, test=planted(1500, seed=1)), seeds=1, workers=1)


def test_a_bias_that_moved_to_the_premise_is_found_though_test_hides_it(marked):
    assert outcomes(marked) == {"hypothesis": "clear", "premise": "biased", "overlap": "biased"}
    for family in ("fasttext", "tfidf"):
        assert marked.finding(family, "hypothesis", "original").accuracy > 0.95
        assert marked.finding(family, "premise", "augmented").status == "at chance"
        assert marked.finding(family, "premise", "generated_alone").accuracy > 0.95


def test_giveaway_words_before_and_after(marked):
    words = {(word.word, word.label): word.versions for word in marked.giveaways["hypothesis"].strongest}
    assert set(words) == {("outside", "entailment"), ("happy", "neutral"), ("asleep", "contradiction")}
    before, after = words["asleep", "contradiction"].values()
    assert (before.pmi, before.z) == pytest.approx((log2(3), sqrt(2000)))
    assert (after.pmi, after.z) == pytest.approx((0, 0))
    assert {version: tests.significant for version, tests in marked.giveaways["premise"].tests.items()} == {
        "original": 0,
        "augmented": 6,
    }


def test_shapes_and_cases(marked):
    assert marked.shapes["original"].labels_per_hypothesis == [3000, 0, 0]
    assert marked.shapes["augmented"].labels_per_hypothesis == [0, 0, 3000]
    assert marked.shapes["original"].lengths["premise"]["neutral"].counts == [0] * 6 + [1000]
    assert all(marked.cases[case].operators == {"new-operator": 1000} for case in CASES.values())


def test_a_sound_augmentation_is_cleared(planted):
    data = DatasetDict(train=planted(3000, balanced=True), validation=planted(1500, seed=1))
    result = audit(data, seeds=1, workers=1)
    assert result.split == "validation"
    assert set(outcomes(result).values()) == {"clear"}


def test_premises_reused_under_other_labels_cannot_hide_a_mark(planted):
    """Half of the new premises carry a mark of their label. Each of the others serves two labels."""
    rows = planted(1500, balanced=True, marks=(" and", " or", " not")).to_list()
    new = [row for row in rows if row["case"] != "original"]
    for number, row in enumerate(new[: len(new) // 2]):
        row["premise"] = f"scene{number // 6} take{number // 6}x{number % 3}"
    result = audit(Dataset.from_list(rows).cast_column("label", planted(1).features["label"]), seeds=1, workers=1)
    by_hypothesis, by_premise = (
        result.finding("tfidf", "premise", setup) for setup in ("generated_alone", "generated_by_premise")
    )
    assert by_premise.accuracy == pytest.approx(1 / 2 + 1 / 6, abs=0.06)
    assert by_premise.accuracy > by_hypothesis.accuracy + 0.05
    assert result.verdict[1].headline == "A generated premise gives the label away."
    assert "held out by premise" in result.verdict[1].evidence
    assert "generated → held-out premises" in render_report(result)


def test_a_lone_train_split_with_each_premise_under_every_label_has_no_premise_bias():
    result = audit(load_corpus("demo").splits["train"], seeds=1)
    assert result.finding("tfidf", "premise", "original").auc == pytest.approx(0.5)
    assert outcomes(result)["premise"] != "biased"


def test_an_inverted_bias_is_bias(planted):
    train = planted(600, balanced=True).filter(lambda row: row["case"] != "original")
    data = DatasetDict(train=train, validation=planted(300, seed=1), test=planted(30, seed=2))
    result = audit(data, split="validation", seeds=1)
    assert result.finding("tfidf", "hypothesis", "augmented").rows == 300
    assert "inverted" in result.verdict[0].headline
    assert "no original rows" in render_report(result)


def test_another_tools_rows_are_found_from_the_original(planted):
    data = planted(60, balanced=True).remove_columns(["case", "operations"])
    original = data.select([row for row in range(180) if row % 3 == row // 3 % 3])
    renamed = data.rename_column("premise", "text")
    assert audit(renamed, original=original, seeds=1, premise_column="text").cases["added"].rows == 120
    with pytest.raises(InputError, match="No train row"):
        audit(data, original=planted(6, seed=9))


@pytest.mark.parametrize(
    "labels", [("entailment", "non-entailment") * 2, ("neutral", "neutral"), ("entailment", "contradiction", "neutral")]
)
@pytest.mark.parametrize("premise", ["A dog runs.", "?"])
def test_tiny_foreign_corpora_are_not_cleared(tmp_path, labels, premise):
    rows = [{"premise": premise, "hypothesis": f"h{n}", "label": label, "case": [n]} for n, label in enumerate(labels)]
    result = audit(Dataset.from_list(rows), output=tmp_path, seeds=1)
    assert (result.split, result.cases) == ("held-out train", {})
    assert outcomes(result) == {"hypothesis": "unknown", "premise": "unknown"}
    assert "no generated rows" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_text_from_the_data_stays_text(planted, tmp_path):
    text = '<script>alert(1)</script><img src="x"> $\\oops$ {{ 7 * 7 }} 欢迎'
    rows = planted(30, balanced=True).map(
        lambda row: {"premise": text, "hypothesis": row["hypothesis"] + text, "operations": [text]}
    )
    rows.to_parquet(tmp_path / "<q>.parquet")
    audit(tmp_path / "<q>.parquet", output=tmp_path / "out", seeds=1)
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(page)
    assert not {"script", "q", "link", "a"} & {tag for tag, _ in tags}
    assert [found["src"][:18] for _, found in tags if "src" in found] == ["data:image/svg+xml"] * 3
    assert text in texts
    assert str(tmp_path) not in page + (tmp_path / "out/audit.json").read_text()


def test_the_command_audits_a_build_and_repeats_itself(demo_build, run_python, tmp_path):
    args = ["audit", str(demo_build.folder), "--output", str(tmp_path), "--seeds", "2"]
    stdout = run_python("-m", "snli_augmented", *args, HF_HUB_OFFLINE=1).stdout
    files = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    record = json.loads(files["audit.json"])
    assert "generated -> held-out generated" in stdout
    assert "generated -> held-out premises" in stdout
    assert all(statement["headline"] in stdout for statement in record["verdict"])
    assert {len(found["runs"]) for found in record["findings"] if found["family"] == "fasttext"} == {2}
    for case, report in json.loads((demo_build.folder / "manifest.json").read_text())["cases"].items():
        summary = record["cases"][case]
        assert (summary["tried"], summary["refusals"]) == (report["tried"], report["refusals"])
    assert main(args) == 0
    assert files == {name: (tmp_path / name).read_bytes() for name in ("audit.json", "report.html")}


@pytest.mark.parametrize("name", ["notes.txt", ".hidden", "report.html", "audit.json"])
def test_a_strangers_file_is_never_overwritten(tmp_path, capsys, name):
    (tmp_path / name).write_text("mine")
    for output in (tmp_path, tmp_path / name, tmp_path / name / "inside"):
        assert main(["audit", "demo", "--output", str(output)]) == 2
        assert name in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("name", "args", "message"),
    [
        ("data/train.jsonl", ["--split", "validation"], "no labelled validation split"),
        ("data/train.jsonl", ["--seeds", "0"], "1 or more"),
        ("data/test.jsonl", [], "--train-split"),
    ],
)
def test_bad_input_is_one_message_and_leaves_no_folder(write_pairs, tmp_path, capsys, name, args, message):
    assert main(["audit", str(write_pairs(name).parent), "--output", str(tmp_path / "out"), *args]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_one_row_is_too_small(planted):
    with pytest.raises(InputError, match="too small"):
        audit(planted(1))


def test_probe_script_shows_that_row_order_can_hide_a_bias(planted, run_python, tmp_path):
    train = planted(6000, balanced=True).filter(lambda row, n: row["case"] == "original" or n < 4500, with_indices=True)
    DatasetDict(train=train, test=planted(300, seed=1)).save_to_disk(tmp_path)
    stdout = run_python("train/probe.py", "--dataset", tmp_path, "--row-order", "--seeds", 1).stdout
    accuracy = {order: float(value) for order, value in re.findall(r"(\w+) -> test +\S+ +(\S+)", stdout)}
    assert accuracy["shuffled"] > 0.95
    assert accuracy["sorted"] < 0.7


def test_probe_script_runs_the_chosen_probe(run_python):
    stdout = run_python("train/probe.py", "--dataset", "demo", "--family", "tfidf", "--view", "premise").stdout
    assert re.findall(r"Premise only|Hypothesis only|fastText|TF-IDF", stdout) == ["Premise only", "TF-IDF"]
