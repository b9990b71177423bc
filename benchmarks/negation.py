"""How many hypotheses the contradiction rules cover, and how fast.

python benchmarks/negation.py --source SNLI --split validation
"""

import argparse
import time
from collections import Counter
from random import Random

from snli_augmented.corpus.source import load_corpus
from snli_augmented.language.parser import load_parser, parse
from snli_augmented.language.refusal import Refusal
from snli_augmented.language.sentence import Token
from snli_augmented.language.statement import read_statement
from snli_augmented.language.vocabulary import Vocabulary
from snli_augmented.premises.bystanders import Bystanders
from snli_augmented.premises.negation import deny_whole, negate
from snli_augmented.premises.quantifiers import change_quantifier
from snli_augmented.premises.rule import Context


def outcome(text: str, tokens: list[Token], context: Context) -> str:
    for rule in (negate, change_quantifier, deny_whole):
        try:
            return rule(read_statement(text, tokens), context).operations[0].partition(":")[0]
        except Refusal as refusal:
            reason = f"refused: {refusal}"
    return reason


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", default="demo")
    parser.add_argument("--split", default="train")
    args = parser.parse_args()

    texts = load_corpus(args.source).splits[args.split]["hypothesis"][:]
    vocabulary = Vocabulary(texts)
    context = Context(vocabulary, Bystanders([], vocabulary), Random(0), insertion_chance=0)
    load_parser()
    start = time.perf_counter()
    outcomes = Counter(outcome(text, tokens, context) for text, tokens in zip(texts, parse(texts), strict=True))
    print(f"{len(texts):,} hypotheses, {len(texts) / (time.perf_counter() - start):,.0f}/s on one core with parsing")
    for name, count in outcomes.most_common():
        print(f"{name:<32}{count:>8,}{count / len(texts):>8.1%}")


if __name__ == "__main__":
    main()
