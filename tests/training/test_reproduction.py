import json
import re
import runpy
import shutil
from collections import Counter
from statistics import fmean, stdev

import pytest
from datasets import load_dataset
from transformers import AutoModel, AutoTokenizer

from snli_augmented.cli import execute
from snli_augmented.training.reproduction_folder import Folder
from snli_augmented.training.reproduction_plan import SNLI_PAIRS, added_rows, scaled_settings

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DESIGN = ("--source", "demo", "--pairs", 300, "--split", "validation", "--extra", "again=demo")
ARMS = ("--arms", "original", "thesis_50k", "more_real", "focal")


@pytest.fixture(scope="module")
def reproduce(pytestconfig):
    script = runpy.run_path(str(pytestconfig.rootpath / "train" / "reproduce.py"))
    return lambda output, *args: execute(script["make_parser"]().parse_args(map(str, ("--output", output, *args))))


@pytest.fixture(scope="module")
def training(tmp_path_factory):
    """The options of a short run, with one layer of a real encoder in a folder."""
    model = tmp_path_factory.mktemp("model") / "encoder"
    AutoModel.from_pretrained(ENCODER, num_hidden_layers=1).save_pretrained(model)
    AutoTokenizer.from_pretrained(ENCODER).save_pretrained(model)
    return "--model", model, "--steps", 4, "--learning-rate", 1e-3


@pytest.fixture(scope="module")
def trained(tmp_path_factory, reproduce, run_python, training):
    """A folder that was prepared in one place, then moved and trained with two jobs, offline and with no parser."""
    root = tmp_path_factory.mktemp("reproduce")
    assert reproduce(root / "here", "--stage", "prepare", *DESIGN, *ARMS) == 0
    folder = (root / "here").rename(root / "there")
    options = ("--output", folder, "--stage", "train", *training, *ARMS, "--seeds", 0, 1, "--jobs", 2)
    log = run_python("train/reproduce.py", *options, PYTHONPROFILEIMPORTTIME=1, HF_HUB_OFFLINE=1).stderr
    imported = set(re.findall(r"import time:.*\| +(\w+)", log))
    assert "torch" in imported and not imported & {"spacy", "fasttext", "lemminflect", "rattler"}
    return folder


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "copy")


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


def results(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.glob("results/*/*.json"))]


def comparisons(reproduce, folder):
    assert reproduce(folder, "--stage", "report") == 0
    return json.loads((folder / "report.json").read_text())["comparisons"]


def test_shares_are_those_of_full_snli():
    assert scaled_settings("aug_50k", SNLI_PAIRS).per_case == 50_000
    assert scaled_settings("thesis_120k", 8000).per_case == 1747
    assert added_rows("more_real", 8000) == added_rows("aug_50k", 8000) == 6 * 728


def test_arms_share_their_original_pairs(trained):
    def rows(name):
        return Counter((row["premise"], row["hypothesis"]) for row in Folder(trained).read_train(name))

    original, real, built = map(rows, ("original", "more_real", "thesis_50k"))
    assert original.total() == 300
    assert real.total() == built.total() == 300 + added_rows("thesis_50k", 300)
    assert original < real and original < built and set(real.values()) == {1}
    stored = load_dataset("parquet", data_files=str(trained / "data" / "thesis_50k.parquet"), split="train")
    assert len(set(stored["case"])) == 6
    assert {"premise_on_new_rows", "premise_on_new_premises"} <= set(Folder(trained).read("data/thesis_50k")["probes"])


def test_each_run_leaves_one_result_with_equal_steps_and_no_weights(trained):
    found = results(trained)
    assert sorted((r["arm"], r["seed"]) for r in found) == [(arm, s) for arm in sorted(ARMS[1:]) for s in (0, 1)]
    assert {r["finetune"]["steps"] for r in found} == {4}
    assert {r["arm"] for r in found if r["finetune"]["options"]["loss"] == "focal"} == {"focal"}
    assert {tuple(r["evaluation"]["sets"]) for r in found} == {("validation", "validation_hard", "again")}
    assert not any("test" in r["finetune"] for r in found)
    assert not list(trained.rglob("*.safetensors"))
    assert not any(str(trained.parent.parent).encode() in content for content in files(trained).values())


def test_report_gives_mean_spread_and_gain(reproduce, folder):
    ((name, comparison),) = comparisons(reproduce, folder).items()
    accuracy = {(r["arm"], r["seed"]): r["evaluation"]["sets"]["again"]["scores"]["accuracy"] for r in results(folder)}
    values = [accuracy["thesis_50k", seed] for seed in (0, 1)]
    arm = comparison["arms"]["thesis_50k"]
    assert arm["accuracy"]["again"] == {"mean": fmean(values), "sd": stdev(values), "values": values}
    assert arm["gain"]["again"]["values"] == [values[seed] - accuracy["original", seed] for seed in (0, 1)]
    assert f"| {100 * fmean(values):.1f} ± {100 * stdev(values):.1f} |" in (folder / "report.md").read_text("utf-8")
    for figure in ("figure7.png", f"figure8-{name}.png"):
        assert (folder / figure).read_bytes().startswith(b"\x89PNG")


def test_a_rerun_does_only_what_is_missing(reproduce, folder, training, capsys):
    (lost,) = folder.glob("results/*/original-seed1-*.json")
    lost.unlink()
    before = files(folder)
    assert reproduce(folder, *DESIGN, *ARMS, *training, "--seeds", 0, 1, "--keep-weights") == 0
    assert "1 of 8 runs to do" in capsys.readouterr().out
    assert before.items() < files(folder).items() and lost.exists()
    assert [path.parent.name for path in folder.rglob("*.safetensors")] == [lost.stem]


def test_other_training_settings_get_their_own_table(reproduce, folder, training):
    assert reproduce(folder, "--stage", "train", *training, "--steps", 2, "--arms", "original", "--seeds", 0) == 0
    seeds = {each["steps"]: each["arms"]["original"]["seeds"] for each in comparisons(reproduce, folder).values()}
    assert seeds == {2: [0], 4: [0, 1]}


def test_results_of_other_rows_are_left_out(reproduce, folder):
    record = Folder(folder).read("data/thesis_50k")
    Folder(folder).write("data/thesis_50k", record | {"fingerprint": "of rows that a later recipe made"})
    (comparison,) = comparisons(reproduce, folder).values()
    assert list(comparison["arms"]) == ["original", "more_real", "focal"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((*DESIGN, *ARMS, "--pairs", 200), "pairs 300, not 200"),
        ((*DESIGN, *ARMS, "--extra", "more=demo"), "extras ['again'], not ['again', 'more']"),
        ((*DESIGN, *ARMS, "--train-split", "test", "--pairs", 30), "source_fingerprint"),
        ((*DESIGN, "--pairs", 9000), "has 720 train pairs"),
        ((*DESIGN, "--pairs", 700, "--arms", "more_real"), "20 to spare"),
        (("--stage", "train", "--split", "test"), "split 'validation', not 'test'"),
        (("--stage", "train", "--arms", "aug_120k"), "no data for aug_120k"),
        (("--stage", "train", "--arms", "best"), "got 'best'"),
        (("--stage", "train", "--steps", 0), "above 0"),
        (("--stage", "train", "--model", "./no/such/folder"), "Could not find the model"),
        (("--jobs", 0), "1 or more"),
    ],
)
def test_unusable_options_change_nothing(reproduce, folder, options, message, capsys):
    before = files(folder)
    assert reproduce(folder, *options) == 2
    assert message in capsys.readouterr().err
    assert files(folder) == before


@pytest.mark.parametrize("name", ["report.md", "experiment.json"])
def test_a_folder_of_other_files_is_left_alone(reproduce, tmp_path, name, capsys):
    (tmp_path / name).write_text("{}")
    assert reproduce(tmp_path, *DESIGN) == 2
    assert "something other than a reproduction" in capsys.readouterr().err
    assert files(tmp_path) == {tmp_path / name: b"{}"}
