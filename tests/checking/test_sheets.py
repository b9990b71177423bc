import csv
import re
from collections import Counter
from random import Random

import pytest
from datasets import Dataset
from openpyxl import load_workbook

from snli_augmented.building.assembly import FEATURES, assemble
from snli_augmented.building.folder import write_folder
from snli_augmented.building.manifest import describe
from snli_augmented.building.results import NewRows
from snli_augmented.building.settings import Settings
from snli_augmented.checking.sample import new_rows
from snli_augmented.checking.sheet import COLUMNS
from snli_augmented.cli import main
from snli_augmented.corpus.source import load_corpus
from snli_augmented.labels import CASES, LABELS

CONVERTIBLE = ["=1+1", "+31 6", "-a dash", "@home", "\t=A1", "007", "1/2", "March 3", "TRUE", "#N/A"]
TEXTS = [*CONVERTIBLE, 'He says "hi"; she waves, twice.\nThen naps.', "欢迎 café 🙂", "A bell \x07\x1b[2J rings."]


def write_build(folder, seed=0):
    """A build whose six cases each have a row for every one of `TEXTS`."""
    rows = [
        {
            "premise": text,
            "hypothesis": f"Scene {number} of {Random(case).randrange(1000)} is shown.",
            "label": label,
            "case": case,
            "operations": ["negation"] if label == 2 else ["insertion: red", "insertion: old"],
            "source_row": number,
        }
        for (_, label), case in CASES.items()
        for number, text in enumerate(TEXTS)
    ]
    corpus, new = load_corpus("demo"), NewRows(Dataset.from_list(rows, features=FEATURES), {}, {})
    splits = assemble(corpus.splits, new.rows, seed)
    write_folder(folder, splits, describe(splits, corpus, new, Settings(), None))
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_build(tmp_path_factory.mktemp("checking") / "build")


@pytest.fixture
def run(capsys):
    def command(*args, status=0):
        capsys.readouterr()
        assert main(list(map(str, args))) == status
        return "".join(capsys.readouterr())

    return command


@pytest.fixture
def answered(folder, tmp_path, run):
    """Ten rows of each case with the build's own labels, less one wrong, one unclear and one skipped."""
    run("sample", folder, "--output", tmp_path / "blank.csv", "--per-case", 10)
    rows, key = read_csv(tmp_path / "blank.csv"), truth(folder)
    for row in rows[1:]:
        row[3:] = LABELS[key[row[0]]["label"]], "yes", "yes"
    changed = [row for row in rows[1:] if key[row[0]]["case"] == "neutral_to_contradiction"]
    for row, answers in zip(changed, (("neutral", "no", "yes"), ("?", "no", "no"), ("", "", "")), strict=False):
        row[3:] = answers
    return rows


def truth(folder):
    return {row["id"]: row for row in new_rows(folder).to_pylist()}


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def test_a_sample_of_the_demo_is_blind_shuffled_and_seeded(demo_build, tmp_path, run):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        run("sample", demo_build.folder, "--output", tmp_path / f"{name}.csv", "--per-case", 10, "--seed", seed)
    first, same, other = (read_csv(tmp_path / f"{name}.csv") for name in "abc")
    assert first == same != other
    assert tuple(first[0]) == COLUMNS
    key = truth(demo_build.folder)
    cases = [key[row[0]]["case"] for row in first[1:]]
    assert Counter(cases) == dict.fromkeys(CASES.values(), 10)
    assert len(set(cases[:10])) > 2
    assert all(re.fullmatch("r[0-9a-f]{14}", row[0]) and row[3:] == ["", "", ""] for row in first[1:])


def test_text_stays_text(folder, tmp_path, run):
    assert f"only {len(TEXTS)} rows" in run("sample", folder, "--output", tmp_path / "sheet.xlsx")
    cells = load_workbook(tmp_path / "sheet.xlsx")["sample"]["B"][1:]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert {cell.value for cell in cells} == {*TEXTS[:-1], "A bell   [2J rings."}

    run("sample", folder, "--output", tmp_path / "sheet.csv")
    guarded = {row[1][1:] for row in read_csv(tmp_path / "sheet.csv") if row[1].startswith("'")}
    assert guarded == set(CONVERTIBLE)


def test_sample_refuses_bad_input_and_never_overwrites(folder, tmp_path, run):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("a day's work")
    assert "not overwritten" in run("sample", folder, "--output", sheet, status=2)
    assert ".xlsx or .csv" in run("sample", folder, "--output", tmp_path / "sheet.ods", status=2)
    assert "1 or more" in run("sample", folder, "--output", tmp_path / "a.csv", "--per-case", 0, status=2)
    assert "not a finished build" in run("sample", tmp_path, "--output", tmp_path / "a.csv", status=2)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a day's work"]


def test_scores_by_case_and_operator(folder, answered, tmp_path, run):
    output = run("score", folder, save_csv(tmp_path / "done.csv", answered))
    lines = {" ".join(line.split()) for line in output.splitlines()}
    assert output.startswith("59 of 60 rows have a label.")
    assert "neutral_to_contradiction 7/9 77.8% [45.3%, 93.7%] 7/8 87.5% [52.9%, 97.8%]" in lines
    assert "insertion 40/40 100.0% [91.2%, 100.0%] 40/40 100.0% [91.2%, 100.0%]" in lines
    assert any(line.startswith("negation 17/19 ") for line in lines)
    assert any(line.startswith("all 57/59 ") for line in lines)
    assert "Rows that disagree: 2" in lines
    assert "built as contradiction, answered neutral" in output


def test_control_characters_of_disagreeing_rows_are_escaped(folder, tmp_path, run):
    run("sample", folder, "--output", tmp_path / "blank.csv")
    header, *rows = read_csv(tmp_path / "blank.csv")
    output = run("score", folder, save_csv(tmp_path / "done.csv", [header, *([*r[:3], "?", "", ""] for r in rows)]))
    assert r"A bell \x07\x1b[2J rings." in output
    assert output.replace("\n", "").isprintable()


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_sheet_as_people_save_it_scores_the_same(folder, answered, tmp_path, run, delimiter):
    expected = run("score", folder, save_csv(tmp_path / "clean.csv", answered))
    header, *rows = answered
    Random(delimiter).shuffle(rows)
    rows = [
        [row[0].upper(), *row[1:3], f" {row[3][:1].upper()}", row[4][:1], f"{row[5].title()}.", "note"] for row in rows
    ]
    header = [name.replace("_", " ").title() for name in (*header, "remarks")]
    untidy = [["My answers"], [], header, *rows[:5], [""] * 7, *rows[5:], []]
    assert run("score", folder, save_csv(tmp_path / "done.csv", untidy, "utf-8-sig", delimiter=delimiter)) == expected


def test_a_workbook_scores_the_same(folder, answered, tmp_path, run):
    path = tmp_path / "sheet.xlsx"
    run("sample", folder, "--output", path, "--per-case", 10)
    assert "no answers yet" in run("score", folder, path, status=2)
    workbook = load_workbook(path)
    for cells, row in zip(workbook["sample"][2:61], answered[1:], strict=True):
        cells[3].value, cells[4].value, cells[5].value = row[3], row[4], {"yes": True, "no": 0}.get(row[5])
    workbook["sample"].insert_rows(1, 2)
    workbook.active = 1
    workbook.save(path)
    assert run("score", folder, path) == run("score", folder, save_csv(tmp_path / "done.csv", answered))
    path.write_bytes(path.read_bytes()[:100])
    assert "cannot be read" in run("score", folder, path, status=2)


def test_a_sheet_of_another_build_is_refused(answered, tmp_path, run):
    other = write_build(tmp_path / "other", seed=1)
    assert "that it was drawn from" in run("score", other, save_csv(tmp_path / "done.csv", answered), status=2)


@pytest.mark.parametrize(
    ("row", "column", "value", "message"),
    [
        (1, 3, "maybe", "found 'maybe'"),
        (1, 3, "2", "found '2'"),
        (1, 4, "so-so", "expected yes or no"),
        (1, 0, "", "no such id"),
        (1, 2, "Another sentence.", "sentences differ"),
        (0, 0, "key", "expected the header"),
        (0, 3, "verdict", "expected the header"),
    ],
)
def test_a_cell_that_cannot_be_trusted_is_named(folder, answered, tmp_path, run, row, column, value, message):
    answered[row][column] = value
    assert message in run("score", folder, save_csv(tmp_path / "done.csv", answered), status=2)


def test_a_row_is_never_counted_twice(folder, answered, tmp_path, run):
    assert "occurs twice" in run("score", folder, save_csv(tmp_path / "done.csv", [*answered, answered[1]]), status=2)
