from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from datasets import Dataset, load_dataset

from snli_augmented.building.build import build
from snli_augmented.building.folder import check_output, write_folder
from snli_augmented.building.manifest import Manifest
from snli_augmented.building.settings import CONFIGS
from snli_augmented.corpus.source import load_corpus
from snli_augmented.errors import InputError


@pytest.fixture
def builds(write_pairs):
    return {
        animal: build(load_corpus(write_pairs(animal=animal)), CONFIGS["original"], "original")
        for animal in ("dog", "cat")
    }


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "out"


def animal_in(folder):
    return load_dataset(str(folder), split="train")[0]["premise"].split()[1]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_holds_one_build(folder):
    assert set(contents(folder)) - {".snli-augmented.lock"} == {"manifest.json", *Manifest.read(folder).checksums}


def test_a_rebuild_replaces_the_rows_that_load_dataset_gives(folder, builds):
    for animal in ("dog", "cat", "dog"):
        assert write_folder(folder, *builds[animal]) == Manifest.read(folder)
        assert animal_in(folder) == animal
        assert_holds_one_build(folder)


def test_a_build_opens_without_this_package(folder, builds, run_python):
    write_folder(folder, *builds["dog"])
    script = (
        "import sys, datasets; sys.modules['snli_augmented'] = None;"
        "print(datasets.load_dataset(sys.argv[1], 'original')['train'].features['label'].names)"
    )
    assert run_python("-c", script, folder).stdout.strip() == "['entailment', 'neutral', 'contradiction']"


@pytest.mark.parametrize("built", [False, True])
@pytest.mark.parametrize("name", ["notes.txt", ".git/HEAD", "data/mine.parquet", "README.md", "manifest.json"])
def test_a_folder_with_a_users_file_is_left_as_it_is(folder, builds, built, name):
    if built:
        write_folder(folder, *builds["dog"])
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text('{"mine": true}')
    before = contents(folder)
    with pytest.raises(InputError, match="not overwritten"):
        write_folder(folder, *builds["cat"])
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["pairs.jsonl", "pairs.jsonl/out"])
def test_a_file_is_no_output_folder(tmp_path, builds, name):
    with pytest.raises(InputError, match="must be a folder"):
        write_folder(tmp_path / name, *builds["dog"])


def test_the_working_directory_can_be_the_output(folder, builds, monkeypatch):
    folder.mkdir()
    monkeypatch.chdir(folder)
    for animal in builds:
        write_folder(Path(), *builds[animal])
    assert_holds_one_build(Path())


def test_a_full_disk_leaves_the_earlier_build_whole(folder, builds, monkeypatch):
    def fill_disk(self, path):
        path.write_bytes(b"PAR1")
        raise OSError("No space left on device")

    write_folder(folder, *builds["dog"])
    before = contents(folder)
    monkeypatch.setattr(Dataset, "to_parquet", fill_disk)
    with pytest.raises(OSError, match="No space"):
        write_folder(folder, *builds["cat"])
    assert contents(folder) == before


@pytest.mark.parametrize("stop_at", [".md", ".parquet", ".json"])
def test_a_build_stopped_while_it_moves_in_is_unfinished_and_can_be_redone(folder, builds, monkeypatch, stop_at):
    def move(self, target, replace=Path.replace):
        if self.suffix == stop_at:
            raise KeyboardInterrupt
        return replace(self, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", move)
        write_folder(folder, *builds["dog"])
    with pytest.raises(InputError, match="not a finished build"):
        Manifest.read(folder)
    write_folder(folder, *builds["cat"])
    assert animal_in(folder) == "cat"
    assert_holds_one_build(folder)


def test_a_build_that_lands_during_the_check_is_no_stranger(folder, builds, monkeypatch):
    folder.mkdir()
    listing = Path.iterdir

    def after_another_build(path):
        monkeypatch.setattr(Path, "iterdir", listing)
        write_folder(folder, *builds["dog"])
        return listing(path)

    monkeypatch.setattr(Path, "iterdir", after_another_build)
    check_output(folder)
    assert animal_in(folder) == "dog"


def test_builds_at_once_leave_one_whole_build(folder, builds):
    with ThreadPoolExecutor(4) as pool:
        written = list(pool.map(lambda animal: write_folder(folder, *builds[animal]), ["dog", "cat"] * 4))
    assert Manifest.read(folder) in written
    assert animal_in(folder) in builds
    assert_holds_one_build(folder)
