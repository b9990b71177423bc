import json
from collections import Counter
from dataclasses import fields

import pytest
from datasets import load_dataset

from snli_augmented.building.settings import CONFIGS, Settings
from snli_augmented.cli import main
from snli_augmented.corpus.source import ReadOptions, load_corpus
from snli_augmented.labels import CASES


def build(*args):
    return main(["build", *map(str, args)])


def test_help_loads_no_heavy_library(run_python):
    result = run_python("-X", "importtime", "-m", "snli_augmented", "build", "--help")
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "--per-case" in result.stdout
    assert "snli_augmented.cli" in imported
    assert not imported & {"torch", "spacy", "datasets", "numpy"}


def test_every_setting_has_a_documented_option(capsys, pytestconfig):
    with pytest.raises(SystemExit):
        build("--help")
    usage = capsys.readouterr().out
    page = (pytestconfig.rootpath / "docs/commands.md").read_text(encoding="utf-8")
    for field in fields(Settings) + fields(ReadOptions):
        option = "--" + field.name.replace("_", "-")
        assert option in usage
        assert option in page


def test_demo_meets_each_count_and_changes_only_train(demo_build):
    built, source = load_dataset(str(demo_build.folder)), load_corpus("demo").splits
    expected = dict.fromkeys(CASES.values(), CONFIGS["demo"].per_case) | {"original": len(source["train"])}
    assert Counter(built["train"]["case"]) == expected
    for split in ("validation", "test"):
        assert built[split].select_columns(source[split].column_names).to_list() == source[split].to_list()


def test_every_demo_row_leads_back_to_its_source_row(demo_build):
    source = load_corpus("demo").splits["train"].to_list()
    for row in load_dataset(str(demo_build.folder), "demo", split="train"):
        origin = source[row["source_row"]]
        assert row["hypothesis"] == origin["hypothesis"]
        assert row["case"] == CASES.get((origin["label"], row["label"]), "original")
        assert bool(row["operations"]) == (row["case"] != "original") == (row["premise"] != origin["premise"])


def test_demo_shows_counts_and_a_row_of_each_case(demo_build):
    assert "yield" in demo_build.stdout
    assert all(f"{case} (label: " in demo_build.stdout for case in CASES.values())


def test_demo_records_how_it_was_made(demo_build):
    manifest = json.loads((demo_build.folder / "manifest.json").read_text())
    card = (demo_build.folder / "README.md").read_text()
    assert manifest["source_fingerprint"] == load_corpus("demo").fingerprint
    assert manifest["models"]
    assert all(f"`{revision}`" in card for revision in manifest["models"].values())
    assert "model-written" in card
    assert "cc-by-sa" not in card


def test_read_options_reach_the_reader_and_dropped_rows_are_shown(tmp_path, capsys):
    source, output = tmp_path / "pairs.csv", tmp_path / "out"
    source.write_text("a,b,c\nA cat naps.,A cat runs.,0\nA cat naps.,A cat rests.,2\nA cat naps.,A cat dreams.,-1\n")
    columns = ("--premise-column", "a", "--hypothesis-column", "b", "--label-column", "c")
    order = ("--label-order", "contradiction, neutral, entailment")
    assert build("--source", source, "--per-case", 0, "--output", output, *columns, *order) == 0
    assert "unlabelled (1)" in capsys.readouterr().out
    assert load_dataset(str(output), split="train").sort("source_row")["label"] == [2, 0]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("--source", "missing.csv"), "missing.csv does not exist"),
        (("--source", "a\x1b[2J.csv"), r"a\x1b[2J.csv does not exist"),
        (("--source", "demo", "--per-case", -1), "0 or more"),
        (("--source", "demo", "--config", "aug_50k"), "largest"),
    ],
)
def test_bad_input_is_one_message_and_leaves_no_folder(tmp_path, capsys, args, message):
    assert build(*args, "--output", tmp_path / "out") == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_output_is_checked_before_the_source_is_read(tmp_path, run_python):
    (tmp_path / "notes.txt").write_text("mine")
    result = run_python("-m", "snli_augmented", "build", "--source", "missing.csv", "--output", tmp_path, status=2)
    assert "notes.txt" in result.stderr
    assert "Traceback" not in result.stderr
