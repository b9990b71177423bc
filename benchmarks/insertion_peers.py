"""Masked-LM insertion against nlpaug and CheckList: same model, same sentences, as many words in each.

    python benchmarks/insertion_peers.py --source SNLI --split validation

CheckList fills the same masks as we do, and nlpaug chooses places at random. Nobody's time covers parsing.
"""

import argparse
import copy

import torch
from insertion import make_clozes
from peers import serving
from timing import race, report
from transformers import AutoModelForMaskedLM

from snli_augmented.building.settings import Settings
from snli_augmented.language.modifiers import WORD_LISTS
from snli_augmented.models.inference import best_device, best_dtype, load_pretrained
from snli_augmented.models.masked_lm import MaskedLM


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--source", default="demo")
    parser.add_argument("--split", default="train")
    parser.add_argument("--sentences", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument(
        "--beams", type=int, nargs="+", default=[5], help="CheckList's: its default is 100, and we draw from 5 words"
    )
    parser.add_argument("--model", default=Settings.masked_lm)
    args = parser.parse_args()

    clozes = make_clozes(args.source, args.split, args.sentences)
    model, tokenizer = load_pretrained(args.model, AutoModelForMaskedLM)
    device = best_device()
    with (
        serving("nlpaug", "nlpaug_insertion", args.model, device.type) as nlpaug,
        serving("checklist", "checklist_insertion", args.model) as checklist,
    ):
        contenders = {"nlpaug": (nlpaug, [(len(cloze.gaps), "".join(cloze.pieces)) for cloze in clozes])}
        for beam in args.beams:
            masked = [(beam, f"{tokenizer.mask_token} ".join(cloze.pieces)) for cloze in clozes]
            contenders[f"CheckList, beam {beam}"] = checklist, masked
        for dtype in dict.fromkeys([torch.float32, best_dtype(device)]):
            ours = MaskedLM(copy.deepcopy(model), tokenizer, WORD_LISTS, dtype=dtype)
            contenders[f"snli-augmented, {str(dtype).removeprefix('torch.')}"] = ours.fill, clozes

        gaps = sum(len(cloze.gaps) for cloze in clozes)
        print(f"{args.model}: {len(clozes):,} sentences, {gaps / len(clozes):.1f} words inserted in each")
        for name, (run, items) in contenders.items():
            print(f"{name:<36}{run(items[:1])[0]}")
        rates = race(contenders, args.rounds)
    report(rates, "sentences")


if __name__ == "__main__":
    main()
