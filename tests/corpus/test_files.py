import csv
import gzip
import io
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snli_augmented.corpus import limits
from snli_augmented.corpus.source import ReadOptions, load_corpus
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS

HEADER = ("premise", "hypothesis", "label")
ROWS = [
    ("A baker, tired, sits.", "A baker sits.", "entailment"),
    ('"Open" is on a sign; it says 欢迎 🙂.', "  the café  is busy ", "neutral"),
    ("NA", "null", "contradiction"),
    ("None", "N/A", "neutral"),
]


def delimited(rows=ROWS, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


def bare_tabs(rows=ROWS):
    return "".join("\t".join(row) + "\n" for row in [HEADER, *rows])


def json_lines(rows=ROWS):
    return "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n" for row in rows)


def read(folder, name, content, **options):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_corpus(folder / name, ReadOptions(**options))


def rows_of(corpus):
    return [(row["premise"], row["hypothesis"], LABELS[row["label"]]) for row in corpus.splits["train"]]


SAME_ROWS = {
    "plain.csv": delimited(lineterminator="\n"),
    "UPPER.CSV": delimited(),
    "old-mac.csv": delimited(lineterminator="\r"),
    "no-last-newline.csv": delimited().rstrip(),
    "all-quoted.csv": delimited(quoting=csv.QUOTE_ALL),
    "excel.csv": "\ufeffsep=;\r\n" + delimited(delimiter=";") + ";;\r\n;;\r\n",
    "title.csv": 'Our "pairs", with a label\n\n,,\n' + delimited(),
    "blank-lines.csv": delimited(lineterminator="\n\n \n"),
    "empty-columns.csv": delimited([(*row, "", "") for row in ROWS], (*HEADER, "", "")),
    "sick.csv": delimited(header=("SENTENCE_A", " sentence_B", "Entailment_Judgment")),
    "reordered.csv": delimited([row[::-1] for row in ROWS], ("Gold Label", "Sentence2", "Sentence1")),
    "packed.csv.gz": gzip.compress(delimited().encode(), mtime=0),
    "quoted.tsv": delimited(delimiter="\t"),
    "all-quoted.tsv": delimited(delimiter="\t", quoting=csv.QUOTE_ALL),
    "bare.txt": bare_tabs(),
    "plain.jsonl": json_lines(),
    "windows.jsonl": "\ufeff" + json_lines().replace("\n", "\r\n\r\n"),
    "packed.jsonl.gz": gzip.compress(json_lines().encode(), mtime=0),
    "array.json": json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=2),
    "plain.parquet": pd.DataFrame(ROWS, columns=HEADER).to_parquet(),
    "categories.parquet": pd.DataFrame(ROWS, columns=HEADER).astype("category").to_parquet(),
}


@pytest.mark.parametrize("name", SAME_ROWS)
def test_every_format_gives_the_same_rows(tmp_path, name):
    corpus = read(tmp_path, name, SAME_ROWS[name])
    assert rows_of(corpus) == ROWS
    assert corpus.splits.column_names == {"train": list(HEADER)}
    assert (corpus.name, corpus.dropped) == (name, {"train": {}})
    assert corpus.fingerprint == read(tmp_path, "reference.jsonl", json_lines()).fingerprint


UNPACKED = pd.DataFrame(ROWS, columns=HEADER).to_parquet(compression=None)
REFUSED = [
    ("a.csv", "", "is empty"),
    ("a.csv", delimited([]), "no row with"),
    ("a.csv", "text,claim,label\na,b,neutral\n", "'text', 'claim'.*--premise-column.*premise_column="),
    ("a.csv", "premise,hypothesis,label,gold_label\na,b,e,n\n", "could each be the label.*--label-column"),
    ("a.csv", "premise,hypothesis,label,label\na,b,e,n\n", "more than one column"),
    ("a.csv", delimited() + "A cook, smiling,A cook smiles,e\n", "data row 5: expected 3 cells.*found 4"),
    ("a.csv", delimited() + '"Stop" says a sign,A sign,e\n', "line 6: a cell opens with a quotation mark"),
    ("a.csv", 'label,premise,hypothesis\ne,Rain falls,"It rains\nn,Snow falls,It is May\n', "line 2: a cell opens"),
    ("a.csv", "premise,hypothesis,label\nA café,A shop,e\n".encode("cp1252"), "line 2: not UTF-8"),
    ("a.tsv", bare_tabs().encode("utf-16"), "line 1: not UTF-8"),
    ("a.tsv", bare_tabs() + "A cook\tneutral\n", "data row 5: expected 3 cells.*found 2"),
    ("a.csv", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ("a.jsonl", json_lines() + '{"premise": "A cook\n', "line 5: not valid JSON"),
    ("a.jsonl", json_lines() + "[1]\n", "data row 5: expected a JSON object"),
    ("a.jsonl", json_lines([("\ud83d", "A cook", "e")]), "surrogate"),
    ("a.jsonl", json_lines([(["A", "cook"], "A cook", "e")]), "expected text in 'premise'"),
    ("a.jsonl", json_lines([("A cook", "A cook", ["e", "n"])]), "one label per row"),
    ("a.jsonl.gz", gzip.compress(json_lines().encode())[:-20], "cannot be read"),
    ("a.parquet", "not Parquet", "cannot be read"),
    ("a.parquet", UNPACKED.replace(b"baker", b"b\xffker"), "cannot be read.*UTF"),
    ("a.parquet", UNPACKED.replace(b"premise", b"pr\xffmise"), "cannot be read.*utf"),
    ("a.zip", "not a zip", "cannot be read"),
    ("a.xlsx", "PK", "CSV UTF-8"),
]


@pytest.mark.parametrize(("name", "content", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_a_refusal_names_the_file_and_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(tmp_path, name, content)
    assert name in str(error.value)


@pytest.mark.parametrize(
    "premises", [['"Open"', "A door."], ['"Open the door', 'she says."'], ['A 12" pizza.', '"Hot, fresh"']]
)
def test_bare_quotation_marks_between_tabs_are_text(tmp_path, premises):
    rows = [(premise, "A shop.", "neutral") for premise in premises]
    assert rows_of(read(tmp_path, "a.tsv", bare_tabs(rows))) == rows


def test_a_space_after_every_comma_of_the_header_is_part_of_the_delimiter(tmp_path):
    text = 'premise, hypothesis, label\n"A cook, smiling.", "A cook, happy.", neutral\nA cook., A person., e\n'
    assert rows_of(read(tmp_path, "a.csv", text)) == [
        ("A cook, smiling.", "A cook, happy.", "neutral"),
        ("A cook.", "A person.", "entailment"),
    ]


def test_json_text_that_looks_like_a_date_stays_text(tmp_path):
    rows = [("1999-12-31", "2000-01-01 10:00:00", "neutral")]
    assert rows_of(read(tmp_path, "a.jsonl", json_lines(rows))) == rows


@pytest.mark.parametrize(
    ("value", "kept"), [(2**63 + 1, str(2**63 + 1)), ({"day": ["1999-12-31"]}, {"day": ["1999-12-31"]}), (0.5, 0.5)]
)
def test_an_extra_json_column_is_not_rounded_or_made_a_date(tmp_path, value, kept):
    row = dict(zip(HEADER, ROWS[0], strict=True), extra=value)
    assert read(tmp_path, "a.jsonl", json.dumps(row)).splits["train"][0]["extra"] == kept


def test_rows_without_a_label_or_text_are_counted(tmp_path):
    rows = [("A cook.", "A person.", label) for label in ("-", -1, "", None)]
    rows += [("A cook.", text, "neutral") for text in ("", " \t\xa0", None, float("nan"))]
    corpus = read(tmp_path, "a.jsonl", json_lines(rows + ROWS))
    assert rows_of(corpus) == ROWS
    assert corpus.dropped == {"train": {"unlabelled": 4, "no_text": 4}}


def test_options_name_the_columns_and_the_others_survive(tmp_path):
    text = "Title\nid,Text,Claim,Verdict,label\n007,A cook.,A person.,e,kitchen\n"
    corpus = read(tmp_path, "a.csv", text, premise_column="text", hypothesis_column="Claim", label_column="verdict")
    assert list(corpus.splits["train"][0].items()) == [
        ("premise", "A cook."),
        ("hypothesis", "A person."),
        ("label", 0),
        ("id", "007"),
        ("source_label", "kitchen"),
    ]


def test_a_changed_file_is_read_again(tmp_path):
    before = read(tmp_path, "a.csv", delimited())
    after = read(tmp_path, "a.csv", delimited().replace("baker", "diver"))
    assert after.splits["train"][0]["hypothesis"] == "A diver sits."
    assert after.fingerprint != before.fingerprint


def test_a_hypothesis_of_5000_words_is_kept(tmp_path):
    rows = [("A list.", "watermelon " * 5000, "neutral")]
    assert rows_of(read(tmp_path, "a.csv", delimited(rows))) == rows


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_SENTENCE_CHARACTERS", 25, "data row 2: the premise has 34 characters"),
        ("MAX_SPLIT_ROWS", 3, "has 4 rows, over the limit of 3"),
        ("MAX_TEXT_FILE_BYTES", 300, "over the limit of .* GiB"),
    ],
)
def test_limits_apply_after_unpacking(tmp_path, monkeypatch, limit, value, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=message):
        read(tmp_path, "a.csv.gz", gzip.compress((delimited() + "\n" * 1000).encode()))


def row_lists(alphabet):
    sentences = st.text(alphabet, min_size=1, max_size=12).filter(str.strip)
    return st.lists(st.tuples(sentences, sentences, st.sampled_from(LABELS)), min_size=1, max_size=5)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(rows=row_lists("ab é🙂\"',;|\r\n\\#0"))
def test_any_text_comes_back_as_written(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("rows")
    contents = {f"{index}.csv": delimited(rows, delimiter=delimiter) for index, delimiter in enumerate(",;\t")}
    corpora = [read(folder, name, content) for name, content in (contents | {"a.jsonl": json_lines(rows)}).items()]
    assert [rows_of(corpus) for corpus in corpora] == [rows] * 4
    assert len({corpus.fingerprint for corpus in corpora}) == 1


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(name=st.sampled_from(sorted(SAME_ROWS)), at=st.integers(0, 200), damage=st.binary(max_size=3))
def test_a_damaged_file_is_read_or_refused_without_a_crash(tmp_path_factory, name, at, damage):
    content = SAME_ROWS[name] if isinstance(SAME_ROWS[name], bytes) else SAME_ROWS[name].encode()
    try:
        corpus = read(tmp_path_factory.mktemp("damaged"), name, content[:at] + damage + content[at + 1 :])
    except InputError as error:
        assert name in str(error)
    else:
        assert 0 < len(corpus.splits["train"]) <= len(ROWS)
