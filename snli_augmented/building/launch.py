"""One build by all the processes of `accelerate launch` or `torchrun`."""

from collections.abc import Callable
from pathlib import Path

import datasets

from snli_augmented.building.build import build
from snli_augmented.building.folder import check_output
from snli_augmented.building.manifest import Manifest
from snli_augmented.building.processes import gather, on_main, process_state
from snli_augmented.building.settings import RECIPE_VERSION, Settings
from snli_augmented.building.shards import shared_among_processes
from snli_augmented.corpus.source import Corpus
from snli_augmented.errors import InputError


def build_together(
    read: Callable[[], Corpus], settings: Settings, config: str | None, output: Path
) -> tuple[datasets.DatasetDict, Manifest] | None:
    """Every process plans alike and runs the models on its share. Only the main one gets the result."""
    state = process_state()
    if not state.is_main_process:
        datasets.disable_progress_bars()
    on_main(lambda: check_output(output))
    corpus = read()
    if len(set(gather((corpus.fingerprint, settings, RECIPE_VERSION)))) > 1:
        raise InputError("The processes differ in their source, options or release. Give every machine the same.")
    with shared_among_processes():
        built = build(corpus, settings, config)
    gather(None)  # No process may leave while another still reads from it.
    state.destroy_process_group()
    return built if state.is_main_process else None
