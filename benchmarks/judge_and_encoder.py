"""The judge and the encoder against sentence-transformers: same models, same text.

pip install sentence-transformers
python benchmarks/judge_and_encoder.py --source SNLI --split validation
"""

import argparse
import copy
import tempfile
from functools import partial

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from timing import load_model, race, report
from transformers import AutoModel, AutoModelForSequenceClassification

from snli_augmented.building.settings import Settings
from snli_augmented.corpus.source import load_corpus
from snli_augmented.models.encoder import Encoder
from snli_augmented.models.inference import best_device, best_dtype
from snli_augmented.models.judge import Judge


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", default="demo")
    parser.add_argument("--split", default="train")
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--judge", default=Settings.judge)
    parser.add_argument("--encoder", default=Settings.encoder)
    parser.add_argument("--random-weights", action="store_true", help="read only the models' configs and tokenizers")
    args = parser.parse_args()

    split = load_corpus(args.source).splits[args.split]
    pairs = list(zip(split["premise"][: args.rows], split["hypothesis"][: args.rows], strict=True))
    premises = list(dict.fromkeys(split["premise"][:]))[: args.rows]
    dtypes = {str(dtype).removeprefix("torch."): dtype for dtype in (torch.float32, best_dtype(best_device()))}
    stages = [
        (args.encoder, AutoModel, Encoder, "embed", SentenceTransformer, "encode", premises, "premises"),
        (
            args.judge,
            AutoModelForSequenceClassification,
            Judge,
            "probabilities",
            CrossEncoder,
            "predict",
            pairs,
            "pairs",
        ),
    ]
    for name, model_class, our_class, our_method, peer_class, peer_method, items, unit in stages:
        model, tokenizer = load_model(name, model_class, args.random_weights)
        ours, contenders = {}, {}
        with tempfile.TemporaryDirectory() as folder:
            model.save_pretrained(folder)
            tokenizer.save_pretrained(folder)
            for precision, dtype in dtypes.items():
                peer = getattr(peer_class(folder, model_kwargs={"dtype": dtype}), peer_method)
                contenders[f"sentence-transformers, {precision}"] = partial(peer, show_progress_bar=False), items
                ours[dtype] = getattr(our_class(copy.deepcopy(model), tokenizer, dtype=dtype), our_method)
                contenders[f"snli-augmented, {precision}"] = ours[dtype], items
            print(f"\n{name}: {len(items):,} {unit}")
            report(race(contenders, args.rounds), unit)

    exact, fast = (ours[dtype](pairs) for dtype in (torch.float32, best_dtype(best_device())))
    if (kept := fast.max(axis=1) >= 0.75).any():
        print(f"Kept labels as in float32: {(exact.argmax(axis=1) == fast.argmax(axis=1))[kept].mean():.1%}")


if __name__ == "__main__":
    main()
