import re
from pathlib import Path

import pytest

import snli_augmented
from snli_augmented.cli import main
from snli_augmented.cli.try_ import REASONS
from snli_augmented.labels import LABELS


@pytest.fixture
def attempt(capsys, monkeypatch):
    monkeypatch.setattr("datasets.disable_progress_bars", lambda: None)

    def run(*args):
        assert main(["try", *map(str, args)]) == 0
        return capsys.readouterr().out

    return run


def test_each_label_gets_a_premise_with_its_edits_marked(attempt):
    output = attempt("A man is using a hammer.", "Some farmers are loading hay.")
    for label in LABELS:
        assert len(re.findall(rf"^{label} +.*\[.+\]", output, re.MULTILINE)) == 2
    assert "[No] farmers are loading hay." in output
    assert "negate refused: its subject has a quantifier" in output
    assert "insertion: " in output
    assert attempt("A man is using a hammer.", "Some farmers are loading hay.") == output


def test_a_refusal_is_explained(attempt):
    output = attempt("Is the boy jumping?", "word " * 5000)
    assert output.count("no premise: it is a question") == output.count("no premise: it is too long") == 3


def test_the_source_gives_the_unrelated_premises(attempt, tmp_path):
    source = tmp_path / "pairs.csv"
    source.write_text("premise,hypothesis,label\nA horse is eating an apple.,A horse is eating an apple outside.,n\n")
    assert "or a horse is eating an apple" in attempt("A woman is knitting.", "--source", source)


def test_control_characters_are_shown_as_escapes(attempt):
    output = attempt("A dog \x1b[2J barks at a café \u202e\x9b\r sign.")
    assert r"A dog \x1b[2J barks at a café \u202e\x9b\r sign." in output
    assert output.replace("\n", "").isprintable()


@pytest.mark.parametrize("text", ["", "  ", "A caf\udce9 is open."])
def test_what_is_no_text_is_refused(capsys, text):
    assert main(["try", text]) == 2
    assert "Expected a hypothesis" in capsys.readouterr().err


def test_every_explanation_is_of_a_reason_that_a_rule_gives():
    code = "".join(path.read_text(encoding="utf-8") for path in Path(snli_augmented.__file__).parent.rglob("*.py"))
    assert set(REASONS) <= set(re.findall(r'Refusal\("(\w+)"', code))
