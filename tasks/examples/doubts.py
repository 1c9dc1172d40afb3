"""Warnings of what can be read, but may not be what the user meant."""

import logging

import numpy as np

from ..errors import quoted
from ..reading.cells import fold
from ..reading.records import Records
from .columns import Columns, number_in
from .sequences import Sequences
from .steps import TextSteps

_ORDER_TITLES = ("trial", "step", "time", "t", "date", "timestamp")
# A name that comes only once stands out if the column's names come this often on average.
_COMMON, _MOST_LONE_NAMES = 10, 3


def warn_of_disorder(records: Records, steps: TextSteps) -> None:
    """If a column of trials or times runs backwards, in the first sequence, about as often as forwards."""
    if steps.layout.strings:
        return
    places = np.searchsorted(records.rows, steps.rows[: min(steps.starts[1], 1000)])
    for title, cells in zip(records.header, records.columns, strict=True):
        if fold(title) in _ORDER_TITLES:
            texts = cells.take(places).as_list()
            numbers = [number_in(text, ".") for text in texts]
            values = np.array(texts if None in numbers else numbers)
            if np.sum(values[1:] < values[:-1]) > max(1, np.sum(values[1:] > values[:-1]) / 2):
                _warn(f"the rows are taken in the file's order, which is not that of {title}. Sort them by it.")


def warn_of_lone_names(columns: Columns, sequences: Sequences) -> None:
    """Among common names, one that comes only once is likely a slip, such as `left.` for `left`."""
    is_symbol = sequences.inputs[:, 1] == 0 if columns.strings else np.full(len(sequences.rows), True)
    checked = [(column, sequences.inputs[:, place], is_symbol) for place, column in enumerate(columns.inputs)]
    for column, values, is_cell in [*checked, (columns.answer, sequences.answers, ~np.isnan(sequences.answers))]:
        if not column.names:
            continue
        codes, firsts, counts = np.unique(values[is_cell], return_index=True, return_counts=True)
        lone = np.flatnonzero((counts == 1) & np.isin(codes, list(column.alphabet.name_of)))
        if counts.mean() >= _COMMON and len(lone) <= _MOST_LONE_NAMES:
            for place in lone:
                row, name = sequences.rows[is_cell][firsts[place]], quoted(column.word_for(codes[place]))
                _warn(f"row {row}: {column.title} has {name}, which comes nowhere else. If it is a slip, mend it.")


def _warn(message: str) -> None:
    logging.getLogger("memgp").warning("Warning: %s", message)
