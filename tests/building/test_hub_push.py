"""The real huggingface_hub and datasets clients, each in a new process, against the stand-in Hub."""

import json
import os
import shutil
import subprocess
import sys
import tempfile

import pyarrow.parquet
import pytest
from hub_server import READ_TOKEN, TOKEN, Hub, HubError

from snli_augmented.building.hub_card import Card
from snli_augmented.building.manifest import Manifest
from snli_augmented.building.settings import CONFIGS
from snli_augmented.building.stored import stored_build
from snli_augmented.cli import main

REPO = "tester/nli"
LOAD = """
import json, sys
from datasets import load_dataset

def rows(config, **options):
    return {name: list(split) for name, split in load_dataset("tester/nli", config or None, **options).items()}

loaded = {config: rows(config) for config in sys.argv[1:]}
assert all(rows(config, streaming=True) == loaded[config] for config in loaded)
assert "snli_augmented" not in sys.modules
print(json.dumps(list(loaded.values())))
"""


@pytest.fixture
def hub(tmp_path):
    with Hub(tmp_path / "home") as server:
        yield server


@pytest.fixture
def push(hub, run_python):
    def run(folder, *options, repo=REPO, status=0, **variables):
        arguments = ("-m", "snli_augmented", "push", folder, repo, *options)
        result = run_python(*arguments, status=status, **hub.environment | variables)
        assert "Traceback" not in result.stderr
        assert TOKEN not in result.stdout + result.stderr
        return result.stdout + result.stderr

    return run


@pytest.fixture
def load(hub, run_python):
    return lambda *configs: json.loads(run_python("-c", LOAD, *configs, **hub.environment).stdout)


@pytest.fixture
def build(tmp_path, write_pairs):
    def make(animal, splits=("train",), **columns):
        for split in splits:
            source = write_pairs(f"{animal}/{split}.jsonl", animal, **columns).parent
        folder = tmp_path / f"{animal}-build"
        assert main(["build", "--source", str(source), "--config", "original", "--output", str(folder)]) == 0
        return folder

    return make


def rows_of(folder):
    files = Manifest.read(folder).data_files
    return {split: pyarrow.parquet.read_table(folder / name).to_pylist() for split, name in files.items()}


def files_of(folder, config):
    return {f"builds/{config}/{name}" for name in ("manifest.json", *Manifest.read(folder).checksums)}


def test_a_build_goes_up_privately_in_one_commit_and_loads(hub, push, load, demo_build, tmp_path, run_python):
    folder = shutil.copytree(demo_build.folder, tmp_path / "demo")
    (folder / "notes.txt").write_text("not for the Hub")
    assert f"{REPO} (new, private)" in push(folder, repo="nli")

    repo = hub.repos["dataset", REPO]
    assert repo.private
    assert hub.requests.count("commit") == 1
    assert set(repo.files) == {".gitattributes", "README.md"} | files_of(folder, "demo")
    secrets = (TOKEN, str(tmp_path), str(demo_build.folder.parent))
    assert not any(secret.encode() in content for secret in secrets for content in repo.files.values())
    assert f'load_dataset("{REPO}", "demo")'.encode() in repo.files["README.md"]
    assert load("demo", "") == [rows_of(folder)] * 2

    push(folder)
    assert hub.requests.count("commit") == 1

    again = tmp_path / "again"
    run_python("-m", "snli_augmented", "build", "--source", REPO, "--per-case", 0, "--output", again, **hub.environment)
    assert (Manifest.read(again).source, Manifest.read(again).rows) == (REPO, Manifest.read(folder).rows)


def test_a_second_push_replaces_only_its_config_and_keeps_the_owners_work(hub, push, load, build):
    dog, cat, owl = build("dog", ("train", "test"), genre="pets"), build("cat"), build("owl", year=2020)
    push(dog, "--public")
    push(cat, "--config-name", "cats")
    repo = hub.repos["dataset", REPO]
    card = repo.files["README.md"].replace(b"---\n", b"---\nlicense: apache-2.0\n", 1) + b"\nAsk me first.\n"
    repo.commit({"README.md": card, "builds/original/notes.md": b"mine"})
    assert load("original") == [rows_of(dog)]

    assert "exists, and stays public" in push(owl)
    assert not repo.private
    kept = {".gitattributes", "README.md", "builds/original/notes.md"}
    assert set(repo.files) == kept | files_of(owl, "original") | files_of(cat, "cats")
    assert load("original", "cats", "") == [rows_of(owl), rows_of(cat), rows_of(owl)]
    card = Card.parse(repo.files["README.md"], REPO)
    assert card.metadata["license"] == "apache-2.0"
    assert card.text.endswith("Ask me first.\n")
    assert "`year`" in card.text
    assert "`genre`" not in card.text


def test_a_config_whose_files_were_deleted_leaves_the_card(hub, push, load, build):
    dog, cat = build("dog"), build("cat")
    push(dog)
    repo = hub.repos["dataset", REPO]
    repo.commit(dict.fromkeys(files_of(dog, "original")))
    push(cat, "--config-name", "cats")
    assert list(Card.parse(repo.files["README.md"], REPO).entries("configs")) == ["cats"]
    assert load("") == [rows_of(cat)]


def test_a_push_that_breaks_off_changes_nothing_and_can_be_repeated(hub, push, load, build):
    def refuse():
        raise HubError(400, "The upload was cut short")

    def hang_up():
        raise ConnectionError

    dog, cat = build("dog"), build("cat")
    push(dog)
    repo = hub.repos["dataset", REPO]
    before = repo.files
    for route, fault in (("upload", refuse), ("commit", hang_up), ("commit", lambda: repo.commit({}))):
        hub.before = {route: fault}
        assert "run it again" in push(cat, status=1)
        assert repo.files == before

    def kill():
        process.kill()
        hang_up()

    hub.before = {"upload": kill}
    hub.blobs.clear()
    process = subprocess.Popen(
        [sys.executable, "-m", "snli_augmented", "push", cat, REPO], env=os.environ | hub.environment
    )
    assert process.wait() != 0
    assert repo.files == before

    hub.before = {}
    push(cat)
    assert load("original") == [rows_of(cat)]


def test_a_dry_run_only_reads(hub, push, build):
    folder = build("dog")
    output = push(folder, "--dry-run")
    assert all(path in output for path in files_of(folder, "original"))
    assert hub.requests == ["whoami", "info"]


@pytest.mark.parametrize(
    ("token", "message"), [("", "not logged in"), ("hf_wrong", "does not accept"), (READ_TOKEN, "only read")]
)
def test_the_login_is_checked_before_anything_else(hub, push, token, message):
    assert message in push("no-such-folder", status=2, HF_TOKEN=token)
    assert set(hub.requests) <= {"whoami"}


def test_bad_input_creates_no_repository(hub, push, build):
    folder = build("dog")
    assert "OWNER/NAME" in push(folder, repo="a/b/c", status=2)
    assert "may not write" in push(folder, repo="other/nli", status=2)
    assert "letters, digits" in push(folder, "--config-name", "../up", status=2)
    next((folder / "data").iterdir()).write_bytes(b"damaged")
    assert "changed after it was built" in push(folder, status=2)
    assert not hub.repos


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"train.csv": b"a\n1\n"}, "would no longer load"),
        (
            {"README.md": b"---\nconfigs:\n- config_name: original\n  data_files: x/*\n---\n", "x/a.parquet": b"rows"},
            "which no push made",
        ),
        ({"README.md": b"---\nconfigs: [\n---\n"}, "cannot be read"),
    ],
)
def test_other_data_in_the_repository_is_left_alone(hub, push, build, files, message):
    hub.create(REPO).commit(files)
    assert message in push(build("dog"), status=2)
    assert "commit" not in hub.requests


def test_push_to_hub_takes_the_builders_rows_and_a_push_can_replace_them(hub, push, load, build, run_python):
    files = stored_build("demo", CONFIGS["demo"], "demo")  # Built first, since the stand-in has no models.
    script = f"import datasets; datasets.load_dataset('./builder', 'demo').push_to_hub({REPO!r}, 'demo')"
    run_python("-c", script, **hub.environment)
    repo = hub.repos["dataset", REPO]
    assert not any(tempfile.gettempdir().encode() in content for content in repo.files.values())
    assert load("demo") == [rows_of(files["train"].parents[1])]

    cat = build("cat", ("train", "test"), genre="pets")
    push(cat, "--config-name", "demo")
    assert set(repo.files) == {".gitattributes", "README.md"} | files_of(cat, "demo")
    assert load("demo") == [rows_of(cat)]
