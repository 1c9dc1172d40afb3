"""What a task asks, in words and as short sample episodes. No agent runs here, so nothing compiled is loaded."""

import inspect
import math
import textwrap
from collections.abc import Callable, Iterator
from itertools import compress, groupby, islice, zip_longest
from typing import NamedTuple, cast

from textual.content import Content
from textual.widgets import Static

from memgp.tasks import Action, Environment, Episode, Examples, Task
from memgp.tasks.environments.base import Rollout, as_reward_task
from memgp.tasks.options import Span
from memgp.tasks.task import lexicon_of
from memgp.tasks.teacher import ListMemory

from ...errors import describe
from ...words import columns
from .kinds import ANY_ENVIRONMENT, family_of, file_entry, listed_kinds

_SIZES = (12, 9, 6, 5, 4, 3, 2)
_MOST_STEPS, _MOST_INPUTS, _MOST_ITEMS, _MOST_SAMPLES = 2_000, 4, 6, 4
_SHORTEST_RUN, _GAP = 7, 6
# The lines that a sample keeps for itself, before the list of all tasks gets any.
_LEAST_HEIGHT = 18
_DESCRIPTIONS = {Environment: "A Gymnasium environment, by its id.", Examples: "A file of examples of your own."}
_ASK_FOR_ID = "Give one such as CartPole-v1 or popgym-RepeatFirstEasy-v0. A good agent earns a high return."

Row = tuple[str, ...]
# A kind of task, and the task itself unless it needs a file that is not read yet.
Subject = tuple[type[Task], Task | None]


class _Explanation(NamedTuple):
    goal: Callable[[Task], str]
    # A row of headings, and then a row for each step: what is wanted there.
    wanted: Callable[[Task, Episode], Iterator[Row]]


def _actions_goal(task: Task) -> str:
    return "A good agent reads the inputs and does the wanted action to its list, on every step."


def _answers_goal(task: Task) -> str:
    goal = "A good agent gives every wanted answer."
    if task.training_limit and task.size_option:
        tested = getattr(task, task.size_option)
        goal += f" Trained up to {task.size_option} {task.training_limit}, tested at {tested}."
    return goal


def _forecast_goal(task: Task) -> str:
    return f"A good agent reads a value and outputs the next. A miss of more than {task.tolerance:.3g} is a mistake."


def _reward_goal(task: Task) -> str:
    goal = as_reward_task(task).goal
    target = "No target is set" if goal is None else f"The target is {goal:g}"
    return f"A good agent earns a high return. {target}. The sample acts at random."


def _random_play(task: Task, episode: Episode) -> Iterator[Row]:
    yield "action", "reward"
    played = cast(Rollout, episode)
    for outputs, reward in zip(played.outputs.tolist(), played.rewards.tolist(), strict=True):
        yield str(task.show_action(outputs)), _number(reward)


def _wanted_actions(task: Task, episode: Episode) -> Iterator[Row]:
    yield "wanted", "list after"
    memory = ListMemory()
    for action, item in zip(episode.actions.tolist(), episode.items.tolist(), strict=True):
        memory.act(action, item)
        items = [task.show_item(held) for held in islice(memory.items, _MOST_ITEMS)]
        if len(memory.items) > _MOST_ITEMS:
            items.append("…")
        yield Action(action).name.lower(), " ".join(items) or "empty"


def _wanted_answers(task: Task, episode: Episode) -> Iterator[Row]:
    yield ("wanted",)
    for answers in episode.all_answers.tolist():
        yield ("·" if math.isnan(answers[0]) else ", ".join(map(task.show_item, answers)),)


_EXPLANATIONS = {
    "actions": _Explanation(_actions_goal, _wanted_actions),
    "answers": _Explanation(_answers_goal, _wanted_answers),
    "examples": _Explanation(_answers_goal, _wanted_answers),
    "forecast": _Explanation(_forecast_goal, _wanted_answers),
    "reward": _Explanation(_reward_goal, _random_play),
}


def description(kind: type[Task]) -> str:
    """The first paragraph of the task's docstring, and its example."""
    if kind in _DESCRIPTIONS:
        return _DESCRIPTIONS[kind]
    first, *others = inspect.cleandoc(kind.__doc__ or "").split("\n\n")
    if first.startswith(f"{kind.__name__}("):  # what a dataclass without a docstring gets
        return ""
    examples = [paragraph + "." for paragraph in others if paragraph.startswith("Example")]
    return " ".join(" ".join([first, *examples]).replace("`", "").split())


class _Step(NamedTuple):
    number: int
    inputs: list[float]
    names: list[str | None]
    meaning: str
    wanted: Row


def episode_table(task: Task, episode: Episode) -> list[str]:
    """A heading, and a line for each step. A long run of steps that are alike shares a line."""
    heading, *wanted = islice(_EXPLANATIONS[task.wants].wanted(task, episode), _MOST_STEPS + 1)
    lexicon, shown = lexicon_of(task), range(min(len(task.inputs), _MOST_INPUTS))
    steps = [
        _Step(
            number,
            inputs[:_MOST_INPUTS],
            [lexicon.input_name(inputs, at) for at in shown],
            task.meaning_of(inputs),
            wanted[number - 1],
        )
        for number, inputs in enumerate(episode.inputs[:_MOST_STEPS].astype(float).tolist(), 1)
    ]
    has_meanings = any(step.meaning for step in steps)
    table = [["step", *_input_headings(task), *(["means"] if has_meanings else []), *heading]]
    for run in _runs(steps):
        first, last = run[0], run[-1]
        inputs = [first.names[at] or _from_to(first.inputs[at], last.inputs[at]) for at in shown]
        meaning = [first.meaning] if has_meanings else []
        table.append([str(Span(first.number, last.number)), *inputs, *meaning, *first.wanted])
    return columns(table) + (["…"] if len(episode) > _MOST_STEPS else [])


def _runs(steps: list[_Step]) -> Iterator[list[_Step]]:
    """Inputs that take fractions are not compared: a corridor's countdown and a gap's noise are all of a kind."""
    whole = [all(map(float.is_integer, values)) for values in zip(*(step.inputs for step in steps), strict=True)]
    for _, alike in groupby(steps, lambda step: (list(compress(step.inputs, whole)), step.meaning, step.wanted)):
        run = list(alike)
        if len(run) >= _SHORTEST_RUN:
            yield run
        else:
            yield from ([step] for step in run)


def _from_to(first: float, last: float) -> str:
    return _number(first) if first == last else f"{first:.2g}…{last:.2g}"


def _input_headings(task: Task) -> list[str]:
    headings = list(task.inputs[:_MOST_INPUTS])
    if len(task.inputs) > _MOST_INPUTS:
        headings[-1] += " …"
    return headings


def _number(value: float) -> str:
    return str(int(value)) if value.is_integer() else f"{value:.3g}"


def _shorter_tasks(task: Task) -> Iterator[Task]:
    """The task at sizes that a screen can hold, the largest first."""
    own = getattr(task, task.size_option) if task.size_option else None
    if not isinstance(own, int | Span):
        yield task
        return
    largest = own.high if isinstance(own, Span) else own
    least = task.rules()[str(task.size_option)].low
    for size in dict.fromkeys(int(max(min(size, largest), least)) for size in _SIZES):
        yield task.sized(size)


def _shown_episodes(task: Task) -> Iterator[Episode]:
    """Of stored examples, the held-out ones stay unseen."""
    return task.episodes(_MOST_SAMPLES, purpose="training" if task.wants == "examples" else "test")


def _samples(task: Task, width: int, height: int) -> tuple[Task, list[list[str]]]:
    """The tables of a few episodes, at the largest size at which the first fits, or else at the smallest."""
    for shorter in _shorter_tasks(task):
        first, *others = [episode_table(shorter, episode) for episode in _shown_episodes(shorter)]
        if len(first) <= height and max(map(len, first)) <= width:
            break
    if len(first) > height:
        return shorter, [[*first[: height - 1], "…"]]
    return shorter, [first, *(table for table in others if len(table) <= height)]


def _side_by_side(tables: list[list[str]], width: int) -> list[str]:
    for count in range(len(tables), 1, -1):
        lines = columns([[line + " " * _GAP for line in row] for row in zip_longest(*tables[:count], fillvalue="")])
        if max(map(len, lines)) <= width:
            return lines
    return tables[0]


def _wrapped(text: str, width: int, style: str = "") -> list[Content]:
    lines = (line for part in text.splitlines() for line in textwrap.wrap(part, width, break_on_hyphens=False))
    return [Content.styled(line, style) for line in lines]


def explain(task: Task, width: int, height: int) -> Content:
    lines = _wrapped(description(type(task)), width)
    if task.wants not in _EXPLANATIONS:
        return Content("\n").join(lines)
    lines += _wrapped(_EXPLANATIONS[task.wants].goal(task), width, "$text-accent")
    shorter, tables = _samples(task, width, max(3, height - len(lines) - 2))
    heading, *steps = _side_by_side(tables, width)
    lines += [Content(""), Content.styled(f"Sample of {shorter}", "$foreground-muted"), Content.styled(heading, "bold")]
    return Content("\n").join([*lines, *map(Content, steps)])


def _catalogue(chosen: str) -> list[Content]:
    """Every task with its description, a line for each."""
    kinds = listed_kinds()
    rows = columns(
        [("▸" if name == chosen else " ", family_of(kind), name, description(kind)) for name, kind in kinds.items()]
    )
    return [Content(""), Content(""), Content.styled("All tasks", "bold"), *map(Content, rows)]


class Sample(Static):
    DEFAULT_CSS = "Sample { height: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._shown: Subject | None = None
        self._remark = ""

    def show(self, kind: type[Task], task: Task | None, remark: str = "") -> None:
        """The `remark` is on how the task's file was read."""
        if (self._shown, self._remark) != ((kind, task), remark):
            self._shown, self._remark = (kind, task), remark
            self.border_title = Content(f"The task: {task.name if task else kind.name or ANY_ENVIRONMENT}")
            self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        width, height = self.content_size
        if not self._shown or not width:
            return
        kind, task = self._shown
        catalogue = _catalogue(kind.name or ANY_ENVIRONMENT)
        if height - len(catalogue) < _LEAST_HEIGHT:
            catalogue = []
        if task is None:
            reads_file = file_entry(kind)
            request = reads_file.request if reads_file else _ASK_FOR_ID
            lines = _wrapped(self._remark or f"{description(kind)} {request}", width)
            self.update(Content("\n").join([*lines, *catalogue]))
            return
        remark = _wrapped(self._remark, width, "bold")
        try:
            explained = explain(task, width, height - len(remark) - len(catalogue))
            self.update(Content("\n").join([*remark, explained, *catalogue]))
        except Exception as error:  # a user's task may raise anything
            self.update(Content("\n").join(_wrapped(f"✗ No sample: {describe(error)}", width)))
