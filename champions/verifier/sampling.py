"""Real episodes, drawn by the task's own code, and the failures among them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from memgp.engine.runtime.execution import affordable, failures
from memgp.engine.runtime.program import Program
from memgp.tasks import Episode, InputError, Task
from memgp.tasks.options import Span
from memgp.tasks.strings import StringTask
from memgp.tasks.task import Purpose, check_shapes, is_built_in

from .effort import EVERY_LENGTH, Effort

_SMALL_SIZES = range(1, 31)
_FAR_PAST_TRAINING = 10_000


def sized_episodes(task: Task, counts: Iterable[tuple[int, int]], most_steps: int = 300_000) -> Iterator[Episode]:
    """For each size and count, random episodes of that size. Sizes that the task does not allow are left out."""
    if not task.size_option:
        return
    for size, count in counts:
        try:
            sized = task.sized(size)
        except InputError:
            continue
        rng = np.random.default_rng(size)
        yield from _up_to(most_steps, (_with_size(sized, sized.episode(rng)) for _ in range(count)))


def _with_size(task: Task, episode: Episode) -> Episode:
    """A user's task may not say what size its episodes have. If its option has one value, that is their size."""
    if task.size_option and not is_built_in(type(task)):
        size = getattr(task, task.size_option)
        if isinstance(size, Span) and size.low == size.high:
            size = size.low
        if isinstance(size, int):
            episode.size, episode.size_counts_steps = size, False
    return episode


def has_sizes(task: Task) -> bool:
    """Whether an option makes the episodes longer. A user's task may inherit such an option, and ignore it."""
    if not task.size_option or is_built_in(type(task)):
        return bool(task.size_option)
    sized = sized_episodes(task, [(size, 2) for size in (1, 2, 3, 10, 41, 500)], 1000)
    return len({len(episode) for episode in (*sized, *task.episodes(3))}) > 1


def listed_sizes(task: Task, largest: int, most_steps: int) -> Iterator[list[Episode]]:
    """All the episodes of size 1, then all of size 2, and so on, while the task lists them and the steps last."""
    if not isinstance(task, StringTask) or not _lists_what_it_draws(task):
        return
    for size in range(1, largest + 1):
        try:
            task.sized(size)
        except InputError:
            return
        episodes = []
        for episode in task.every_episode(size, most_steps) or ():
            episodes.append(check_shapes(task, episode))
            most_steps -= len(episode)
            if most_steps < 0:
                return
        if not episodes:
            return
        yield episodes


def _lists_what_it_draws(task: StringTask) -> bool:
    """A user's class that draws in its own way may inherit a list of strings that are not its own."""
    own = [vars(kind) for kind in type(task).__mro__ if not is_built_in(kind)]
    if any(name in names for names in own for name in ("episode", "episodes")):
        return False
    for names in own:
        if "strings" in names:
            return True
        if "draw" in names or "least_length" in names or "check" in names:
            return False
    return True


def sizes_start_at_one(task: Task) -> bool:
    """A user's task may allow a size of 0, which no search tries."""
    try:
        if task.size_option:
            task.rules()[task.size_option].read(task.size_option, 0)
    except InputError:
        return True
    return not task.size_option


def own_episodes(task: Task, count: int) -> Iterator[Episode]:
    return _drawn(task, affordable(task, count, 300_000), "validation")


def _drawn(task: Task, count: int, purpose: Purpose) -> Iterator[Episode]:
    episodes = task.episodes(count, 0, purpose)
    if purpose != "test" and task.training_limit is not None:  # their sizes are not the option's
        return episodes
    return (_with_size(task, episode) for episode in episodes)


def spot_checks(task: Task, count: int, most_steps: int) -> Iterator[Episode]:
    """A few episodes of the task as it is, and of other sizes, against which to hold a claim."""
    purposes: tuple[Purpose, ...] = ("validation", "test")
    for purpose in purposes:
        yield from _up_to(most_steps // 2, _drawn(task, 5 * count, purpose))
    yield from _up_to(most_steps, sized_episodes(task, [(size, count) for size in (*range(1, 9), 30, 100)]))


def kept_spot_checks(task: Task, count: int) -> list[Episode]:
    """Every proof on a task meets the same ones. They are drawn once, unless a user's code may draw them otherwise."""
    draw = _drawn_spot_checks if is_built_in(type(task)) else _drawn_spot_checks.__wrapped__
    return draw(task, count)


@lru_cache(maxsize=4)
def _drawn_spot_checks(task: Task, count: int) -> list[Episode]:
    return list(spot_checks(task, count, 1000 * count))


def samples(task: Task, effort: Effort, covered: int, one_per_size: bool) -> list[Episode]:
    """Small episodes beyond the sizes that are `covered`, then the task's own, then long ones."""
    small = [(size, effort.samples) for size in _SMALL_SIZES if size > covered]
    own = list(own_episodes(task, 10 * effort.samples))
    largest, long_steps = EVERY_LENGTH, 10_000
    if task.training_limit is not None:
        # Validation keeps to the training sizes there, and the sizes beyond them are what the task is about.
        own += _up_to(3000 * effort.samples, _drawn(task, 10 * effort.samples, "test"))
        largest, long_steps = _FAR_PAST_TRAINING, 50_000
    long = [(size, 2) for size in effort.long_sizes if size > covered and (one_per_size or size <= largest)]
    return [*sized_episodes(task, small), *own, *sized_episodes(task, long, long_steps)]


def first_failure(program: Program, task: Task, episodes: Iterable[Episode]) -> Episode | None:
    return next((episode for _, episode in failures(program, task, episodes)), None)


def shrink(program: Program, task: Task, failing: Episode, passing_size: int, one_per_size: bool) -> Episode:
    """Halve the gap between a size that passes and one that fails."""
    count = 1 if one_per_size else 20
    while task.size_option and failing.size - passing_size > 1:
        size = (passing_size + failing.size) // 2
        if shorter := first_failure(program, task, sized_episodes(task, [(size, count)], 20_000)):
            if shorter.size >= failing.size:  # a user's task may count its size otherwise
                break
            failing = shorter
        else:
            passing_size = size
    return failing


def _up_to(most_steps: int, episodes: Iterable[Episode]) -> Iterator[Episode]:
    """Stops after the episode that passes the limit."""
    steps = 0
    for episode in episodes:
        yield episode
        steps += len(episode)
        if steps > most_steps:
            return
