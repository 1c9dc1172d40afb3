"""Learning from a task's answers. A case is one answer."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ...runtime.data import typed
from ...runtime.lanes.blocks import block_of
from ...runtime.lanes.forms import LANES, Block
from ...search.learner import Assignment
from ...search.reviewer import Grade
from ..crew import Brood
from ..front import Candidate
from ..genomes.genome import Genome, Genomes, gathered
from ..genomes.primitives import Primitives
from ..restarts import Restart
from .cases import Example, draw, episodes_by_size, joined, steps_of
from .judges import ErrorJudge, Judge
from .scoring import Scores, Scoring

_COUNTEREXAMPLES_KEPT, _COUNTEREXAMPLES_DRAWN = 32, 4
# Each size has so many places in the deck from which samples are drawn, or as many as it has episodes.
_PLACES_PER_SIZE = 100
# No level has episodes longer than this.
_LONGEST_LEVEL, _LEAST_EPISODES = 130, 8
_VALIDATION_EPISODES, _VALIDATION_STEPS, _VALIDATED_SIZES = 768, 20_000, 30


@dataclass
class _Saved:
    """An answer is None where none is asked."""

    counterexamples: list[tuple[list[list[float]], list[list[float | None]]]]
    grade: int
    waited: int


class AnswerScoring(Scoring):
    """Samples come from a pool of episodes, and from the counterexamples: those that a seeming solution failed."""

    has_proofs = True

    def __init__(self, assignment: Assignment, stored: Any = None) -> None:
        task, training = assignment.objective.task, assignment.training
        short, long = episodes_by_size(task, assignment.settings.seed, len(training))
        groups = [*short, *long, training]
        self._examples = [Example.of(episode) for group in groups for episode in group]
        rows = np.concatenate([episode.inputs for group in short for episode in group])
        super().__init__(assignment, Primitives(task, assignment.settings, rows, real_answers=task.has_real_answers))
        self._pool = self._steps = steps_of(self._examples, self.primitives)
        self._judge = self._plain_judge = Judge(self.crew, self.tuning)
        if task.has_real_answers:
            self._judge = ErrorJudge(self.crew, self.tuning, max(float(np.nanstd(self._pool.answers)), task.tolerance))
        self.haste = self._judge.haste
        self._lengths = np.diff(self._pool.starts)
        self._counterexamples: list[Example] = []

        by_size = [np.arange(*ends) for ends in pairwise(accumulate(map(len, groups[:-1]), initial=0))]
        places = max(_PLACES_PER_SIZE, *map(len, by_size))
        self._short, self._by_size = len(short), [np.resize(group, places) for group in by_size]
        self.levels = 1 + sum(self._lengths[group].mean() <= _LONGEST_LEVEL for group in by_size[len(short) :])
        self._decks: dict[int, tuple[Ints, int, int]] = {}
        if stored is not None:
            self._restore(stored)

    def _deck(self, level: int) -> tuple[Ints, int, int]:
        """The episodes of that level, how many of them make a sample, and the length of the longest."""
        if level not in self._decks:
            deck = np.concatenate(self._by_size[: self._short + level])
            affordable = max(_LEAST_EPISODES, int(self._judge.sample_cases / self._lengths[deck].mean()))
            self._decks[level] = deck, min(self.tuning.sample_episodes, affordable), int(self._lengths[deck].max())
        return self._decks[level]

    def _sample(self, level: int) -> Block:
        deck, count, longest = self._deck(level if self.tuning.curriculum else self.levels - 1)
        episodes, known = draw(deck, count), len(self._counterexamples)
        for place, number in enumerate(random.sample(range(known), min(known, _COUNTEREXAMPLES_DRAWN))):
            # A sample takes as long as its longest episode, so a long counterexample is in few of them.
            if random.random() * len(self._counterexamples[number].inputs) < 2 * longest:
                episodes[place] = len(self._examples) + number
        return block_of(self._steps, episodes)

    def score(self, brood: Brood, restart: Restart) -> Scores:
        return self._judge.scores(brood, self._sample(restart.level), restart)

    def check(self, brood: Brood) -> Floats:
        return self._plain_judge.scores(brood, self._sample(self.levels // 4), Restart()).losses

    def refine(self, genomes: Genomes) -> None:
        self._judge.refine(genomes, self._validation)

    @cached_property
    def _validation(self) -> Block:
        sizes = self._by_size[: max(self._short, min(_VALIDATED_SIZES, self._short + self.levels - 1))]
        in_turn = np.column_stack(sizes).ravel()[:_VALIDATION_EPISODES]
        affordable = np.searchsorted(np.cumsum(self._lengths[in_turn]), _VALIDATION_STEPS)
        return block_of(self._pool, in_turn[: max(len(sizes), _LEAST_EPISODES, int(affordable))])

    def validate(self, genomes: Genomes) -> Floats:
        """Real answers that are all within the tolerance have no loss."""
        losses = self._judge.losses(genomes, self._validation)
        if self._judge is self._plain_judge:
            return losses
        return losses * (self._plain_judge.losses(genomes, self._validation) > 0)

    def fitness(self, loss: float) -> float:
        return 100 * max(0.0, 1 - loss)

    def is_flawless(self, loss: float) -> bool:
        return loss == 0

    def seems_solved(self, candidate: Candidate) -> bool:
        if candidate.loss:
            self._learn_if_near(candidate)
            return False
        return len(self.as_good(gathered([candidate.genome]), candidate.genome)) > 0

    def _learn_if_near(self, candidate: Candidate) -> None:
        """A sample would seldom show so rare a fault."""
        if candidate.loss < 1 / LANES:
            self.as_good(gathered([candidate.genome]), candidate.genome)

    @cached_property
    def _whole_pool(self) -> list[Block]:
        """In parts, the shortest episodes first."""
        shortest_first = np.argsort(self._lengths, kind="stable")
        return [block_of(self._pool, part) for part in np.split(shortest_first, [4 * LANES, 16 * LANES]) if len(part)]

    def as_good(self, genomes: Genomes, solution: Genome) -> Sequence[int]:
        """The shortest episode of the pool that the first program fails becomes a counterexample."""
        right = np.arange(len(genomes))
        known = np.arange(len(self._examples), len(self._steps.starts) - 1)
        for block in [*self._whole_pool, *([block_of(self._steps, known)] if len(known) else [])]:
            wrong = self.crew.play(Brood.of(gathered([genomes[index] for index in right])), block).wrong
            if right[0] == 0 and wrong[:, 0].any():
                self._learn_from(block, wrong[:, 0])
            right = right[~wrong.any(axis=0)]
            if not len(right):
                break
        return list(right.tolist())

    def _learn_from(self, block: Block, wrong: Any) -> None:
        cases = block.cases
        rows = cases["row"][(wrong[cases["step"]] >> cases["lane"]) & np.uint64(1) != 0]
        failed = np.searchsorted(self._steps.starts, rows, side="right") - 1
        failed = failed[failed < len(self._examples)]
        if len(failed):
            self._learn(self._examples[failed[np.argmin(self._lengths[failed])]])

    def _learn(self, counterexample: Example) -> None:
        is_known = any(np.array_equal(each.inputs, counterexample.inputs) for each in self._counterexamples)
        if not is_known:
            self._keep([*self._counterexamples, counterexample])

    def _keep(self, counterexamples: list[Example]) -> None:
        self._counterexamples = kept = counterexamples[-_COUNTEREXAMPLES_KEPT:]
        self._steps = joined(self._pool, steps_of(kept, self.primitives)) if kept else self._pool

    def examine(self, candidate: Candidate, champion: Candidate) -> Grade:
        review = self.reviewer.review(candidate.rules)
        if review.counterexample:
            self._learn(Example.of(review.counterexample))
            self.reviewer.retry_champion(champion.rules, review.counterexample)
        return review.grade

    def save(self) -> Any:
        counterexamples = [
            (inputs.tolist(), np.where(np.isnan(answers), None, answers).tolist())  # type: ignore[call-overload]
            for inputs, answers in self._counterexamples
        ]
        return vars(_Saved(counterexamples, int(self.grade), self.reviewer.waited))

    def _restore(self, data: Any) -> None:
        saved, task = typed(data, _Saved), self.primitives.task
        counterexamples = [
            Example(np.array(each[0], float), np.array(each[1], float)) for each in saved.counterexamples
        ]
        for inputs, answers in counterexamples:
            if (inputs.shape[1:], answers.shape) != ((len(task.inputs),), (len(inputs), task.output_count)):
                raise ValueError("a counterexample does not fit its task")
        self._keep(counterexamples)
        self.reviewer.restore(saved.grade, saved.waited)
