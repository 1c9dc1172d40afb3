"""The `gymnasium.Env` of each kind of task."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from gymnasium import Env, spaces

from ..episode import Episode
from ..errors import InputError
from ..task import Purpose, Task
from ..teacher import ACTIONS, ListMemory
from .base import RewardTask
from .environment import Environment
from .spaces import UNBOUNDED

Outcome = tuple[Any, float, bool, bool, dict[str, Any]]
_EPISODES_OF_A_SEED = 2**62
_EPISODES_FOR_BOUNDS = 30


def offered(task: Task, purpose: Purpose) -> Env[Any, Any]:
    if isinstance(task, Environment):
        raise InputError(f"{task.name} is a Gymnasium environment already.")
    return OfferedWorld(task, purpose) if isinstance(task, RewardTask) else OfferedEpisodes(task, purpose)


def _numbers(size: int) -> spaces.Box:
    return spaces.Box(-UNBOUNDED, UNBOUNDED, (size,), np.float64)


def _answers(task: Task, purpose: Purpose) -> spaces.Box:
    """Learners sample and scale actions by their bounds, so these are twice the largest answer of some episodes."""
    answers = np.concatenate([episode.all_answers for episode in task.episodes(_EPISODES_FOR_BOUNDS, 0, purpose)])
    bound = max(1.0, 2 * float(np.abs(answers[np.isfinite(answers)]).max(initial=0)))
    return spaces.Box(-bound, bound, (task.answers_per_step,), np.float64)


def _check_action(environment: Env[Any, Any], action: Any) -> None:
    space = environment.action_space
    fits = np.size(action) == space.shape[0] if isinstance(space, spaces.Box) else action in space
    if not fits:
        raise InputError(f"the action {action!r} is not in {space}.")


class OfferedEpisodes(Env[Any, Any]):
    """A right answer, or a teacher's action, earns one part in all that are judged. So a flawless return is 1.

    The action is one of the list's four, or a class, or else the answer as a number. Several answers on a step are
    an array, and are right only together.
    """

    def __init__(self, task: Task, purpose: Purpose) -> None:
        self._task, self._purpose = task, purpose
        self._ends = task.list_ends if task.uses_list else ()
        self.observation_space = _numbers(len(task.inputs) + len(self._ends))
        choices, count = len(ACTIONS) if task.uses_list else task.class_count, task.answers_per_step
        if choices:
            self.action_space = spaces.Discrete(choices) if count == 1 else spaces.MultiDiscrete([choices] * count)
        else:
            self.action_space = _answers(task, purpose)
        self._episodes: Iterator[Episode] | None = None
        # The seed of the episodes, and how many of them have begun.
        self._start: int | None = None
        self._begun = 0
        self._episode: Episode | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        episode = self._next_episode(self._start) if seed is None and self._start is not None else None
        if episode is None:
            self._start = int(self.np_random.integers(2**62)) if seed is None else seed
            self._episodes, self._begun = None, 0
            episode = self._next_episode(self._start)
        assert episode is not None
        self._episode, self._step, self._list = episode, 0, ListMemory()
        self._judged = len(episode) if self._task.judges_actions else int((~np.isnan(episode.answers)).sum())
        return self._observation(episode, 0), {}

    def _next_episode(self, start: int) -> Episode | None:
        if self._episodes is None:
            self._episodes = islice(self._task.episodes(_EPISODES_OF_A_SEED, start, self._purpose), self._begun, None)
        self._begun += 1
        return next(self._episodes, None)

    def __getstate__(self) -> dict[str, Any]:
        """A generator cannot be copied, so a copy draws its episodes again."""
        return vars(self) | {"_episodes": None}

    def step(self, action: Any) -> Outcome:
        episode = self._episode
        if episode is None or self._step == len(episode):
            raise InputError("no episode is under way. Call reset first.")
        _check_action(self, action)
        reward = 1 / self._judged if self._is_right(episode, np.squeeze(action).tolist()) else 0.0
        self._step += 1
        ended = self._step == len(episode)
        return self._observation(episode, min(self._step, len(episode) - 1)), reward, ended, False, {}

    def _is_right(self, episode: Episode, action: Any) -> bool:
        task, answer = self._task, action
        if task.uses_list:
            answer = self._list.answer(task.answer, self._list.act(action, float(episode.items[self._step])))
        if task.judges_actions:
            return bool(action == episode.actions[self._step])
        given = math.nan if answer is None else answer
        return bool((abs(episode.all_answers[self._step] - given) <= task.tolerance).all())

    def _observation(self, episode: Episode, step: int) -> Any:
        return np.array([*episode.inputs[step], *self._list.ends(self._ends)], np.float64)


class OfferedWorld(Env[Any, Any]):
    """A task of ours that has rewards already."""

    def __init__(self, task: RewardTask, purpose: Purpose) -> None:
        self._task, self._purpose = task, purpose
        self._world = (task if purpose == "test" else task.for_training()).open()
        self.observation_space = _numbers(len(task.inputs))
        self.action_space = spaces.Discrete(task.class_count or 0)
        self._start, self._begun = 0, 0
        self._seeds: list[int] = []
        self._ended = True

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or not self._seeds:
            self._start = int(self.np_random.integers(2**62)) if seed is None else seed
            self._seeds, self._begun = [], 0
        if self._begun == len(self._seeds):
            self._seeds = self._task.seeds(2 * self._begun + 1, self._start, self._purpose)
        self._begun, self._ended = self._begun + 1, False
        return np.array(self._world.reset(self._seeds[self._begun - 1])), {}

    def step(self, action: Any) -> Outcome:
        if self._ended:
            raise InputError("no episode is under way. Call reset first.")
        _check_action(self, action)
        row, reward, self._ended = self._world.step([float(action)])
        timed_out = getattr(self._world, "timed_out", False)
        return np.array(row), reward, self._ended and not timed_out, timed_out, {}
