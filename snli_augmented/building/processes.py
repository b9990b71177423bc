"""The processes of a launch, and work that one does for all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from accelerate import PartialState
from accelerate.utils import broadcast_object_list, gather_object, parse_flag_from_env

from snli_augmented.errors import InputError
from snli_augmented.models.inference import best_device

T = TypeVar("T")


def process_state() -> PartialState:
    """This process's rank and device. accelerate joins CPU processes only when it is told that they are."""
    return PartialState(cpu=parse_flag_from_env("ACCELERATE_USE_CPU") or best_device().type == "cpu")


def on_main(work: Callable[[], T]) -> T:
    """Run `work` in the main process, and give every process its result or its error. No disk need be shared."""
    outcome: list[Any] = [None, None]
    if process_state().is_main_process:
        try:
            outcome[0] = work()
        except (InputError, OSError) as error:
            outcome[1] = error
    with _in_touch():
        result, failure = broadcast_object_list(outcome)
    if failure is not None:
        raise failure
    return result


def gather(value: T) -> list[T]:
    """Wait for every process, and return the value of each in order of rank."""
    with _in_touch():
        return gather_object([value])


@contextmanager
def _in_touch() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise ConnectionError(
            "Could not exchange results with the other processes; one may have died, so see their logs. "
            f"The same command resumes the work. ({error})"
        ) from error
