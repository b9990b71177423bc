"""The probes and the setups of an audit, each with its name in the report."""

FAMILIES = {"fasttext": "fastText", "tfidf": "TF-IDF", "overlap": "Logistic"}
VIEWS = {
    "hypothesis": "Hypothesis only",
    "premise": "Premise only",
    "both": "Both sentences",
    "overlap": "Length and overlap",
}
PROBES = (
    *((family, view) for view in ("hypothesis", "premise", "both") for family in ("fasttext", "tfidf")),
    ("overlap", "overlap"),
)

# What a probe is trained on, and what it is scored on.
SETUPS = {
    "original": ("original", "{split}"),
    "augmented": ("augmented", "{split}"),
    "held_out_original": ("augmented", "held-out original"),
    "held_out_generated": ("augmented", "held-out generated"),
    "generated_alone": ("generated", "held-out generated"),
    "generated_by_premise": ("generated", "held-out premises"),
}
ON_GENERATED = ("held_out_generated", "generated_alone", "generated_by_premise")

SPLITS = ("test", "validation")
SEEDS = 3


def setup_name(setup: str, split: str, arrow: str = "\u2192") -> str:
    """Return a setup's name, as in `augmented -> test`."""
    return f" {arrow} ".join(SETUPS[setup]).format(split=split)
