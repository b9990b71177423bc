import re
import runpy
import shlex
from pathlib import Path

import pytest
from datasets import load_dataset

from snli_augmented.cli import make_parser

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "dataset_card.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAM = re.compile(r"(?:^snli-augmented|-m snli_augmented|(train/\w+\.py))( .*|$)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_parse(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()
    for line in "".join(blocks(page, "bash")).replace("\\\n", " ").splitlines():
        if found := PROGRAM.search(line):
            parser = runpy.run_path(ROOT / found[1])["make_parser"]() if found[1] else make_parser()
            assert parser.parse_args(shlex.split(found[2].partition(" > ")[0], comments=True))


# The Hub examples need a server, and are run by the tests of `push`.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python") and page.stem != "publishing"], ids=lambda page: page.name
)
def test_python_examples_run_on_the_demo(page, demo_build, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("builder").symlink_to(ROOT / "builder")
    Path("pairs.csv").write_text("text,claim,label\nA terrier barks.,A dog barks.,entailment\n")
    smaller = {
        '"aug_50k"': '"demo"',
        '"snli_1.0.zip"': '"demo"',
        '"stanfordnlp/snli"': repr(str(demo_build.folder)),
        '"my-build"': repr(str(demo_build.folder)),
        "1_000": "2",
    }
    for code in blocks(page, "python"):
        for large, small in smaller.items():
            code = code.replace(large, small)
        names = {"dataset": load_dataset(str(demo_build.folder))}
        exec(code, names)
        assert "train" in names["dataset"]
