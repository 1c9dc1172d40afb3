"""A trace as JSON data or as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from memgp.engine import Trace
from memgp.tasks import InputError
from memgp.tasks.teacher import ACTIONS

MAX_LISTED_ITEMS = 20_000_000


def trace_data(trace: Trace) -> dict[str, Any]:
    if sum(trace.sizes) + len(trace) * trace.program.width > MAX_LISTED_ITEMS:
        raise InputError(
            f"this trace would list more than the limit of {MAX_LISTED_ITEMS:,} values. "
            "Use a shorter episode, or look at it with `memgp step`."
        )
    return {
        "input_names": list(trace.input_names),
        "bid_names": list(ACTIONS) if trace.layout.bid_list else [],
        "mistakes": trace.mistakes,
        "steps": [vars(moment) for moment in trace],
    }


def trace_csv(trace: Trace) -> str:
    data = trace_data(trace)
    plain = ("action", "expected", "answer", "expected_answer", "mistake")
    header = ["step", *data["input_names"], *(f"bid_{name}" for name in data["bid_names"]), *plain, "memory"]
    rows = [
        [step["step"], *step["inputs"], *step["bids"], *(step[key] for key in plain), str(step["memory"])]
        for step in data["steps"]
    ]
    return to_csv([header, *rows])


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell for cell in row]
        for row in rows
    )
    return output.getvalue()
