"""Fitness of a whole population, with each distinct case scored once."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from memgp.tasks import Episode, Task
from memgp.tasks.episode import Floats, Ints
from memgp.tasks.teacher import ListMemory

from ..runtime.batch import batch_of, judged_steps
from ..runtime.execution import NO_MARKS, Marks, Packed, judged_counts, kernel, mistakes, right_steps
from ..runtime.program import Programs, starts_of


class Cases(NamedTuple):
    """The distinct pairs of inputs and right action, earliest first, and where each first occurs.

    Case i first occurs in episode `episodes[k]` at `steps[k]`, for k from `starts[i]` to `starts[i + 1]`.
    """

    columns: Floats
    actions: Ints
    starts: Ints
    episodes: Ints
    steps: Ints


def taught_rows(task: Task, episode: Episode) -> Floats:
    """For each step, what an agent reads while it has made no mistake, and then the right action."""
    ends = []
    if names := task.list_ends:
        teacher = ListMemory()
        for action, item in zip(episode.actions.tolist(), episode.items.tolist(), strict=True):
            ends.append(teacher.ends(names))
            teacher.act(action, item)
    return np.column_stack([episode.inputs, np.reshape(ends, (len(episode), len(names))), episode.actions])


def _row_keys(rows: Floats) -> Ints:
    """Equal rows get equal numbers, rising in order of first appearance."""
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * 8}").ravel()
    _, firsts, keys = np.unique(as_bytes, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[keys]


def distinct_cases(tables: Sequence[Floats]) -> Cases:
    episodes = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    steps = np.concatenate([np.arange(len(table)) for table in tables])
    order = np.argsort(steps, kind="stable")
    rows, episodes, steps = np.concatenate(tables)[order], episodes[order], steps[order]
    keys = _row_keys(rows)
    firsts = np.sort(np.unique(keys * len(tables) + episodes, return_index=True)[1])
    firsts = firsts[np.argsort(keys[firsts], kind="stable")]
    starts = starts_of(np.bincount(keys[firsts]))
    table = rows[firsts[starts[:-1]]]
    columns = np.ascontiguousarray(table[:, :-1].T)
    return Cases(columns, table[:, -1].astype(np.int64), starts, episodes[firsts], steps[firsts])


def wrong_cases(programs: Programs, cases: Cases) -> Marks:
    wrong = np.zeros((len(programs.code_starts) - 1, len(cases.actions)), bool)
    kernel().score_cases(programs, cases, wrong, np.zeros((0, 0), np.int64))
    return wrong


class Scorer(Protocol):
    def fitness(self, programs: Programs) -> Floats:
        """The percentage of judged steps that come before each episode's first mistake."""


class EpisodeScorer:
    """Plays each distinct episode once. It serves any program on any task."""

    def __init__(self, task: Task, episodes: Sequence[Episode]) -> None:
        alike: dict[bytes, list[Episode]] = {}
        items_matter = bool(task.list_ends) or not task.judges_actions
        for episode in episodes:
            key = episode.inputs.tobytes() + episode.actions.tobytes()
            if items_matter:
                key += episode.items.tobytes() + episode.answers.tobytes()
            alike.setdefault(key, []).append(episode)
        self.batch = batch_of(task, [group[0] for group in alike.values()])
        self._weights = np.array([len(group) for group in alike.values()])
        self._total = max(1, int(judged_counts(self.batch) @ self._weights))

    def fitness(self, programs: Packed) -> Floats:
        fitness: Floats = 100 * (right_steps(programs, self.batch) @ self._weights) / self._total
        return fitness

    def wrong(self, programs: Packed) -> Marks:
        return mistakes(programs, self.batch)[:, judged_steps(self.batch)]


class CaseScorer:
    """The same fitness for stateless teams under a teacher, without walking the episodes."""

    def __init__(self, task: Task, episodes: Sequence[Episode]) -> None:
        self._cases = distinct_cases([taught_rows(task, episode) for episode in episodes])
        self._lengths = np.array([len(episode) for episode in episodes])

    def fitness(self, programs: Programs) -> Floats:
        reached = np.tile(self._lengths, (len(programs.code_starts) - 1, 1))
        kernel().score_cases(programs, self._cases, NO_MARKS, reached)
        fitness: Floats = 100 * reached.sum(axis=1) / self._lengths.sum()
        return fitness
