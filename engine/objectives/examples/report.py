"""A champion on its examples, in words and as JSON."""

from memgp.tasks.episode import Floats
from memgp.tasks.examples.sequences import Sequences
from memgp.tasks.examples.task import Examples
from memgp.tasks.examples.words import counted, listed, unseen_lines, unseen_rows

from ...runtime.program import Program
from ..objective import Summary
from .held_out import HeldOut, measure, measure_name, misses, outputs_on

_MODELS = {"constant": "a constant", "no_memory": "no memory", "linear_with_state": "linear with state"}
_MOST_ROWS_IN_JSON, _MOST_ROWS_IN_WORDS = 10_000, 12


def summary_on(program: Program, task: Examples) -> Summary:
    held_out, name = HeldOut(program, task), measure_name(task)
    parts = [(held_out.sequences, held_out.given)]
    data = {name: held_out.figure, "held_out": held_out.to_data()}
    table = [["", name], ["champion", figure_text(held_out.figure, task)]]
    table += [[_MODELS[model], figure_text(figure, task)] for model, figure in held_out.baselines.items()]
    closing = [*_comparison(held_out), *_repeats(held_out)]
    if training := task.split.training:
        given = outputs_on(program, task, training)[training.asked]
        parts.insert(0, (training, given))
        figure = measure(given, training.answers[training.asked], task)
        data["in_training"] = {name: figure, "sequences": len(training), "answers": len(given)}
        closing.append(f"In training: {name} {figure_text(figure, task)} on {counted(len(given), 'answer')}.")
    disputed, lines = _disputes(parts, task)
    unseen = unseen_rows(held_out.sequences, task.columns)
    data |= disputed | {"unseen_rows": unseen[:_MOST_ROWS_IN_JSON]}
    return Summary(data, _opening(held_out), table, [*closing, *lines, *unseen_lines(unseen)])


def figure_text(figure: float, task: Examples) -> str:
    """Never 100% for less."""
    if task.columns.is_real:
        return f"{figure:.4g}"
    return f"{figure if figure == 100 else min(figure, 99.9):.1f}".removesuffix(".0") + "%"


def _opening(held_out: HeldOut) -> str:
    sequences, split, test = held_out.sequences, held_out.split, held_out.task.source.test
    answers = counted(len(held_out.wanted), "answer")
    if split.is_end:
        return f"Held out: the last {answers}, from row {sequences.rows[sequences.asked[0]]}."
    where = f" in {test.name}" if test else ""
    heading = "Held out:" if split.training else "On"
    names = f" ({listed(sequences.labels, 4)})" if sequences.labels and not test else ""
    return f"{heading} {answers} of {counted(len(sequences), 'sequence')}{where}{names}."


def _comparison(held_out: HeldOut) -> list[str]:
    if held_out.doubt:
        return [f"Too little data to tell how good it is: {held_out.doubt}."]
    sign = -1 if held_out.task.columns.is_real else 1
    model, figure = max(held_out.baselines.items(), key=lambda item: sign * item[1])
    if sign * figure < sign * held_out.figure:
        return []
    return [f"The champion does not beat the baseline: {_MODELS[model]}."]


def _repeats(held_out: HeldOut) -> list[str]:
    repeats, figure = held_out.split.repeats, held_out.figure_on_new
    if not len(repeats):
        return []
    names = listed([held_out.sequences.label(index) for index in repeats.tolist()], 4)
    line = f"Training had the same inputs as {counted(len(repeats), 'held-out sequence')}: {names}."
    if figure is None:
        return [line]
    return [f"{line} On the others: {measure_name(held_out.task)} {figure_text(figure, held_out.task)}."]


def _disputes(parts: list[tuple[Sequences, Floats]], task: Examples) -> tuple[dict[str, object], list[str]]:
    """Rows of the training file and of a test file are listed apart, as their numbers overlap."""
    rows = [_disputed_rows(sequences, given, task) for sequences, given in parts]
    if len(rows) == 2 and not task.source.test and task.source.file:
        rows = [sorted(rows[0] + rows[1])]
    how = f" by over {task.tolerance:.3g}" if task.columns.is_real else ""
    places = [f" of {file.name}" for file in task.source.files] or [" in training", " held out"][-len(rows) :]
    data: dict[str, object] = {}
    lines = []
    for key, found, place in zip(("disputed_rows", "disputed_test_rows"), rows, places, strict=False):
        data[key] = found[:_MOST_ROWS_IN_JSON]
        if found:
            lines.append(f"It disputes {counted(len(found), 'row')}{place}{how}: {listed(found, _MOST_ROWS_IN_WORDS)}.")
    return data, lines


def _disputed_rows(sequences: Sequences, given: Floats, task: Examples) -> list[int]:
    is_disputed = misses(given, sequences.answers[sequences.asked], task)
    return sorted(sequences.rows[sequences.asked[is_disputed]].tolist())
