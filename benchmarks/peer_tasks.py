"""The peers' side of the benchmarks, which `peers.py` runs in their environments: a line of JSON in, one out."""

import json
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from itertools import groupby
from types import ModuleType
from typing import Any

Task = Callable[[list[Any]], list[Any]]
BATCH = 32


def nlpaug_insertion(model: str, device: str) -> Task:
    """From sentences, each with the number of words to insert. nlpaug chooses the places."""
    from nlpaug.augmenter.word import ContextualWordEmbsAug

    augmenter = ContextualWordEmbsAug(model, action="insert", batch_size=BATCH, device=device)

    def run(items: list[tuple[int, str]]) -> list[str]:
        results = []
        for count, group in groupby(sorted(items), key=lambda item: item[0]):
            augmenter.aug_min = augmenter.aug_max = count
            texts = [text for _, text in group]
            # Of a longer list, nlpaug keeps the predictions for the last batch alone.
            for start in range(0, len(texts), BATCH):
                results += augmenter.augment(texts[start : start + BATCH])
        return results

    return run


def checklist_insertion(model: str) -> Task:
    """From masked sentences, each with a beam size."""
    _import_pattern()
    from checklist.text_generation import TextGenerator

    generator = TextGenerator(model_name=model)
    return lambda items: [generator.unmask(text, beam_size=beam)[0][1] for beam, text in items]


def checklist_negation(parser: str) -> Task:
    """Each sentence's outcome, and its negation if it has one."""
    _import_pattern()
    import spacy
    from checklist.perturb import Perturb

    nlp = spacy.load(parser, exclude=["ner", "senter"])

    def negate(doc: Any) -> tuple[str, str | None]:
        for operator in (Perturb.remove_negation, Perturb.add_negation):
            try:
                if text := operator(doc):
                    return operator.__name__, text
            except Exception as error:
                return f"raised {type(error).__name__}", None
        return "no result", None

    return lambda texts: [negate(doc) for doc in nlp.pipe(texts, batch_size=128)]


def _import_pattern() -> None:
    # Its WordNet module downloads corpora on import, and none of these tasks uses it.
    sys.modules["pattern.text.en.wordnet"] = ModuleType("wordnet")
    from pattern.en import tenses

    # Since Python 3.7, the first call raises after it has read the verbs.
    with suppress(RuntimeError):
        tenses("is")


def main() -> None:
    warnings.simplefilter("ignore")
    answers, sys.stdout = sys.stdout, sys.stderr
    tasks = {task.__name__: task for task in (nlpaug_insertion, checklist_insertion, checklist_negation)}
    run = tasks[sys.argv[1]](*sys.argv[2:])
    print(json.dumps("ready"), file=answers, flush=True)
    for line in sys.stdin:
        print(json.dumps(run(json.loads(line))), file=answers, flush=True)


if __name__ == "__main__":
    main()
