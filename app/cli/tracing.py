"""`trace`."""

import math
from collections.abc import Callable
from itertools import accumulate
from typing import TYPE_CHECKING, Annotated, Any, cast

from memgp.tasks import InputError, Task
from memgp.tasks.reading.sequence import read_sequence

from ..words import columns, plural
from .examples import NO_DATA_FLAGS, DataFlags, Row, place_in_examples
from .flags import ChampionName, Json, Seed, SequenceFile, switch
from .output import answer, notice, say, warn_if_compiling
from .task_flags import NO_TASK_FLAGS, TaskFlags

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.engine import Trace

# How many items a row shows at each end of a long chosen memory.
_ITEMS_AT_AN_END = 4


def trace(
    champion: ChampionName,
    /,
    *,
    seed: Seed = 0,
    sequence: SequenceFile = None,
    row: Row = None,
    csv: Annotated[bool, switch("Print CSV.")] = False,
    json: Json = False,
    examples: DataFlags = NO_DATA_FLAGS,
    task: TaskFlags = NO_TASK_FLAGS,
) -> None:
    from memgp.champions.exchange.traces import trace_csv, trace_data

    if csv and json:
        raise InputError("give --csv or --json, not both.")
    traced = examples.applied_to(task.champion(champion))
    episode = read_sequence(traced.task, sequence) if sequence else None
    warn_if_compiling(champion=traced)
    if place := place_in_examples(traced, row, seed, sequence):
        episode = place.episode
        notice(str(place))
    steps = traced.trace(episode, seed)
    if json:
        answer(json, trace_data(steps))
    elif csv:
        say(trace_csv(steps).removesuffix("\n"))
    elif steps.layout.is_of_rules:
        say(*_numbered_rules(traced), "", *_table_of_rules(trace_data(steps), steps))
    elif steps.task.wants == "reward":
        say(*_table_of_rewards(trace_data(steps)))
    elif steps.layout.chosen:
        say(*_table_of_memories(trace_data(steps), steps.task, steps.episode.is_taught), _mistakes(steps))
    else:
        say(*_table(trace_data(steps), steps.task), _mistakes(steps))


def _table(data: dict[str, Any], task: Task) -> list[str]:
    list_heading = "list" if task.uses_list else ""
    header = ["step", *data["input_names"], *data["bid_names"], "did", "wanted", "", list_heading]
    return columns([header, *(_row(step, task) for step in data["steps"])])


def _row(step: dict[str, Any], task: Task) -> list[object]:
    from memgp.engine.runtime.agent import number

    values = [*_inputs(step, number), *("-" if bid is None else number(bid) for bid in step["bids"])]
    given_answer, wanted_answer = _answers(step, task)
    if task.answer == "head_sign" and step["expected"] is None and step["answer"] is not None:
        given_answer = f"(says {task.show_item(step['answer'])})"  # with no teacher, any step may be one that asks
    wanted_action = step["expected"] if task.judges_actions else ""
    did = f"{step['action'] or ''} {given_answer}".strip()
    wanted = f"{wanted_action} {wanted_answer}".strip()
    mark = "✗" if step["mistake"] else ""
    return [step["step"] + 1, *values, did, wanted, mark, _items(step["memory"], task)]


def _inputs(step: dict[str, Any], show: Callable[[float], str]) -> list[str]:
    """All that the agent read, by name where the task has one."""
    named = step.get("named_inputs", [])
    return [value if isinstance(value, str) else show(value) for value in (*named, *step["inputs"][len(named) :])]


def _answers(step: dict[str, Any], task: Task) -> tuple[str, str]:
    """What the agent answered, and what was wanted."""
    given = "" if step["answer"] is None else task.show_item(step["answer"])
    wanted = "" if step["expected_answer"] is None else task.show_item(step["expected_answer"])
    if task.answer != "head_sign":
        return given, wanted
    if not wanted:
        return "", ""
    return f"(says {given})", f"(says {wanted})"  # no item, though it stands where the other tasks show one


def _items(items: list[float], task: Task) -> str:
    room = task.items_in_a_line
    text = " ".join(map(task.show_item, items[:room]))
    return f"{text} (+{len(items) - room})" if len(items) > room else text


def _table_of_memories(data: dict[str, Any], task: Task, is_taught: bool) -> list[str]:
    """For an agent that chose its memories: what it read, its answer where one is asked, and what each then holds."""
    rows: list[list[object]] = [["step", *data["input_names"], "answer", "wanted", "", *_memory_headings(data)]]
    for step in data["steps"]:
        answers = ("", "") if step["expected_answer"] is None and is_taught else _answers(step, task)
        held = map(_contents, step["memories"].values())
        rows.append([step["step"] + 1, *_inputs(step, _value), *answers, "✗" if step["mistake"] else "", *held])
    return columns(rows)


def _table_of_rewards(data: dict[str, Any]) -> list[str]:
    headings, *outcomes = _rewards(data)
    rows: list[list[object]] = [["step", *data["input_names"], *headings, *_memory_headings(data)]]
    for step, did in zip(data["steps"], outcomes, strict=True):
        rows.append([step["step"] + 1, *map(_value, step["inputs"]), *did, *map(_contents, step["memories"].values())])
    return [*columns(rows), _return(data)]


def _rewards(data: dict[str, Any]) -> list[list[str]]:
    """Headings, and then each step's action and what it brought."""
    from memgp.champions.returns import show_return

    rows, steps = [["action", "reward", "return"]], data["steps"]
    for step, so_far in zip(steps, accumulate(step["reward"] for step in steps), strict=True):
        rows.append([step["action"], show_return(step["reward"]), show_return(so_far)])
    return rows


def _return(data: dict[str, Any]) -> str:
    from memgp.champions.returns import show_return

    return f"Return {show_return(data['return'])} in {plural(len(data['steps']), 'step')}."


def _numbered_rules(champion: "Champion") -> list[str]:
    from memgp.engine.rules.listing import Listing
    from memgp.engine.rules.printing import numbered_lines

    lines = numbered_lines(cast(Listing, champion.agent))
    return columns([("" if place is None else place + 1, line) for place, line in lines])


def _table_of_rules(data: dict[str, Any], trace: "Trace") -> list[str]:
    """What each step read, the rules that fired, what each memory then holds, and what came of it."""
    task, is_rewarded = trace.task, "return" in data
    # Where the symbol says `ask`, the input of that name would only repeat it.
    unsaid = task.lexicon.ask if task.lexicon.asks_by_name else None
    read = [column for column in range(len(task.inputs)) if column != unsaid]
    headings, *outcomes = _rewards(data) if is_rewarded else _judgements(trace)
    held = [memory.name for memory in trace.layout.memories]
    rows: list[list[object]] = [["step", *(task.inputs[column] for column in read), "rules fired", *held, *headings]]
    for step, outcome in zip(data["steps"], outcomes, strict=True):
        inputs, fired = _inputs(step, _value), " ".join(str(place + 1) for place in step["fired"])
        contents = map(_contents, step.get("named_memories", step["memories"]).values())
        rows.append([step["step"] + 1, *(inputs[column] for column in read), fired, *contents, *outcome])
    return [*columns(rows), _return(data) if is_rewarded else _mistakes(trace)]


def _judgements(trace: "Trace") -> list[list[str]]:
    """Headings, and then each step's answers, where some are asked for."""
    rows, show = [["answer", "wanted", ""]], trace.task.show_item
    for given, wanted, is_wrong in zip(
        trace.outputs.tolist(), trace.episode.all_answers.tolist(), trace.wrong, strict=True
    ):
        is_asked = not all(map(math.isnan, wanted))
        said = ", ".join(map(show, given)) if is_asked or not trace.episode.is_taught else ""
        right = ", ".join("-" if math.isnan(each) else show(each) for each in wanted) if is_asked else ""
        rows.append([said, right, "✗" if is_wrong else ""])
    return rows


def _memory_headings(data: dict[str, Any]) -> list[str]:
    """A register is read under its own name, so its second column says which is which."""
    return [f"{name} after" if name in data["input_names"] else name for name in data["steps"][0]["memories"]]


def _contents(items: list[Any]) -> str:
    """Either end may be the one that matters."""
    if len(items) > 2 * _ITEMS_AT_AN_END:
        return f"{_contents(items[:_ITEMS_AT_AN_END])} … {_contents(items[-_ITEMS_AT_AN_END:])} ({len(items):,})"
    return " ".join(":".join(map(_value, item)) if isinstance(item, list) else _value(item) for item in items)


def _value(value: float | str) -> str:
    from memgp.engine.runtime.agent import number

    if isinstance(value, str):
        return value
    return number(value, 15 if float(value).is_integer() else 4)


def _mistakes(trace: "Trace") -> str:
    from memgp.champions.verifier.cause import cause_at

    if not trace.episode.is_taught:
        return f"Nothing is judged, as {trace.task.name} does not say what is right for typed rows."
    if not trace.mistakes:
        return "No mistakes."
    first = trace.mistakes[0]
    return f"{plural(len(trace.mistakes), 'mistake')}. The first is at step {first + 1}: {cause_at(trace, first).text}."
