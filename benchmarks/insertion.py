"""Masked-LM insertion against transformers' batched fill-mask pipeline: same model, same sentences, same masks.

    python benchmarks/insertion.py --source SNLI --split validation

The gaps are placed by the rules, which need spaCy. `--clozes FILE` stores them, or reads them if the file exists, so
that the timing itself can run where only torch and transformers are installed.

The int8 row is the path of an x86 CPU without bfloat16. To hold every contender to AVX2, set
ONEDNN_MAX_CPU_ISA=AVX2, ATEN_CPU_CAPABILITY=avx2 and MKL_ENABLE_INSTRUCTIONS=AVX2.
"""

import argparse
import copy
import json
from functools import partial
from pathlib import Path
from random import Random

import torch
from timing import add_model_options, load_model, race, report
from transformers import AutoModelForMaskedLM, pipeline

from snli_augmented.language.modifiers import WORD_LISTS
from snli_augmented.models.inference import best_device, best_dtype, inference_dtype
from snli_augmented.models.linear import has_x86_kernels
from snli_augmented.models.masked_lm import Cloze, MaskedLM


def make_clozes(source: str, split: str, count: int) -> list[Cloze]:
    from snli_augmented.corpus.source import load_corpus
    from snli_augmented.language.edits import apply
    from snli_augmented.language.parser import parse
    from snli_augmented.language.refusal import Refusal
    from snli_augmented.language.statement import read_statement
    from snli_augmented.language.vocabulary import Vocabulary
    from snli_augmented.premises.bystanders import Bystanders
    from snli_augmented.premises.insertion import insert_words
    from snli_augmented.premises.rule import Context

    texts = list(dict.fromkeys(load_corpus(source).splits[split]["hypothesis"]))[: 2 * count]
    vocabulary = Vocabulary(texts)
    context = Context(vocabulary, Bystanders([], vocabulary), Random(0))
    clozes = []
    for seed, (text, tokens) in enumerate(zip(texts, parse(texts), strict=True)):
        try:
            clozes.append(Cloze(*apply(text, insert_words(read_statement(text, tokens), context).edits), seed))
        except Refusal:
            continue
    return clozes[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", default="demo")
    parser.add_argument("--split", default="train")
    parser.add_argument("--sentences", type=int, default=2000)
    parser.add_argument("--clozes", type=Path)
    parser.add_argument("--peer-batch", type=int, default=32)
    add_model_options(parser, "distilbert/distilroberta-base")
    args = parser.parse_args()

    if args.clozes and args.clozes.exists():
        clozes = [Cloze(*each) for each in json.loads(args.clozes.read_text())][: args.sentences]
    else:
        clozes = make_clozes(args.source, args.split, args.sentences)
        if args.clozes:
            args.clozes.write_text(json.dumps(clozes))

    model, tokenizer = load_model(args.model, AutoModelForMaskedLM, args.random_weights)
    device = best_device()
    masked = [f"{tokenizer.mask_token} ".join(cloze.pieces) for cloze in clozes]
    ours, contenders = {}, {}
    int8 = [torch.int8] if device.type == "cpu" and has_x86_kernels() else []
    for dtype in dict.fromkeys([torch.float32, best_dtype(device), *int8]):
        name = str(dtype).removeprefix("torch.")
        if dtype.is_floating_point:
            peer = pipeline("fill-mask", model=copy.deepcopy(model).to(dtype), tokenizer=tokenizer, device=device)
            contenders[f"fill-mask, {name}"] = partial(peer, batch_size=args.peer_batch), masked
        ours[name] = MaskedLM(copy.deepcopy(model), tokenizer, WORD_LISTS, dtype=dtype)
        contenders[f"snli-augmented, {name}"] = ours[name].fill, clozes

    gaps = sum(len(cloze.gaps) for cloze in clozes)
    print(f"{args.model}: {len(clozes):,} sentences, {gaps / len(clozes):.1f} masks each")
    report(race(contenders), "sentences")
    print(f"The default here: {str(inference_dtype(args.model, device)).removeprefix('torch.')}")
    exact = ours.pop("float32").rank(clozes)
    for name, fast in ours.items():
        chosen = [word for words in fast.fill(clozes) for word in words]
        agree = sum(word in dict(best) for word, best in zip(chosen, exact, strict=True))
        print(f"{name}: {agree / gaps:.1%} of {gaps:,} chosen words are among float32's top ten")


if __name__ == "__main__":
    main()
