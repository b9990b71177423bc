"""The judge and the encoder against sentence-transformers: same models, same text.

pip install sentence-transformers
python benchmarks/judge_and_encoder.py --source SNLI --split validation

The int8 rows are the path of an x86 CPU without bfloat16. To hold every contender to AVX2, set
ONEDNN_MAX_CPU_ISA=AVX2, ATEN_CPU_CAPABILITY=avx2 and MKL_ENABLE_INSTRUCTIONS=AVX2.
"""

import argparse
import copy
import tempfile
from functools import partial

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from timing import load_model, race, report
from transformers import AutoModel, AutoModelForSequenceClassification

from snli_augmented.building.settings import Settings
from snli_augmented.corpus.source import load_corpus
from snli_augmented.models.encoder import Encoder
from snli_augmented.models.inference import best_device, best_dtype, inference_dtype
from snli_augmented.models.judge import Judge
from snli_augmented.models.linear import has_x86_kernels


def label_agreement(exact: np.ndarray, fast: np.ndarray) -> str:
    same = (exact.argmax(axis=1) == fast.argmax(axis=1))[fast.max(axis=1) >= 0.75]
    return f"{same.sum():,} of {len(same):,} kept labels are as in float32"


def vector_agreement(exact: np.ndarray, fast: np.ndarray) -> str:
    cosines = (exact * fast).sum(axis=1)
    nearest = (np.argsort(-vectors @ vectors.T)[:, 1:11] for vectors in (exact, fast))
    shared = np.mean([np.isin(found, wanted).mean() for wanted, found in zip(*nearest, strict=True)])
    return f"cosine to float32 {cosines.mean():.4f} (least {cosines.min():.4f}); {shared:.1%} of its ten nearest found"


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
    device = best_device()
    int8 = [torch.int8] if device.type == "cpu" and has_x86_kernels() else []
    dtypes = {str(dtype).removeprefix("torch."): dtype for dtype in (torch.float32, best_dtype(device), *int8)}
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
                if dtype.is_floating_point:
                    peer = getattr(peer_class(folder, model_kwargs={"dtype": dtype}), peer_method)
                    contenders[f"sentence-transformers, {precision}"] = partial(peer, show_progress_bar=False), items
                ours[precision] = getattr(our_class(copy.deepcopy(model), tokenizer, dtype=dtype), our_method)
                contenders[f"snli-augmented, {precision}"] = ours[precision], items
            print(f"\n{name}: {len(items):,} {unit}")
            report(race(contenders, args.rounds), unit)

        print(f"The default here: {str(inference_dtype(name, device)).removeprefix('torch.')}")
        agreement = label_agreement if our_class is Judge else vector_agreement
        exact = ours.pop("float32")(items)
        for precision, run in ours.items():
            print(f"{precision}: {agreement(exact, run(items))}")


if __name__ == "__main__":
    main()
