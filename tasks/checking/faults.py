"""What can be wrong with a task. Each check gives a Fault or None; to add one, enter it in a list at the end."""

import json
import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..episode import Episode
from ..errors import quoted, unknown
from ..task import Task, is_built_in, lexicon_of
from ..teacher import Action, ListMemory
from .sample import Sample

_FEEDBACK = ("head", "tail", "state")
_ANSWERS = ("popped", "head_sign", "output")
# An agent's output is made whole only up to here.
_MOST_CLASSES = 10**15
_MOST_ANSWERS = 8


class Fault(NamedTuple):
    """The cause and the mend. With a fault that is not `fatal`, a task still trains and is scored truly."""

    message: str
    fatal: bool = True
    # False where the task may be as its author meant it, so that even `check_task` only warns.
    certain: bool = True


def _texts(task: Task) -> Fault | None:
    given = {"name": task.name, "answer": task.answer, "size_option": task.size_option or ""}
    for attribute, value in given.items():
        if not isinstance(value, str):
            return Fault(f"{attribute} of {type(task).__name__} must be text in quotes, not {quoted(value)}.")
    return None


def _name(task: Task) -> Fault | None:
    borrowed = any(is_built_in(kind) and vars(kind).get("name") == task.name for kind in type(task).__mro__[1:])
    if borrowed:  # that of Task itself is empty
        return Fault(f"{type(task).__name__} needs a `name` of its own, by which a saved champion finds it.", False)
    return None


def _feedback(task: Task) -> Fault | None:
    given = task.feedback
    if not isinstance(given, tuple | list) or list(given) != [name for name in _FEEDBACK if name in given]:
        return Fault(f"feedback is a tuple of any of 'head', 'tail' and 'state', in that order, not {quoted(given)}.")
    if task.list_ends and not task.uses_list:
        return Fault(f"{task} has no list, so it has no {task.list_ends[0]} to read. Subclass ListTask.", False)
    return None


def _inputs(task: Task) -> Fault | None:
    if isinstance(task.inputs, Iterable) and not isinstance(task.inputs, str):
        names = task.input_names
        if all(isinstance(name, str) and name.isidentifier() for name in names) and len(set(names)) == len(names):
            return None
    return Fault(f"inputs is a tuple of different Python-like names, such as ('symbol',), not {quoted(task.inputs)}.")


def _kind_of_answer(task: Task) -> Fault | None:
    return None if task.answer in _ANSWERS else Fault(str(unknown("answer", task.answer, _ANSWERS)))


def _size_option(task: Task) -> Fault | None:
    if task.size_option and task.size_option not in task.rules():
        return Fault(str(unknown("size_option", task.size_option, task.rules())))
    return None


def _tolerance(task: Task) -> Fault | None:
    if isinstance(task.tolerance, numbers.Real) and task.tolerance >= 0:
        return None
    return Fault(f"tolerance must be a number from 0 up, not {quoted(task.tolerance)}.")


def _classes(task: Task) -> Fault | None:
    if (task.class_count or 0) > _MOST_CLASSES:
        return Fault(
            f"classes of {task.name} is {quoted(task.classes)}, and the limit is {_MOST_CLASSES:,}. "
            "Give the number of answers that can occur."
        )
    if task.classes is None or task.class_count or task.uses_list:
        return None
    message = (
        f"classes of {task.name} is {quoted(task.classes)}, so it is ignored. Give the number of answers, from 2 up."
    )
    return Fault(message, False)


def _answers_per_step(task: Task) -> Fault | None:
    count = task.answers_per_step
    if not isinstance(count, numbers.Integral) or not 1 <= count <= _MOST_ANSWERS:
        return Fault(
            f"answers_per_step of {task.name} must be a whole number from 1 to {_MOST_ANSWERS}, not {quoted(count)}."
        )
    if count > 1 and task.uses_list:
        return Fault(f"{task.name} has a list, which gives one answer on a step. For {count}, subclass Task.")
    return None


def _names(task: Task) -> Fault | None:
    for attribute, problem in task.name_problems.items():
        declared = getattr(task, attribute)
        if attribute not in task.rules() and not callable(declared):
            # Only a dict that is keyed by an input cannot be an attribute of the user's own, of the same name.
            certain = isinstance(declared, Mapping) and any(name in declared for name in task.inputs)
            return Fault(f"{attribute} of {task.name} is ignored. {problem}", False, certain)
    return None


def _options(task: Task) -> Fault | None:
    for name, value in task.options.items():
        try:
            json.dumps(value, sort_keys=True)
        except (TypeError, ValueError):
            return Fault(
                f"option {name} of {task.name} is {quoted(value)}, which a champion's file cannot hold. "
                "Make it a bool, a number, a Span or text, or drop its annotation if it is no option."
            )
    return None


def _items_in_a_line(task: Task) -> Fault | None:
    if isinstance(task.items_in_a_line, numbers.Integral):
        return None
    return Fault(f"items_in_a_line of {task.name} must be a whole number, not {quoted(task.items_in_a_line)}.", False)


def _no_episodes(sample: Sample) -> Fault | None:
    return None if sample.test_episodes else Fault(f"{sample.task} gives no episodes. Have `episodes` yield some.")


def _unused_steps(sample: Sample) -> Fault | None:
    kind = type(sample.task)
    maker = next(base for base in kind.__mro__ if "episode" in vars(base))
    if kind.steps is not Task.steps and kind.episodes is Task.episodes and is_built_in(maker) and maker is not Task:
        return Fault(
            f"`steps` of {kind.__name__} would be ignored, since {maker.__name__} makes its episodes without it. "
            "Subclass ListTask or Task, or override `episode`."
        )
    return None


def _nothing_to_learn(sample: Sample) -> Fault | None:
    task = sample.task
    if task.wants == "reward":  # random play may never meet a reward that a good agent does
        return None
    if task.judges_actions and not task.uses_list:
        return Fault(f"{task} scores actions but has no list. For answer = 'output', subclass Task, not ListTask.")
    if not task.judges_actions and any(not np.isnan(episode.answers).all() for episode in sample.many_episodes()):
        return None
    if not task.uses_list:
        return Fault(f"no step of {task.name} asks for an answer. Give some one: Step(inputs, answer=...).")
    if not any(map(_has_teacher, sample.many_episodes())):
        return Fault(
            f"{task} has no teacher: every step's action is NO_OP, and a list task takes its answers from the "
            "teacher's list. Give the right actions, as in Step(inputs, Action.PUSH, item), or subclass Task and "
            "give Step(inputs, answer=...)."
        )
    if not task.judges_actions:
        return Fault(f"no step of {task.name} asks for an answer, as its teacher pops nothing. Use fitness actions.")
    return None


def _has_teacher(episode: Episode) -> bool:
    return bool((episode.actions != Action.NO_OP).any())


def _unknown_actions(sample: Sample) -> Fault | None:
    for episode in sample.episodes:
        for step in np.flatnonzero(~np.isin(episode.actions, list(Action))):
            message = f"step {step + 1} of {sample.task} has the action {episode.actions[step]}. Give an Action."
            return Fault(message, sample.task.judges_actions)
    return None


def _non_finite_inputs(sample: Sample) -> Fault | None:
    # An agent can compare and divide by an infinity, but it can tell nothing from a NaN.
    for is_wrong, fatal in ((np.isnan, True), (np.isinf, False)):
        for episode in sample.episodes:
            for step, column in np.argwhere(is_wrong(episode.inputs)):
                where = f"input {sample.task.inputs[column]} of {sample.task}"
                return Fault(
                    f"{where} is {episode.inputs[step, column]} at step {step + 1}. Give a finite number.", fatal
                )
    return None


def _unnamed_codes(sample: Sample) -> Fault | None:
    task = sample.task
    for column, alphabet in enumerate(lexicon_of(task).alphabets):
        if alphabet.numbers != () or lexicon_of(task).ask is not None:
            continue
        for episode in sample.episodes:
            for value in np.setdiff1d(episode.inputs[:, column], list(alphabet.name_of)):
                return Fault(
                    f"input {task.inputs[column]} of {task.name} is {value:g}, which has no name in symbol_names. "
                    "Add one, or give a dict from code to name if its other values are numbers."
                )
    return None


def _non_finite_items(sample: Sample) -> Fault | None:
    for episode in sample.episodes:
        for step in np.flatnonzero(~np.isfinite(episode.items) & (episode.actions == Action.PUSH)):
            return Fault(f"step {step + 1} of {sample.task} pushes {episode.items[step]}. Give a finite item.", False)
    return None


def _non_finite_rewards(sample: Sample) -> Fault | None:
    for episode in sample.episodes:
        if episode.rewards is not None:
            for step in np.flatnonzero(~np.isfinite(episode.rewards)):
                where = f"step {step + 1} of {sample.task}"
                return Fault(f"the reward at {where} is {episode.rewards[step]}. Give a finite number.")
    return None


def _infinite_answers(sample: Sample) -> Fault | None:
    if not sample.task.judges_actions and any(np.isinf(episode.all_answers).any() for episode in sample.episodes):
        return Fault(f"{sample.task} asks for an infinite answer, which no output matches. Give a finite number.")
    return None


def _ignored_actions(sample: Sample) -> Fault | None:
    if not sample.task.uses_list and any(_has_teacher(episode) for _, episode in sample.taught):
        return Fault(f"{sample.task} has no list, so its actions are ignored. Drop them, or subclass ListTask.", False)
    return None


def _teachers_answers(task: Task, episode: Episode) -> Iterator[float | None]:
    teacher = ListMemory()
    for action, item in zip(episode.actions.tolist(), episode.items.tolist(), strict=True):
        yield teacher.answer(task.answer, teacher.act(action, item))


def _is_lost(task: Task, given: object, kept: float | None) -> bool:
    """Whether an answer was given, and is not the one that counts."""
    if not isinstance(given, numbers.Real | np.bool_):
        return given is not None
    if math.isnan(given) or given == kept:
        return False
    return kept is None or not math.isclose(given, kept, rel_tol=1e-6, abs_tol=task.tolerance)


def _ignored_answers(sample: Sample) -> Fault | None:
    """An answer that agrees with the teacher's list says nothing new, and a 0 where the list gives none is a filler."""
    task, filler = sample.task, None
    if not task.uses_list or not any(map(_has_teacher, sample.episodes)):
        return None
    for steps, episode in sample.taught:
        rows = zip(steps, _teachers_answers(task, episode), episode.answers.tolist(), strict=False)
        for number, (step, teachers, judged) in enumerate(rows, 1):
            given = getattr(step, "answer", None)
            if _is_lost(task, given, teachers) and (task.judges_actions or _is_lost(task, given, judged)):
                fault = _lost_answer(task, number, given, teachers)
                if teachers is not None or not (np.isscalar(given) and given == 0):
                    return fault
                filler = filler or fault._replace(fatal=False)
    return filler


def _lost_answer(task: Task, step: int, given: object, teachers: float | None) -> Fault:
    instead = "none" if teachers is None else f"{teachers:g}"
    return Fault(
        f"the answer {quoted(given)} at step {step} of {task} would be ignored: a list task takes its answers from "
        f"the teacher's list, which gives {instead} there. Leave `answer` out, have the teacher pop it, or subclass "
        "Task to score an output."
    )


def _unscored_answers(sample: Sample) -> Fault | None:
    """Arrays need answers of some kind, and a subclass may inherit stale ones, so this stops no training."""
    task = sample.task
    if sample.taught or not task.judges_actions:
        return None
    for episode in sample.episodes:
        pairs = zip(episode.answers.tolist(), _teachers_answers(task, episode), strict=True)
        for number, (given, teachers) in enumerate(pairs, 1):
            if _is_lost(task, given, teachers):
                return Fault(
                    f"the answer {given:g} at step {number} of {task} is not that of the teacher's list, and only "
                    "actions are scored. Make it NaN, or score it with fitness outcome.",
                    False,
                )
    return None


def _unrepeatable(sample: Sample) -> Fault | None:
    if list(map(_contents, sample.test_episodes)) == list(map(_contents, sample.drawn_again())):
        return None
    source = "the seed that `reset` is given" if sample.task.wants == "reward" else "`rng`"
    return Fault(
        f"one seed does not repeat the episodes of {sample.task}, so a run cannot be repeated. Draw from {source} "
        "alone, not from `random` or `np.random`, and keep nothing between episodes.",
        False,
    )


def _contents(episode: Episode) -> list[bytes]:
    parts = (episode.inputs, episode.items, episode.actions, episode.all_answers, episode.rewards)
    return [values.tobytes() for values in parts if values is not None]


# Episodes are drawn only if none of these finds a fatal fault.
OF_DECLARATIONS: list[Callable[[Task], Fault | None]] = [
    _texts,
    _kind_of_answer,
    _feedback,
    _inputs,
    _size_option,
    _tolerance,
    _classes,
    _answers_per_step,
    _names,
    _options,
    _items_in_a_line,
    _name,
]
OF_EPISODES: list[Callable[[Sample], Fault | None]] = [
    _no_episodes,
    _unused_steps,
    _nothing_to_learn,
    _unknown_actions,
    _non_finite_inputs,
    _unnamed_codes,
    _non_finite_items,
    _non_finite_rewards,
    _infinite_answers,
    _ignored_actions,
    _ignored_answers,
    _unscored_answers,
    _unrepeatable,
]
