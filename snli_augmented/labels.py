"""The three labels, in the order of `stanfordnlp/snli`, and the six cases that lead from one to another."""

from itertools import permutations

LABELS = ("entailment", "neutral", "contradiction")
ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)

ORIGINAL = "original"
CASES = {(source, target): f"{LABELS[source]}_to_{LABELS[target]}" for source, target in permutations(range(3), 2)}
