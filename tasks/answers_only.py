"""A list task posed to an agent that has no list: only the answers count, and the item on offer is an input."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, ClassVar, cast

import numpy as np

from .episode import Episode, Floats, Step
from .task import Purpose, Task
from .teacher import Action


class _AnswersOnly:
    """Goes before the list task's class, which keeps its name and its options and draws the episodes."""

    list_task_type: ClassVar[type[Task]]
    options: dict[str, Any]

    feedback: ClassVar[tuple[str, ...]] = ()
    answer = "output"
    classes: ClassVar[int | None] = None
    usual_memory = "auto"
    judges_actions = False
    tolerance = 0.0
    # What the list task says for the verifier's sake is about the teacher's list.
    moves = Task.moves
    one_episode_per_size = False
    noise_bound = 0.0

    @cached_property
    def list_task(self) -> Task:
        return self.list_task_type(**self.options)

    @property
    def inputs(self) -> tuple[str, ...]:
        names, item = self.list_task.inputs, "item"
        while item in names:
            item += "_"
        return (*names, item)

    def episode(self, rng: np.random.Generator) -> Episode:
        return _with_item_as_input(self.list_task.episode(rng))

    def episodes(self, count: int, seed: int = 0, purpose: Purpose = "test") -> Iterator[Episode]:
        return map(_with_item_as_input, self.list_task.episodes(count, seed, purpose))

    def covering_episodes(self, largest: int | None = None) -> Sequence[Episode]:
        return [_with_item_as_input(episode) for episode in self.list_task.covering_episodes(largest)]

    def from_words(self, words: Sequence[str]) -> Episode | None:
        episode = self.list_task.from_words(words)
        return None if episode is None else _with_item_as_input(episode)

    def from_rows(self, rows: Floats) -> Episode:
        """The list task checks its own inputs. The items are the rows', and the answers follow from them."""
        taught = self.list_task.from_rows(rows[:, :-1])
        if not taught.is_taught:
            return Task.from_rows(cast(Task, self), rows)
        steps = zip(taught.inputs.tolist(), taught.actions.tolist(), rows[:, -1].tolist(), strict=True)
        return _with_item_as_input(self.list_task.teach([Step(*step) for step in steps], taught.size))


def _with_item_as_input(episode: Episode) -> Episode:
    inputs = np.column_stack([episode.inputs, episode.items])
    posed = Episode(inputs, episode.items, np.full(len(episode), int(Action.NO_OP)), episode.answers, episode.size)
    posed.size_counts_steps = episode.size_counts_steps
    return posed


@cache
def _posed_type(kind: Any) -> type[Task]:
    # It keeps the module, by which memgp's own tasks are told from users'.
    members = {"list_task_type": kind, "__module__": kind.__module__, "__doc__": kind.__doc__}
    return type(kind.__name__, (_AnswersOnly, kind), members)


def answers_only(task: Task) -> Task:
    """The task for an agent that chooses its memory. A task with no list is that already."""
    kind: type = type(task)
    return _posed_type(kind)(**task.options) if task.uses_list else task


def is_posed(kind: type) -> bool:
    """Whether `answers_only` made this class, from one that somebody wrote."""
    return issubclass(kind, _AnswersOnly)


def as_written(task: Task) -> Task:
    """The task as its class was written, with its list if it has one."""
    return task.list_task if isinstance(task, _AnswersOnly) else task
