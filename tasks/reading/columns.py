"""Which column is the series, and which the time."""

from ..errors import InputError
from .cells import fold, is_number
from .table import Table
from .times import TIME_NAMES, Times, find_times, starts_with_count


def choose_columns(table: Table, name: str | None) -> tuple[int, Times | None]:
    """Without a name, the series is the only column of numbers that is not the time."""
    choices = _numeric_columns(table) if name is None else [table.find(name)]
    times = find_times(table, choices[0] if len(choices) == 1 else None) if choices else None
    if times:
        choices = [at for at in choices if at not in times.columns]
    if len(choices) != 1:
        names = ", ".join(filter(None, table.header[:30]))
        raise InputError(f"say which column to forecast, with --column. It has: {names}.")
    return choices[0], times


def _numeric_columns(table: Table) -> list[int]:
    first = 1 if starts_with_count(table) else 0
    rows = table.body[:200]
    columns = [at for at in range(first, len(table.header)) if fold(table.header[at]) not in TIME_NAMES]
    counts = {at: sum(is_number(row.cell(at)) for row in rows) for at in columns}
    return [at for at, count in counts.items() if count > len(rows) / 2]
