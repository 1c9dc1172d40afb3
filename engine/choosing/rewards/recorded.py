"""Learning from recorded rewards, compiled. A case is a step, and its loss is what the best action would have added."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from memgp.tasks import Episode
from memgp.tasks.environments.base import roll_out
from memgp.tasks.environments.recording import Recording, record
from memgp.tasks.episode import Floats, Ints

from ...objectives.reward import Reward
from ...runtime.acting import actors_of
from ...runtime.data import typed
from ...runtime.wired import LANES
from ..alphabet import Alphabet
from ..genome import Genome, Genomes
from ..polishing import Polish, Polisher
from ..population import Nursery, Population
from ..scoring import AnswerTrial
from ..selection import Losses
from .course import Disagreement, Seeds

# The pool has at least LANES episodes and so many steps, unless playing it would take more real steps than these.
_POOL_STEPS, _MOST_REAL_STEPS, _LEAST_EPISODES = 1500, 300_000, 4
_TRIALS, _TRIAL_STEPS, _MOST_CASES = 128, 800, 2000
_LESSONS_KEPT, _LESSONS_DRAWN = 32, 2
_LARGEST_LOSS = 1e30


class RecordedTrial:
    def __init__(self, alphabet: Alphabet, recordings: Sequence[Recording], most_cases: int | None = None) -> None:
        # In the order in which an AnswerTrial holds them.
        recordings = sorted(recordings, key=lambda recording: len(recording.inputs), reverse=True)
        rewards = np.concatenate([recording.rewards for recording in recordings])
        regrets = np.minimum(rewards.max(axis=1, keepdims=True) - rewards, _LARGEST_LOSS).astype(np.float32)
        rows = np.where(regrets.any(axis=1), np.arange(len(regrets)), np.nan)
        ends = np.cumsum([len(recording.inputs) for recording in recordings])
        episodes = list(map(_as_episode, recordings, np.split(rows, ends[:-1])))
        self._trial = AnswerTrial(alphabet, episodes, most_cases, regrets)
        self._best = np.array([recording.best_total for recording in recordings])
        self._thinning = np.count_nonzero(~np.isnan(rows)) / max(1, self._trial.case_count)

    def losses(self, genomes: Genomes) -> Losses:
        return self._trial.losses(genomes)

    def mean_returns(self, losses: Losses) -> Floats:
        means: Floats = self._best.mean() - losses.sum(axis=1, dtype=float) * self._thinning / len(self._best)
        return means

    def returns(self, genomes: Genomes) -> Floats:
        lost = [np.bincount(self._trial.owners, row, len(self._best)) for row in self.losses(genomes)]
        returns: Floats = self._best - np.array(lost)
        return returns


def _as_episode(recording: Recording, rows: Floats) -> Episode:
    return Episode(recording.inputs, np.zeros(len(rows)), np.zeros(len(rows), np.int64), rows, len(rows))


def record_pool(objective: Reward, seeds: Sequence[int]) -> list[Recording]:
    """Raises a Disagreement if the actions change more than their own rewards."""
    pool: list[Recording] = []
    steps, first_step = 0, objective.environment_steps
    for seed in seeds:
        pool.append(_recording(objective, seed))
        steps += len(pool[-1].inputs)
        is_dear = objective.environment_steps - first_step >= _MOST_REAL_STEPS and len(pool) >= _LEAST_EPISODES
        if is_dear or (len(pool) >= LANES and steps >= _POOL_STEPS):
            break
    return pool


def _recording(objective: Reward, seed: int) -> Recording:
    with objective.counted_world() as world:
        recording = record(objective.task, world, seed)
    if recording is None:
        raise Disagreement
    return recording


class RecordedCourse:
    finalists, idle_limit, generations_per_node, wait_per_failure = 1, 50, 4, 10

    def __init__(self, objective: Reward, alphabet: Alphabet, size: int, pool: list[Recording]) -> None:
        self._objective, self.alphabet, self._pool = objective, alphabet, pool
        self.nursery = Nursery(alphabet, size)
        self._polisher = Polisher(self, self.nursery)
        self._yardstick = RecordedTrial(alphabet, pool)
        self._set_lessons([])
        # While a team is polished, no cheaper one may lose more than it does.
        self._allowed_loss = 0.0

    def _set_lessons(self, lessons: list[Recording]) -> None:
        self._lessons = lessons[-_LESSONS_KEPT:]
        self._trials: dict[int, RecordedTrial] = {}
        self._everything = RecordedTrial(self.alphabet, self._pool + self._lessons)

    def draw(self) -> RecordedTrial:
        number = random.randrange(_TRIALS)
        if number not in self._trials:
            chooser = random.Random(f"{self._pool[0].seed}/{number}")
            count = round(_TRIAL_STEPS / np.mean([len(recording.inputs) for recording in self._pool]))
            drawn = chooser.sample(self._pool, min(len(self._pool), max(_LEAST_EPISODES, count)))
            drawn += chooser.sample(self._lessons, min(len(self._lessons), _LESSONS_DRAWN))
            self._trials[number] = RecordedTrial(self.alphabet, drawn, _MOST_CASES)
        return self._trials[number]

    def measure(self, genomes: Genomes) -> Floats:
        return self._yardstick.returns(genomes)

    def confirm(self, genome: Genome) -> None:
        self._require_agreement(genome, random.choice(self._pool))

    def _require_agreement(self, genome: Genome, recording: Recording) -> None:
        actor = actors_of(self.alphabet.team(genome).compile(self.alphabet.task).pruned())()
        with self._objective.counted_world() as world:
            episode = roll_out(world, actor, recording.seed)
        if not recording.explains(episode, episode.outputs[:, 0].astype(int).tolist()):
            raise Disagreement

    def allows_no_better(self, genome: Genome) -> bool:
        if self._loss(genome):
            return False
        seeds = self._objective.task.seeds(len(self._pool), random.getrandbits(62), "validation")
        for recording in record_pool(self._objective, seeds):
            self._require_agreement(genome, recording)
            if RecordedTrial(self.alphabet, [recording]).losses(genome[None]).any():
                self._set_lessons([*self._lessons, recording])
                return False
        return True

    def learn(self, genome: Genome, seed: int) -> None:
        recording = _recording(self._objective, seed)
        self._require_agreement(genome, recording)
        self._set_lessons([*self._lessons, recording])

    def polish(self, polish: Polish, last: Population, bags: Ints) -> tuple[Population, int, bool]:
        self._allowed_loss = self._loss(self.alphabet.row(polish.start))
        return self._polisher.generation(polish, last, bags), self.nursery.size, self._polisher.is_done(polish)

    def finds_fault(self, genome: Genome) -> bool:
        return self._loss(genome) > self._allowed_loss

    def _loss(self, genome: Genome) -> float:
        return float(self._everything.losses(genome[None]).sum(dtype=float))

    def save(self) -> Any:
        return [lesson.seed for lesson in self._lessons]

    def load(self, data: Any) -> None:
        self._set_lessons([_recording(self._objective, seed) for seed in typed(data, Seeds)[-_LESSONS_KEPT:]])
