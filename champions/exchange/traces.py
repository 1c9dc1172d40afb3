"""A trace as JSON data or as CSV."""

import csv
import io
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from memgp.engine import Moment, Trace
from memgp.engine.memories.memory import Item
from memgp.engine.runtime.names import names_of
from memgp.tasks import InputError
from memgp.tasks.task import lexicon_of
from memgp.tasks.teacher import ACTIONS

MAX_LISTED_ITEMS = 20_000_000


def trace_data(trace: Trace) -> dict[str, Any]:
    listed = sum(sum(history.sizes) for history in trace.histories) if trace.layout.chosen else sum(trace.sizes)
    if listed + len(trace) * trace.program.width > MAX_LISTED_ITEMS:
        raise InputError(
            f"this trace would list more than the limit of {MAX_LISTED_ITEMS:,} values. "
            "Use a shorter episode, or look at it with `memgp step`."
        )
    return {
        "input_names": list(trace.input_names),
        "bid_names": list(ACTIONS) if trace.layout.bid_list else [],
        "role_names": list(trace.layout.roles) if trace.layout.chosen else [],
        "mistakes": trace.mistakes,
        "steps": [_step_data(trace, moment) | _named_inputs(trace, moment.step) for moment in trace],
    } | ({} if trace.episode.rewards is None else {"return": math.fsum(trace.episode.rewards.tolist())})


def _step_data(trace: Trace, moment: Moment) -> dict[str, Any]:
    """`memory` and `state` say all about an agent that did not choose its memories."""
    if not trace.layout.chosen:
        expected = moment.expected if trace.episode.is_taught else None
        return vars(moment) | {"expected": expected, "memories": {}, "roles": []}
    names = names_of(trace.layout.lexicon)
    memories = {name: [_item_data(item, float) for item in items] for name, items in moment.memories.items()}
    roles = list(map(names.coded, trace.role_values[moment.step].tolist()))
    data = vars(moment) | {"memories": memories, "roles": roles}
    if trace.layout.is_of_rules:
        data["fired"] = trace.fired[moment.step]
    if names.value_of:
        data["named_memories"] = {
            history.memory.name: [_item_data(item, names.named) for item in history.items(moment.step)]
            for history in trace.histories
        }
    return data


def _named_inputs(trace: Trace, step: int) -> dict[str, Any]:
    lexicon = lexicon_of(trace.task)
    return {"named_inputs": lexicon.named(trace.episode.inputs[step].tolist())} if lexicon.has_names else {}


def _item_data(item: Item, shown: Callable[[float], object]) -> object:
    return shown(item.value) if item.key is None else [shown(item.key), shown(item.value)]


def trace_csv(trace: Trace) -> str:
    data = trace_data(trace)
    plain = ("action", "reward") if "return" in data else ("action", "expected", "answer", "expected_answer", "mistake")
    bids, roles = [f"bid_{name}" for name in data["bid_names"]], [f"role_{name}" for name in data["role_names"]]
    held = [f"memory_{memory.name}" for memory in trace.layout.memories] if trace.layout.chosen else ["memory"]
    fired = ["fired"] if trace.layout.is_of_rules else []
    rows: list[list[object]] = [["step", *data["input_names"], *bids, *roles, *plain, *held, *fired]]
    for step in data["steps"]:
        contents = [*step["memories"].values()] if trace.layout.chosen else [step["memory"]]
        contents += [step[key] for key in fired]
        values = [*step["inputs"], *step["bids"], *step["roles"]]
        rows.append([step["step"], *values, *(step[key] for key in plain), *map(str, contents)])
    return to_csv(rows)


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell for cell in row]
        for row in rows
    )
    return output.getvalue()
