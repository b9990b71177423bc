"""The contradiction rules against CheckList's negation: speed, coverage and right labels.

    python benchmarks/negation.py --source SNLI --split validation --sheet negation.csv
    python benchmarks/negation.py --score negation.csv

Both sides use the same spaCy pipeline, and their times cover parsing. The sheet holds a random sample of each tool's
premises, shuffled. Which tool wrote each is in a key beside it, which whoever fills in the sheet should not open.
"""

import argparse
import csv
import json
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

from peers import serving
from timing import race, report

from snli_augmented.checking.scores import Share
from snli_augmented.checking.sheet import INSTRUCTIONS, write_sheet
from snli_augmented.corpus.label_names import label_id
from snli_augmented.corpus.source import load_corpus
from snli_augmented.labels import CONTRADICTION
from snli_augmented.language.parser import load_parser, parse
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Token
from snli_augmented.language.statement import read_statement
from snli_augmented.language.vocabulary import Vocabulary
from snli_augmented.premises.bystanders import Bystanders
from snli_augmented.premises.cases import as_draft, finish
from snli_augmented.premises.negation import deny_whole, negate
from snli_augmented.premises.quantifiers import change_quantifier
from snli_augmented.premises.rule import Context

Outcome = tuple[str, str | None]
"""The operator and its premise, or the reason why there is none."""


def contradict(text: str, tokens: list[Token], context: Context) -> Outcome:
    try:
        statement = read_statement(text, tokens)
    except Refusal as refusal:
        return f"refused: {refusal}", None
    for rule in (negate, change_quantifier, deny_whole):
        try:
            draft = as_draft(statement, rule(statement, context))
            return draft.operations[0].partition(":")[0], finish(draft.pieces, [])
        except Refusal as refusal:
            reason = f"refused: {refusal}"
    return reason, None


def contradict_all(context: Context, texts: list[str]) -> list[Outcome]:
    return [contradict(text, tokens, context) for text, tokens in zip(texts, parse(texts), strict=True)]


def compare(texts: list[str], rounds: int) -> dict[str, list[Outcome]]:
    """Print each tool's speed and coverage, and return its outcomes."""
    vocabulary = Vocabulary(texts)
    context = Context(vocabulary, Bystanders([], vocabulary), Random(0), insertion_chance=0)
    outcomes: dict[str, list[Outcome]] = {}
    with serving("checklist", "checklist_negation", load_parser().path) as checklist:
        tools = {"CheckList": checklist, "snli-augmented": partial(contradict_all, context)}

        def run(tool: str, texts: list[str]) -> None:
            outcomes[tool] = tools[tool](texts)

        report(race({tool: (partial(run, tool), texts) for tool in tools}, rounds), "hypotheses")
    for tool, results in outcomes.items():
        covered = sum(premise is not None for _, premise in results)
        print(f"\n{tool} covers {covered:,} of {len(texts):,} hypotheses, {covered / len(texts):.1%}")
        for name, count in Counter(name for name, _ in results).most_common():
            print(f"  {name:<34}{count:>8,}{count / len(texts):>8.1%}")
    return outcomes


def write_blind_sheet(sheet: Path, texts: list[str], outcomes: dict[str, list[Outcome]], count: int, seed: int) -> None:
    random, rows = Random(seed), []
    for tool, results in outcomes.items():
        made = [
            # CheckList's stray spaces would give it away.
            {"tool": tool, "premise": " ".join(premise.split()).replace(" .", "."), "hypothesis": text}
            for text, (_, premise) in zip(texts, results, strict=True)
            if premise is not None
        ]
        rows += random.sample(made, min(count, len(made)))
    random.shuffle(rows)
    rows = [row | {"id": f"r{number}"} for number, row in enumerate(rows)]
    write_sheet(sheet, rows)
    key_of(sheet).write_text(json.dumps({row["id"]: row["tool"] for row in rows}))
    print(f"\nWrote {len(rows):,} rows to {sheet}.", *INSTRUCTIONS, sep="\n")


def score_sheet(sheet: Path) -> None:
    tool_of = json.loads(key_of(sheet).read_text())
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for tool in sorted(set(tool_of.values())):
        own = [row for row in rows if tool_of[row["id"]] == tool]
        marks = {
            "right label": [label_id(row["label"]) == CONTRADICTION for row in own if row["label"]],
            "grammatical": [
                row["premise_grammatical"] == "yes"
                for row in own
                if row["premise_grammatical"] and row["hypothesis_grammatical"] == "yes"
            ],
        }
        for name, each in marks.items():
            if each:
                low, high = Share(sum(each), len(each)).interval
                print(f"{tool:<16}{name:<14}{sum(each):>5}/{len(each):<5}95% interval {low:.1%} to {high:.1%}")


def key_of(sheet: Path) -> Path:
    return sheet.with_suffix(".key.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", default="demo")
    parser.add_argument("--split", default="train")
    parser.add_argument("--sentences", type=int, help="the first so many distinct hypotheses (default: all)")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--sheet", type=Path, help="write a blind sample to this new .csv file")
    parser.add_argument("--rows", type=int, default=100, help="of each tool, in the sheet")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--score", type=Path, metavar="SHEET", help="only score a sheet that has answers")
    args = parser.parse_args()
    if any(path and path.suffix != ".csv" for path in (args.sheet, args.score)):
        parser.error("the sheet's name must end in .csv")

    if args.score:
        score_sheet(args.score)
        return
    texts = list(dict.fromkeys(load_corpus(args.source).splits[args.split]["hypothesis"][:]))[: args.sentences]
    outcomes = compare(texts, args.rounds)
    if args.sheet:
        write_blind_sheet(args.sheet, texts, outcomes, args.rows, args.seed)


if __name__ == "__main__":
    main()
