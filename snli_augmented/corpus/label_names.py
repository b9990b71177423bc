"""Match labels by name. The order of integer labels is never guessed."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from snli_augmented.corpus.options import option
from snli_augmented.corpus.raw import RawTable
from snli_augmented.errors import InputError
from snli_augmented.labels import LABELS

TWO_WAY_LABELS = ("entailment", "non-entailment")
UNLABELLED = -1
NON_ENTAILMENT = len(LABELS)

_IDS = {spelling: index for index, name in enumerate(LABELS) for spelling in (name, name[0])}
_NO_LABEL = {"", "-", "-1", "-1.0", "hidden", "n/a", "na", "nan", "null"}


def label_id(name: str) -> int | None:
    """Return the index in `LABELS` of a name such as `Entailment`, ` neutral` or `c`, or None for any other."""
    return _IDS.get(name.strip().casefold())


def order_ids(label_order: Sequence[str]) -> list[int]:
    """Return the label that each integer stands for."""
    ids = [_named_id(str(name)) for name in label_order]
    if isinstance(label_order, str) or not _is_label_set(ids):
        raise InputError(
            f"{option('label_order')} must list {', '.join(LABELS)} once each, in the order of their integers, "
            f"but is {label_order!r}."
        )
    return [index for index in ids if index is not None]


def read_labels(
    raw: RawTable, column: str, class_names: Sequence[str] | None, label_order: Sequence[str] | None
) -> np.ndarray:
    """Return each row's index in `LABELS`, or `NON_ENTAILMENT`, or `UNLABELLED`."""
    order = _integer_order(raw, class_names, label_order)
    try:
        values = raw.table[column].cast(pa.string()).fill_null("")
    except pa.ArrowException as error:
        raise InputError(
            f"{raw.where}: expected one label per row in {column!r}, but it holds {raw.table[column].type}. "
            f"Name the label column with {option('label_column')}."
        ) from error
    distinct = values.unique()
    ids = []
    for value in distinct.to_pylist():
        try:
            ids.append(_value_id(value, order))
        except InputError as error:
            raise InputError(f"{raw.row(pc.index(values, value).as_py())}: {error}") from None
    return np.array(ids, dtype=np.int64)[pc.index_in(values, distinct).to_numpy()]


def _named_id(name: str) -> int | None:
    return NON_ENTAILMENT if re.fullmatch(r"no[nt][ _-]?entailment", name.strip().casefold()) else label_id(name)


def _is_label_set(ids: Sequence[int | None]) -> bool:
    return len(set(ids)) == len(ids) and set(ids) in (set(range(len(LABELS))), {0, NON_ENTAILMENT})


def _integer_order(
    raw: RawTable, class_names: Sequence[str] | None, label_order: Sequence[str] | None
) -> list[int] | None:
    given = None if label_order is None else order_ids(label_order)
    ids = [UNLABELLED if name.strip().casefold() in _NO_LABEL else _named_id(name) for name in class_names or ()]
    if not ids or None in ids:
        return given
    own = [index for index in ids if index is not None]
    if given is not None and given != own:
        raise InputError(
            f"{raw.where} names its labels {class_names}, which disagrees with {option('label_order')}. "
            "Leave the option out."
        )
    return own


def _value_id(value: str, order: list[int] | None) -> int:
    text = value.strip().casefold()
    if text in _NO_LABEL:
        return UNLABELLED
    if (named := _named_id(text)) is not None:
        return named
    number = re.fullmatch(r"(?:label_)?([0-9]{1,9})(?:\.0+)?", text)
    if not number:
        raise InputError(
            f"expected the label {', '.join(LABELS)} or '-' for none, but found {value[:60]!r}. "
            f"Correct it, or name another column with {option('label_column')}."
        )
    if order is None:
        raise InputError(
            f"the label {value!r} is a number with no known name, and corpora differ in their order. Give the names "
            f"of 0, 1 and 2 with {option('label_order')}; stanfordnlp/snli has {','.join(LABELS)}."
        )
    if int(number[1]) >= len(order):
        raise InputError(f"expected a label from 0 to {len(order) - 1}, or -1 for none, but found {value!r}.")
    return order[int(number[1])]
