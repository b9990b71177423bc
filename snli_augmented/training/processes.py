"""Work that one process does for all."""

from collections.abc import Callable
from typing import Any, TypeVar

from accelerate import PartialState
from accelerate.utils import broadcast_object_list

from snli_augmented.errors import InputError

T = TypeVar("T")


def on_main(work: Callable[[], T]) -> T:
    """Run `work` in the main process, and give every process its result or its error. No disk need be shared."""
    outcome: list[Any] = [None, None]
    if PartialState().is_main_process:
        try:
            outcome[0] = work()
        except (InputError, OSError) as error:
            outcome[1] = error
    result, failure = broadcast_object_list(outcome)
    if failure is not None:
        raise failure
    return result
