"""Learning from recorded rewards, compiled. A case is a step, and its loss is what the best action would have added."""

import logging
import random
from collections.abc import Sequence
from functools import cached_property
from typing import NoReturn

import numpy as np

from memgp.tasks.environments.base import roll_out
from memgp.tasks.environments.recording import Recording, record
from memgp.tasks.episode import Floats, Ints

from ....objectives.returns import Returns
from ....objectives.reward import Reward
from ....runtime.acting import actors_of
from ....runtime.jit import bare
from ....runtime.lanes.blocks import block_of
from ....runtime.lanes.forms import LANES, Block
from ....search.learner import Assignment
from ....search.reviewer import Grade
from ...crew import Brood
from ...front import Candidate
from ...genomes.assembly import FIRST_INPUT
from ...genomes.genome import Genome, Genomes, gathered, key_of
from ...genomes.primitives import Primitives
from ...restarts import Restart
from ...selection.graded import Losses, graded_lexicase
from ..cases import Example, draw, steps_of
from ..delays import delays
from ..scoring import Scores, Superseded
from .base import LARGEST_LOSS, RewardScoring, Saved
from .live import LiveScoring
from .racing import is_beyond_chance

# The pool has at least LANES episodes and so many steps, unless playing it would take more real steps than these.
_POOL_STEPS, _MOST_REAL_STEPS, _LEAST_EPISODES = 1500, 300_000, 4
_SAMPLE_STEPS = 800
_COUNTEREXAMPLES_KEPT, _COUNTEREXAMPLES_DRAWN = 32, 2


def record_pool(objective: Reward, seeds: Sequence[int]) -> list[Recording] | None:
    """None if the actions change more than their own rewards."""
    pool: list[Recording] = []
    steps, first_step = 0, objective.environment_steps
    for seed in seeds:
        if (recording := _recording(objective, seed)) is None:
            return None
        pool.append(recording)
        steps += len(recording.inputs)
        is_dear = objective.environment_steps - first_step >= _MOST_REAL_STEPS and len(pool) >= _LEAST_EPISODES
        if is_dear or (len(pool) >= LANES and steps >= _POOL_STEPS):
            break
    return pool


def _recording(objective: Reward, seed: int) -> Recording | None:
    with objective.counted_world() as world:
        return record(objective.task, world, seed)


class _Tape:
    """Recordings end to end. A step on which all actions earn the same is no case."""

    def __init__(self, recordings: Sequence[Recording], primitives: Primitives) -> None:
        rewards = np.concatenate([recording.rewards for recording in recordings])
        self.regrets = np.minimum(rewards.max(axis=1, keepdims=True) - rewards, LARGEST_LOSS).astype(np.float32)
        examples = [Example(each.inputs, np.full((len(each.inputs), 1), np.nan)) for each in recordings]
        # An agent that reads its reward is fed it after every step.
        self._fed = rewards if primitives.reward_column is not None else None
        self._fed_row = FIRST_INPUT + (primitives.reward_column or 0)
        is_case = self.regrets.any(axis=1) | (self._fed is not None)
        self.steps = steps_of(examples, primitives)._replace(is_case=is_case)

    def block(self, episodes: Ints) -> Block:
        block = block_of(self.steps, episodes)
        if self._fed is None:
            return block
        rewards, cases = np.zeros((len(block.running), block.inputs.shape[2], self._fed.shape[1])), block.cases
        rewards[cases["step"], cases["lane"]] = self._fed[cases["row"]]
        return block._replace(rewards=rewards, reward_row=self._fed_row)

    @cached_property
    def whole(self) -> Block:
        return self.block(np.arange(len(self.steps.starts) - 1))


@bare
def _look_up_regrets(actions: Floats, rows: Ints, regrets: Losses, losses: Losses) -> None:
    for program in range(len(losses)):
        for case in range(len(rows)):
            losses[program, case] = regrets[np.uint64(rows[case]), np.uint64(actions[program, case, 0])]


class RecordedScoring(RewardScoring):
    """A loss is the mean regret of an episode."""

    haste, wait_per_failure = 2, 10

    def __init__(self, assignment: Assignment, rows: Floats, pool: list[Recording]) -> None:
        super().__init__(assignment, rows)
        self.objective.recorded = True
        self.pool, self._best_totals = pool, np.array([recording.best_total for recording in pool])
        self._validation = self._tape = _Tape(pool, self.primitives)
        self._failed: list[Recording] = []
        lengths = [len(recording.inputs) for recording in pool]
        self._sample_size = min(len(pool), max(_LEAST_EPISODES, round(_SAMPLE_STEPS / np.mean(lengths))))
        self._longest_delay = max(lengths) - 1 if self.tuning.delays else 0

    def _regrets(self, brood: Brood, tape: _Tape, block: Block) -> Losses:
        """By program and case."""
        actions = self.crew.play(brood, block, watched=1).seen
        losses = np.empty(actions.shape[:2], np.float32)
        _look_up_regrets(actions, np.ascontiguousarray(block.cases["row"]), tape.regrets, losses)
        return losses

    def _total_regrets(self, genomes: Genomes, tape: _Tape) -> Floats:
        totals: Floats = self._regrets(Brood.of(genomes), tape, tape.whole).sum(axis=1, dtype=float)
        return totals

    def score(self, brood: Brood, restart: Restart) -> Scores:
        self.wait = max(0, self.wait - 1)
        failed = np.arange(len(self._failed)) + len(self.pool)
        drawn = [
            draw(np.arange(len(self.pool)), self._sample_size),
            draw(failed, min(len(failed), _COUNTEREXAMPLES_DRAWN)),
        ]
        episodes = np.concatenate(drawn)
        regrets = self._regrets(brood, self._tape, self._tape.block(episodes))
        losses = regrets.sum(axis=1).astype(float) / len(episodes)
        return Scores(losses, lambda sizes, seed: graded_lexicase(regrets, sizes, self.tuning, seed))

    def guesses(self, restart: Restart) -> Sequence[Genome]:
        share = (self.assignment.settings.population or 0) // 3
        first = share * (restart.age // self.haste)
        return delays(self.primitives, self._longest_delay, range(first, first + share))

    def validation_returns(self, genomes: Genomes) -> Floats:
        tape = self._validation
        owners = np.searchsorted(tape.steps.starts, tape.whole.cases["row"], side="right") - 1
        regrets = self._regrets(Brood.of(genomes), tape, tape.whole)
        returns: Floats = self._best_totals - np.array([np.bincount(owners, row, len(self.pool)) for row in regrets])
        return returns

    def validate(self, genomes: Genomes) -> Floats:
        returns = self.validation_returns(genomes)
        self.validated = {
            key_of(each): Returns.of(self.task, row) for each, row in zip(genomes, returns.tolist(), strict=True)
        }
        losses: Floats = np.maximum(0.0, (self._best_totals - returns).mean(axis=1).round(12))
        return losses

    def beats_champion(self, loss: float, score: Returns) -> bool:
        """One that is never worse, and sometimes better, owes that to no luck either."""
        standing = self.objective.standing
        if standing is None or len(standing.returns) != len(score.returns):
            return True
        gains = (np.array(score.returns) - standing.returns).round(9)
        return is_beyond_chance(gains) or bool(gains.min() >= 0 and gains.max() > 0)

    def examine(self, candidate: Candidate, champion: Candidate) -> Grade:
        """A recording tries one action at a time, so it may miss a reward that takes several together."""
        grade = super().examine(candidate, champion)
        if grade is Grade.UNFAULTED and self.task.goal is not None:
            self._go_on_live("has a target that its recorded rewards do not reach")
        return grade

    def fitness(self, loss: float) -> float:
        return float(self._best_totals.mean()) - loss

    def is_flawless(self, loss: float) -> bool:
        return loss == 0

    def crown(self, champion: Candidate, grade: Grade) -> None:
        self._require_agreement(champion.genome, random.choice(self.pool))
        super().crown(champion, grade)

    def _require_agreement(self, genome: Genome, recording: Recording | None) -> Recording:
        """If the real environment treats this program otherwise than the recording does, the search goes on live."""
        if recording is not None:
            with self.objective.counted_world() as world:
                episode = roll_out(world, actors_of(self.program(genome))(), recording.seed)
            if recording.explains(episode, episode.outputs[:, 0].astype(int).tolist()):
                return recording
        self._go_on_live("does not always act as it was recorded")

    def _go_on_live(self, reason: str) -> NoReturn:
        message = "%s %s, so the search goes on in the environment itself, more slowly."
        logging.getLogger("memgp").warning(message, self.task.name, reason)
        self.reviewer.grade, self.objective.nothing_better = Grade.FAULTY, False
        raise Superseded(LiveScoring(self.assignment, self.rows))

    def may_allow_no_better(self, candidate: Candidate) -> bool:
        return not self._total_regrets(gathered([candidate.genome]), self._tape)[0]

    def allows_no_better(self, candidate: Candidate) -> bool:
        if not self.may_allow_no_better(candidate):
            return False
        seeds = self.task.seeds(len(self.pool), random.getrandbits(62), "validation")
        recordings: list[Recording | None] = [*(record_pool(self.objective, seeds) or ())]
        for fresh in recordings or [None]:
            recording = self._require_agreement(candidate.genome, fresh)
            if self._total_regrets(gathered([candidate.genome]), _Tape([recording], self.primitives))[0]:
                self._keep([*self._failed, recording])
                return False
        return True

    def learn(self, genome: Genome, seed: int) -> None:
        self._keep([*self._failed, self._require_agreement(genome, _recording(self.objective, seed))])

    def _keep(self, failed: list[Recording]) -> None:
        self._failed = failed[-_COUNTEREXAMPLES_KEPT:]
        self.counterexamples = [recording.seed for recording in self._failed]
        self._tape = _Tape(self.pool + self._failed, self.primitives)

    def as_good(self, genomes: Genomes, solution: Genome) -> Sequence[int]:
        allowed, *regrets = self._total_regrets(gathered([solution, *genomes]), self._tape)
        return [place for place, regret in enumerate(regrets) if regret <= allowed]

    def restore(self, saved: Saved) -> None:
        failed = [_recording(self.objective, seed) for seed in saved.counterexamples[-_COUNTEREXAMPLES_KEPT:]]
        if any(recording is None for recording in failed):
            raise ValueError("its environment can no longer be recorded")
        self._keep([recording for recording in failed if recording is not None])
        super().restore(saved)
