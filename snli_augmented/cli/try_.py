"""Show the premise that the rules write for each label of a hypothesis, or why they refuse."""

import argparse
from typing import TYPE_CHECKING

from snli_augmented.building.configs import choose_settings
from snli_augmented.cli.reading import add_read_options, read_options
from snli_augmented.cli.terminal import printable
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS
from snli_augmented.language.differences import marked_spans

if TYPE_CHECKING:
    from snli_augmented.building.trial import Attempt

REASONS = {
    "already_written": "every premise that it gives was already written",
    "alternatives": "it offers alternatives, and denying one leaves the other",
    "double_negation": "it has more than one negation",
    "hedged": "it is hedged or conditional, so its negation could be true as well",
    "needs_its_negation": "it would not be grammatical without its negation",
    "negated": "it is negated, so an opposite word would not contradict it",
    "no_antonym": "no word has a safe opposite in the source's vocabulary",
    "no_place_to_insert": "there is no place where a new word keeps the label",
    "no_quantifier": "it has no quantifier to change",
    "no_subject": "no subject was found",
    "no_unrelated_premise": "the source has no premise that is surely unrelated; try a larger --source",
    "no_verb": "it has no verb",
    "no_word_to_swap": "no word has a safe swap in the source's vocabulary",
    "no_words": "it has no words",
    "not_asserted": "it leaves room for the opposite to be true as well",
    "partial_subject": "it speaks only of some, so the opposite could hold of others",
    "quantified_subject": "its subject has a quantifier, which a plain negation would not contradict",
    "question": "it is a question",
    "several_sentences": "it is more than one sentence",
    "tangled_scope": "it is unclear how far a negation would reach",
    "too_long": "it is too long",
    "unclear_parse": "its grammar could not be made out",
    "unknown_verb": "its verb cannot be inflected",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("hypotheses", metavar="HYPOTHESIS", nargs="+", help="a sentence, in quotation marks")
    parser.add_argument(
        "--source",
        metavar="SRC",
        default="demo",
        help="the corpus that gives the vocabulary and the unrelated premises (default: demo)",
    )
    parser.add_argument("--seed", metavar="S", type=int, help="another seed gives other premises (default: 0)")
    parser.add_argument("--masked-lm", metavar="MODEL", help="as for build")
    parser.add_argument("--parser", metavar="PIPELINE", help="as for build")
    add_read_options(parser)


def run(args: argparse.Namespace) -> None:
    """Apply the rules, and print each premise with its edits in brackets."""
    for text in args.hypotheses:
        if not text.strip() or text.encode(errors="replace").decode() != text:
            raise InputError(f'Expected a hypothesis in UTF-8, such as "A man is using a hammer."; got {text!r}.')

    from datasets import disable_progress_bars

    from snli_augmented.building.trial import try_rules
    from snli_augmented.corpus.source import load_corpus

    disable_progress_bars()
    settings = choose_settings(None, recipe="thesis", seed=args.seed, masked_lm=args.masked_lm, parser=args.parser)
    splits = load_corpus(args.source, read_options(args)).splits
    for attempt in try_rules(args.hypotheses, splits.get("train") or next(iter(splits.values())), settings):
        if attempt.label == 0:
            print(f"\n{'hypothesis':<15}{printable(attempt.hypothesis)}")
        first, *notes = map(printable, _lines(attempt))
        print(f"{LABELS[attempt.label]:<15}{first}", *notes, sep="\n" + " " * 17)


def _lines(attempt: "Attempt") -> list[str]:
    refusals = [
        f"{rule} refused: {_explain(reason)}"
        for rule, _, reason in (each.partition(": ") for each in dict.fromkeys(attempt.rule_refusals))
    ]
    if attempt.premise is None:
        return ["no premise", *refusals] if refusals else [f"no premise: {_explain(attempt.refusal or '')}"]
    spans = marked_spans(attempt.hypothesis, attempt.premise)
    marked = "".join(f"[{text}]" if changed else text for text, changed in spans)
    return [marked, f"by {'; '.join(attempt.operations)}", *refusals]


def _explain(reason: str) -> str:
    return f"{REASONS[reason]} ({reason})" if reason in REASONS else reason
