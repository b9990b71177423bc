import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from snli_augmented.cache import cache_folder
from snli_augmented.labels import LABELS

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


def pytest_configure(config):
    """Point the caches at a temporary folder. datasets reads its variable on import, so a fixture would be too late."""
    folder = tempfile.TemporaryDirectory(prefix="snli-augmented-tests-")
    patch = pytest.MonkeyPatch()
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(patch.undo)
    Path(folder.name, "parser").symlink_to(cache_folder("parser"))  # A download, kept between runs like the models.
    patch.setenv("SNLI_AUGMENTED_CACHE", folder.name)
    patch.setenv("HF_DATASETS_CACHE", str(Path(folder.name, "datasets")))
    patch.delenv("SNLI_AUGMENTED_SOURCE", raising=False)


@pytest.fixture(scope="session")
def run_python(pytestconfig):
    """Run a new interpreter in the repository's root, with extra environment variables as keywords."""

    def run(*args, status=0, **variables):
        result = subprocess.run(
            [sys.executable, *map(str, args)],
            cwd=pytestconfig.rootpath,
            env=os.environ | {name: str(value) for name, value in variables.items()},
            capture_output=True,
            text=True,
        )
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def demo_build(tmp_path_factory, run_python):
    """The demo, built once with real models: its `folder`, and the command's `stdout`. Do not change the folder."""
    folder = tmp_path_factory.mktemp("build") / "demo"
    result = run_python("-m", "snli_augmented", "build", "--config", "demo", "--output", folder)
    return SimpleNamespace(folder=folder, stdout=result.stdout)


@pytest.fixture
def write_pairs(tmp_path):
    """Write three pairs about `animal`, one for each label, as a JSON Lines file under `tmp_path`."""

    def write(name="pairs.jsonl", animal="dog", **extra_columns):
        hypotheses = (f"A {animal} is outside.", f"A {animal} is going home.", f"A {animal} is asleep.")
        rows = (
            {"premise": f"A {animal} runs across a field.", "hypothesis": hypothesis, "label": label} | extra_columns
            for hypothesis, label in zip(hypotheses, LABELS, strict=True)
        )
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return write
