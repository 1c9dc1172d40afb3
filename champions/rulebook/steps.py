"""The steps from which rules are read."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from memgp.engine.runtime.batch import LOG_READ, batch_of
from memgp.engine.runtime.execution import affordable, failures, record
from memgp.engine.runtime.layout import Layout
from memgp.engine.runtime.program import Program
from memgp.tasks import Episode, Task
from memgp.tasks.episode import Floats

_EPISODES, _MOST_STEPS = 100, 20_000


class Place(NamedTuple):
    """A step of one of the test's episodes, by their positions. Episode None is the verifier's counterexample."""

    episode: int | None
    step: int


class Steps:
    """Every step of the test's first episodes, and the telling steps of those that fail.

    `read`, `roles` and `asked` have a row for each of `places`. Only a team that chose its memory logs its roles.
    `blamed` has the rows of first mistakes among the first `tested` episodes and in the counterexample.
    `losses` has for each memory the rows at which it first lost an item, in episodes that were right so far.
    """

    def __init__(self, program: Program, task: Task, tested: int, counterexample: Episode | None = None) -> None:
        self.program, self.task = program, task
        self.episodes = affordable(task, _EPISODES, _MOST_STEPS)
        self.places: list[Place] = []
        self.blamed: set[int] = set()
        self.losses: dict[str, list[int]] = defaultdict(list)
        logs, asked = [], []
        for index, episode in self._chosen(tested, counterexample):
            log, wrong = record(program, batch_of(task, [episode]))
            log, first_mistake = log[:, LOG_READ:], np.flatnonzero(wrong)[:1].tolist()
            losses = _first_losses(program.layout, log[: first_mistake[0] + 1] if first_mistake else log)
            whole = index is not None and index < self.episodes
            kept = list(range(len(episode))) if whole else sorted({*first_mistake, *losses.values()})
            if first_mistake and (index is None or index < tested):
                self.blamed.add(len(self.places) + kept.index(first_mistake[0]))
            for name, step in losses.items():
                self.losses[name].append(len(self.places) + kept.index(step))
            self.places += [Place(index, step) for step in kept]
            logs.append(log[kept])
            asked.append(~np.isnan(episode.answers[kept]))
        self.read, self.roles = np.hsplit(np.concatenate(logs), [program.width])
        self.asked = np.concatenate(asked)

    def _chosen(self, tested: int, counterexample: Episode | None) -> Iterator[tuple[int | None, Episode]]:
        episodes = self.task.episodes(max(tested, self.episodes))
        yield from enumerate(islice(episodes, self.episodes))
        for offset, episode in failures(self.program, self.task, episodes):
            yield self.episodes + offset, episode
        if counterexample is not None:
            yield None, counterexample

    def has_next(self, row: int) -> bool:
        """Whether the next row is the next step."""
        episode, step = self.places[row]
        return row + 1 < len(self.places) and self.places[row + 1] == (episode, step + 1)


def _first_losses(layout: Layout, log: Floats) -> dict[str, int]:
    """For each memory, the first step at which it pushed without a pop, and did not grow."""
    columns, found = dict(zip((*layout.reads, *layout.roles), log.T, strict=False)), {}
    for memory in layout.memories:
        size, push, pop = (columns.get(f"{memory.name}.{part}") for part in ("size", "push", "pop"))
        if size is not None and push is not None and pop is not None:
            for step in np.flatnonzero((np.diff(size) == 0) & (push[:-1] != 0) & (pop[:-1] == 0))[:1].tolist():
                found[memory.name] = step
    return found
