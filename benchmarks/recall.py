"""How many of a hypothesis's true nearest premises the search finds, on the encoder's real embeddings.

python benchmarks/recall.py --source SNLI
"""

import argparse

import numpy as np

from snli_augmented.building.settings import Settings
from snli_augmented.corpus.source import load_corpus
from snli_augmented.models.encoder import Encoder
from snli_augmented.planning.neighbours import NeighbourIndex


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", default="demo")
    parser.add_argument("--queries", type=int, default=1000, help="hypotheses of the validation split")
    parser.add_argument("--neighbours", type=int, default=48)
    args = parser.parse_args()

    splits, encoder = load_corpus(args.source).splits, Encoder.load(Settings.encoder)
    premises = encoder.embed(splits["train"].unique("premise"))
    hypotheses = splits["validation"].unique("hypothesis")
    queries = encoder.embed(hypotheses[:: max(1, len(hypotheses) // args.queries)][: args.queries])
    found = NeighbourIndex(premises, 0).search(queries, args.neighbours)
    exact = (np.argsort(premises @ -query)[: args.neighbours] for query in queries)
    recall = np.mean([np.isin(best, row).mean() for best, row in zip(exact, found, strict=True)])
    print(f"{len(premises):,} premises, {len(queries):,} hypotheses: {recall:.1%} of the nearest {args.neighbours}")


if __name__ == "__main__":
    main()
