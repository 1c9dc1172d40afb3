"""Episodes as fitness cases, in the form that the lanes executor plays."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from memgp.tasks import Episode, InputError, Task
from memgp.tasks.episode import Floats, Ints

from ...runtime.lanes.blocks import Steps
from ...runtime.lanes.forms import Bits
from ...runtime.names import names_of
from ...runtime.program import starts_of
from ..genomes.primitives import Primitives

SHORT_SIZE, LONG_SIZE = 10, 40
# Where a size already takes this many steps, no larger one counts as short, but the first few always do.
_SHORT_STEPS, _LEAST_SIZES = 48, 4
_POOL_EPISODES, _POOL_STEPS, _LEAST_EPISODES = 1000, 100_000, 4


class Example(NamedTuple):
    """All that a search reads of an episode. `answers` has a column for each output, and NaN where none is asked."""

    inputs: Floats
    answers: Floats

    @classmethod
    def of(cls, episode: Episode) -> "Example":
        return cls(episode.inputs, episode.all_answers)


def steps_of(examples: Sequence[Example], primitives: Primitives) -> Steps:
    inputs, answers = (np.concatenate(arrays, dtype=float) for arrays in zip(*examples, strict=True))
    tokens = np.empty((len(inputs), len(primitives.channels)), np.int8)
    for number, channel in enumerate(primitives.channels):
        tokens[:, number] = channel.tokens(inputs)
    task, starts = primitives.task, starts_of(np.array([len(example.inputs) for example in examples]))
    is_case = ~np.isnan(answers).all(axis=1)
    return Steps(
        names_of(task.lexicon).read_rows(inputs), answers, np.asarray(is_case), tokens, starts, float(task.tolerance)
    )


def joined(first: Steps, second: Steps) -> Steps:
    return Steps(
        np.concatenate([first.inputs, second.inputs]),
        np.concatenate([first.answers, second.answers]),
        np.concatenate([first.is_case, second.is_case]),
        np.concatenate([first.tokens, second.tokens]),
        np.concatenate([first.starts, first.starts[-1] + second.starts[1:]]),
        first.tolerance,
    )


def error_counts(wrong: Bits) -> Ints:
    """For each program, from lanes by step and program."""
    counts: Ints = np.bitwise_count(wrong).sum(axis=0, dtype=np.int64)
    return counts


def draw(deck: Ints, count: int) -> Ints:
    """With replacement, from the global `random`."""
    drawn: Ints = np.take(deck, np.frombuffer(random.randbytes(4 * count), "<u4") % len(deck))
    return drawn


def within(episodes: Iterable[Episode], steps: int) -> list[Episode]:
    """The first episodes, until they have this many steps. There are a few at least."""
    taken: list[Episode] = []
    for episode in episodes:
        taken.append(episode)
        steps -= len(episode)
        if steps <= 0 and len(taken) >= _LEAST_EPISODES:
            break
    return taken


def episodes_by_size(task: Task, seed: int, least: int) -> tuple[list[list[Episode]], list[list[Episode]]]:
    """A list for each short size, and for each long one. A task with no sizes has one list, of at least so many."""
    rng, tasks, short = np.random.default_rng([10, seed]), list(_sizes(task)), 0
    for size, sized in tasks:
        if size > SHORT_SIZE or (short >= _LEAST_SIZES and len(sized.episode(rng)) > _SHORT_STEPS):
            break
        short += 1
    if not short:
        return [within(task.episodes(max(_POOL_EPISODES, least), seed, "training"), _POOL_STEPS)], []
    sized_tasks = [sized for _, sized in tasks]
    return _in_turn(sized_tasks[:short], rng), _in_turn(sized_tasks[short:], rng)


def _sizes(task: Task) -> Iterator[tuple[int, Task]]:
    """The task at each size that it allows and that a search may see."""
    for size in range(1, min(LONG_SIZE, task.training_limit or LONG_SIZE) + 1) if task.size_option else ():
        try:
            yield size, task.sized(size)
        except InputError:
            continue


def _in_turn(tasks: list[Task], rng: np.random.Generator) -> list[list[Episode]]:
    count = _POOL_EPISODES if tasks else 0
    episodes = within((tasks[index % len(tasks)].episode(rng) for index in range(count)), _POOL_STEPS)
    return [episodes[first :: len(tasks)] for first in range(min(len(tasks), len(episodes)))]
