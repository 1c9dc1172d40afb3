"""Learning in the real environment, in as few of its steps as will do.

A generation races on shared seeds. A case is an episode's return, or what it had earned by one of a few steps.
"""

import random
from collections.abc import Sequence

import numpy as np

from memgp.tasks.environments.base import reaches
from memgp.tasks.episode import Floats, Ints

from ....objectives.returns import Returns
from ....search.learner import Assignment
from ...crew import Brood
from ...genomes.genome import Genome, Genomes, gathered, key_of
from ...restarts import Restart
from ...selection.graded import graded_lexicase
from ...selection.selection import Alternating, Selection, tournaments
from ..scoring import Scores
from .base import LARGEST_LOSS, RewardScoring, Saved
from .novelty import unreached
from .racing import is_beyond_chance, is_undecided, race
from .trajectories import Trajectories

# In steps of one program: a race's first round, and all the seeds that a race may use. With limits in episodes.
_FIRST_STEPS, _MOST_FIRST_EPISODES = 40, 32
_POOL_STEPS, _LEAST_POOL, _MOST_POOL = 4000, 9, 3000
# A seed stays in the pool for so many generations. No round begins once a race has taken so many real steps.
_SEED_LIFETIME, _RACE_STEPS = 40, 15_000
# A challenger meets the champion on so many episodes at first. While it is close, that grows up to these limits.
_FIRST_DUEL_EPISODES, _MOST_DUEL_EPISODES, _DUEL_STEPS = 6, 5000, 12_000
_CHECKED_EPISODES, _COUNTEREXAMPLES_KEPT = 18, 8
_TOURNAMENT_SIZE = 12


class LiveScoring(RewardScoring):
    """A loss is a mean return, negated."""

    finalists, haste, is_cheap, keeps_whole_front = 2, 3, False, False

    def __init__(self, assignment: Assignment, rows: Floats) -> None:
        super().__init__(assignment, rows)
        self.objective.recorded = False
        self._validation_seeds = list(
            dict.fromkeys(self.task.seeds(_MOST_DUEL_EPISODES, assignment.settings.seed, "curve"))
        )
        self._raced, self._validated = (
            Trajectories(self.objective, self.primitives, self.crew, self.program) for _ in range(2)
        )
        self._pool: list[int] = []
        self._episode_steps = float(np.mean(list(map(len, assignment.training))))

    def _race_seeds(self) -> list[int]:
        """The pool in a new order, after its oldest seeds have given way. A counterexample may come first."""
        size = round(min(_MOST_POOL, max(_LEAST_POOL, _POOL_STEPS / self._episode_steps)))
        kept = self._pool[-(size - max(1, size // _SEED_LIFETIME)) :]
        self._pool = kept + self.task.seeds(size - len(kept), random.getrandbits(62), "training")
        hard = random.sample(self.counterexamples, min(1, len(self.counterexamples)))
        return list(dict.fromkeys([*hard, *random.sample(self._pool, size)]))

    def score(self, brood: Brood, restart: Restart) -> Scores:
        genomes, seeds, steps_before = brood.made(), self._race_seeds(), self.objective.environment_steps
        count = min(_MOST_FIRST_EPISODES, max(1, round(_FIRST_STEPS / self._episode_steps))) + bool(
            self.counterexamples
        )
        first = self._raced.met_by(genomes, seeds[:count])
        totals = np.clip(first.totals, -LARGEST_LOSS, LARGEST_LOSS)

        def returning(places: Ints, more: Sequence[int]) -> Floats:
            return np.clip(self._raced.met_by(genomes[places], more).returns, -LARGEST_LOSS, LARGEST_LOSS)

        losses = -race(
            totals[:, :, -1], returning, seeds, lambda: self.objective.environment_steps - steps_before < _RACE_STEPS
        )
        steps = np.array([each.steps for each in first.trajectories])[first.places].mean()
        self._episode_steps = float(self._episode_steps + steps) / 2

        def selection(sizes: Ints, seed: int) -> Selection:
            if losses.min() == losses.max() and self.tuning.novelty:
                return graded_lexicase(unreached(first, len(self.task.inputs)), sizes, self.tuning, seed)
            cases = np.ascontiguousarray(-totals.reshape(len(sizes), -1), np.float32)
            by_race = tournaments(losses, sizes, len(sizes), _TOURNAMENT_SIZE, seed)
            return Alternating(graded_lexicase(cases, sizes, self.tuning, seed), by_race)

        return Scores(losses, selection)

    def validate(self, genomes: Genomes) -> Floats:
        """A loss is the champion's, less the gain over it on the same seeds. A gain within chance counts as none."""
        self.validated = {}
        return np.array([self._duel(genome) for genome in genomes])

    def _duel(self, genome: Genome) -> float:
        champion, count = self.champion, _FIRST_DUEL_EPISODES
        pair = gathered([genome, champion.genome if champion else genome])
        while True:
            met = self._validated.met_by(pair, self._validation_seeds[:count])
            own, rivals = np.clip(met.returns, -LARGEST_LOSS, LARGEST_LOSS)
            steps = sum(met.trajectories[place].steps for place in met.places[0].tolist())
            # A few equal episodes are no reason to stop where episodes cost next to nothing.
            is_open = is_undecided(own - rivals) or steps < _POOL_STEPS // 10
            if not is_open or 2 * steps > _DUEL_STEPS or count >= len(self._validation_seeds):
                break
            count *= 3
        self.validated[key_of(genome)] = Returns.of(self.task, own.tolist())
        if champion is None:
            return -float(own.mean())
        gain = float((own - rivals).mean())
        return champion.loss - (gain if gain < 0 or is_beyond_chance(own - rivals) else 0.0)

    def beats_champion(self, loss: float, score: Returns) -> bool:
        return self.champion is None or loss < self.champion.loss

    def is_progress(self, loss: float, record: float | None) -> bool:
        return record is None or loss < record

    def fitness(self, loss: float) -> float:
        return -loss

    def learn(self, genome: Genome, seed: int) -> None:
        self.counterexamples = [*self.counterexamples, seed][-_COUNTEREXAMPLES_KEPT:]

    def as_good(self, genomes: Genomes, solution: Genome) -> Sequence[int]:
        """Most fail at once, so the first that is left plays twice as many episodes in each round."""
        seeds = list(dict.fromkeys(self.counterexamples + self._validation_seeds[:_CHECKED_EPISODES]))
        for place, genome in enumerate(genomes):
            pair, first = gathered([solution, genome]), 0
            while first < len(seeds) and self._is_no_worse(pair, seeds[first : 2 * first + 1]):
                first = 2 * first + 1
            if first >= len(seeds):
                return [place]
        return []

    def _is_no_worse(self, pair: Genomes, seeds: list[int]) -> bool:
        bars, earned = self._validated.met_by(pair, seeds).returns.tolist()
        return all(map(reaches, earned, bars))

    def saved(self) -> Saved:
        saved = super().saved()
        saved.pool, saved.episode_steps = self._pool, self._episode_steps
        saved.raced, saved.validated = self._raced.save(), self._validated.save()
        return saved

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        self._pool, self._episode_steps = saved.pool, saved.episode_steps or self._episode_steps
        self._raced.restore(saved.raced)
        self._validated.restore(saved.validated)
