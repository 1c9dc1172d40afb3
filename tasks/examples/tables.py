"""From a table to its columns and its split, and from a later table to sequences in the same codes."""

import numpy as np

from ..errors import InputError
from ..reading.records import Records
from .columns import Columns
from .doubts import warn_of_disorder, warn_of_lone_names
from .kinds import Kinds
from .layout import Request, choose_layout, titles_in
from .sequences import Sequences, encode
from .split import Split, parting_of
from .steps import Layout, TextSteps, steps_of


def learn_table(records: Records, request: Request, holdout: float) -> tuple[Columns, Split]:
    layout, notes = choose_layout(records, request)
    steps = steps_of(records, layout)
    warn_of_disorder(records, steps)
    return learn_steps(steps, request, holdout, titles_in(records, request.names), tuple(notes))


def learn_steps(
    steps: TextSteps, request: Request, holdout: float, named: tuple[str, ...] = (), notes: tuple[str, ...] = ()
) -> tuple[Columns, Split]:
    decimal, parting = request.decimal or _decimal_mark(steps), parting_of(steps, holdout)
    columns = Kinds(steps, decimal, named, request.answers).columns(parting.training_steps(steps.starts))
    columns, sequences = encode(steps, columns, decimal)
    warn_of_lone_names(columns, sequences)
    return columns, parting.split(sequences, notes)


def layout_of(columns: Columns) -> Layout:
    titles = tuple(column.title for column in columns.inputs)
    return Layout(titles, columns.answer.title, columns.group, columns.strings, columns.spaced)


def read_table(
    records: Records, columns: Columns, decimal: str | None = None, *, with_answers: bool = True
) -> tuple[Columns, Sequences]:
    """A table with the columns that a champion was trained on."""
    layout = layout_of(columns)
    for title in (*layout.inputs, *layout.group):
        if not records.matches(title):
            found = ", ".join(filter(None, records.header[:30]))
            raise InputError(f"it lacks the column {title}, which training had. Add or rename one. It has: {found}.")
    steps = steps_of(records, layout._replace(spaced=records.spaced or columns.has_words))
    if not with_answers:
        steps = steps._replace(answers=steps.answers.take(np.full(len(steps.rows), -1))._replace(texts=[]))
    return encode(steps, columns, decimal or _decimal_mark(steps))


def _decimal_mark(steps: TextSteps) -> str:
    """The one mark of all the columns that are read. A file that leaves it open is refused."""
    columns = [*steps.inputs, steps.answers]
    if steps.delimiter != ";" and not any("," in text for cells in columns for text in cells.texts):
        return "."
    from ..reading.rows import Row  # loads pandas
    from ..reading.table import Table
    from ..reading.values import decimal_mark

    body = []
    for cells in columns:
        codes, firsts = np.unique(cells.codes, return_index=True)
        places = zip(codes.tolist(), steps.rows[firsts].tolist(), strict=True)
        marked = [(row, cells.texts[code]) for code, row in places if code >= 0 and {",", "."} & set(cells.texts[code])]
        body += [Row(row, [text], 1) for row, text in marked[:10_000]]
    return decimal_mark(Table([""], body, steps.delimiter), 0)
