"""Linear GP as a learner. A generation is 200 tournaments, so the paper's 50,000 are 250 generations."""

import math
import random
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from memgp.tasks import Episode

from ...functions.builtin import COPY, DIV
from ...objectives.lessons import StoredEpisode, with_lesson
from ...objectives.problem import Loss, Problem
from ...runtime.data import typed
from ...runtime.layout import thesis_layout
from ...search.learner import Assignment, Progress
from ...search.reviewer import Grade
from .genes import Alphabet, Genes
from .least_squares import fit_readout
from .loss import run_rows
from .program import OPERATORS, LinearProgram, Statement
from .readout import Readout, Scaling, Season
from .tournaments import PAGE, Population, populate, run_tournaments

TOURNAMENTS = 200


class _Recipe(NamedTuple):
    """The mixes are as in `Alphabet`, before they are summed. A restart comes after so many generations."""

    length: int
    first_mix: tuple[float, ...]
    mutation_mix: tuple[float, ...]
    constants: tuple[float, ...]
    restart_after: float = math.inf
    has_readout: bool = False


_PAPER = _Recipe(128, (0.5, 4, 1, 0), (1, 1, 1, 0), tuple(range(256)))
_SMALL_CONSTANTS = (0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 1, 1.25, 1.5, 2, 3)
_TUNED = {
    Loss.WRONG_ANSWERS: _Recipe(16, _PAPER.first_mix, _PAPER.first_mix, _PAPER.constants, restart_after=25),
    Loss.WEIGHTED_MISTAKES: _Recipe(24, (2, 3, 3, 1), (2, 3, 3, 1), (-1, 0, 0, 0.5, 1, 2), restart_after=75),
    Loss.SQUARED_ERROR: _Recipe(32, (0.5, 3, 2, 2), (0.5, 3, 2, 2), _SMALL_CONSTANTS, has_readout=True),
}
# With a list, four registers are bids, so there are two more to work in.
_REGISTERS, _REGISTERS_WITH_LIST = 4, 6


@dataclass
class _Saved:
    genes: list[list[tuple[int, int, int]]]
    # None stands for an infinite loss.
    losses: list[float | None]
    plateau: tuple[float, float, float, float]
    lessons: list[StoredEpisode]
    champion: Any
    champion_loss: float | None
    counters: tuple[int, int, int]


class LinearSearch:
    def __init__(self, assignment: Assignment) -> None:
        self._objective, settings, self._training, self._reviewer = assignment
        self._task, self._tuned = self._objective.task, settings.search == "tuned"
        self._lessons: list[Episode] = []
        self._scaling: Scaling | None = None
        plain = self._pose()
        self._recipe = recipe = _TUNED[Loss(plain.loss)] if self._tuned else _PAPER
        if recipe.has_readout:
            self._scaling = Scaling.fitting(plain.batch.inputs[:, 0])
        self._problem = self._pose()
        self._alphabet = self._new_alphabet()
        slots = (settings.population or 0) + 1
        genes, lengths = np.zeros((slots, recipe.length, 3), np.uint16), np.zeros(slots, np.int64)
        self._population = Population(genes, lengths, np.full(slots, math.inf), np.array([1.0, 0, -1, 0]))
        self._champion, self._champion_loss = LinearProgram((), self._alphabet.registers), math.inf
        # Generations since the last start.
        self._age = 0

    def _new_alphabet(self) -> Alphabet:
        layout, recipe = thesis_layout(self._task, states=()), self._recipe
        registers = _REGISTERS_WITH_LIST if layout.bid_list else _REGISTERS
        outputs = registers if recipe.has_readout else len(layout.deciding_roles)
        first_mix, mutation_mix = np.cumsum([recipe.first_mix, recipe.mutation_mix], axis=1, dtype=float)
        constants = np.array(recipe.constants, float)
        inputs = self._problem.rows.shape[1] if recipe.has_readout else len(layout.reads)
        return Alphabet(registers, outputs, inputs, constants, first_mix, mutation_mix, layout.wiring)

    def _pose(self) -> Problem:
        problem = self._objective.problem(self._training, self._lessons, self._tuned)
        return self._scaling.scaled(problem, self._objective.season) if self._scaling else problem

    @property
    def next_cost(self) -> int:
        """The tournaments, with the population scored at a start and after a lesson."""
        scorings = (1 if self._age == 0 else 0) + (1 if self._tuned else 0)
        return 2 * TOURNAMENTS + scorings * (len(self._population.lengths) - 1)

    def advance(self) -> Progress:
        _, lengths, losses, _ = self._population
        evaluations = 0
        if self._age == 0:
            lengths[-1], losses[-1] = 0, math.inf
            evaluations += self._populate(afresh=True)
        held = run_tournaments(self._alphabet, self._problem, self._population, TOURNAMENTS, random.getrandbits(31))
        evaluations += 2 * held
        self._age += 1
        self._reviewer.count_generation()
        fitness = 100 * np.clip(1 - losses, 0, 1)
        if self._reviewer.grade is Grade.FAULTY and losses[-1] < self._champion_loss:
            self._champion, self._champion_loss = self._best(), float(losses[-1])
        if self._reviewer.grade is not Grade.ACCEPTED:
            if self._objective.solves(fitness[-1]):
                evaluations += self._review(fitness[-1])
            elif self._age >= self._recipe.restart_after:
                self._age = 0
        return Progress(self._champion, fitness[-1], fitness[:-1].mean(), evaluations)

    def _populate(self, afresh: bool) -> int:
        populate(self._alphabet, self._problem, self._population, afresh, random.getrandbits(31))
        return len(self._population.lengths) - 1

    def _review(self, fitness: float) -> int:
        """Judge the perfect program. Gives the evaluations spent on scoring the population anew."""
        best = self._best()
        if not self._tuned:
            self._champion = best
            self._reviewer.grade_by_fitness(fitness)
            return 0
        review = self._reviewer.review(best)
        if review.counterexample:
            self._lessons = with_lesson(self._lessons, review.counterexample)
            self._problem, self._champion_loss = self._pose(), math.inf
            return self._populate(afresh=False)
        if self._reviewer.promote(review):
            self._champion = best
        if not review.accepted:
            self._age = 0
        return 0

    def _best(self) -> LinearProgram:
        alphabet, genes = self._alphabet, self._population.genes[-1, : self._population.lengths[-1]]
        operands = [f"R{index}" for index in range(alphabet.registers)]
        operands += [f"ARG{index}" for index in range(alphabet.inputs)]
        operands += [repr(value).removesuffix(".0") for value in alphabet.constants.tolist()]
        signs = dict(enumerate(OPERATORS))
        statements = [Statement(target, signs.get(op, ""), operands[source]) for target, op, source in genes.tolist()]
        readout = self._fitted_readout(genes, self._scaling) if self._scaling else None
        return LinearProgram(tuple(statements), alphabet.registers, readout)

    def _fitted_readout(self, genes: Genes, scaling: Scaling) -> Readout:
        registers = self._alphabet.registers
        history = np.empty((len(self._problem.rows), registers))
        solution = np.empty(registers + self._alphabet.inputs + 1)
        run_rows(self._alphabet, genes, self._problem, history)
        fit_readout(history, self._problem, solution)
        weights = tuple(solution[:registers].tolist())
        input_weight, *season_weight, bias = solution[registers:].tolist()
        bounds = tuple(zip(history.min(axis=0).tolist(), history.max(axis=0).tolist(), strict=True))
        season = Season(self._objective.season, season_weight[0]) if season_weight else None
        return Readout(scaling, bounds, weights, input_weight, bias, season)

    def save(self) -> Any:
        genes, lengths, losses, plateau = self._population
        *finite, champion_loss = [
            None if math.isinf(loss) else loss for loss in (*losses.tolist(), self._champion_loss)
        ]
        programs = [program[:length].tolist() for program, length in zip(genes, lengths, strict=True)]
        lessons = [StoredEpisode.of(lesson) for lesson in self._lessons]
        counters = (self._age, int(self._reviewer.grade), self._reviewer.waited)
        return vars(
            _Saved(programs, finite, plateau.tolist(), lessons, self._champion.to_data(), champion_loss, counters)
        )

    def load(self, data: Any) -> None:
        saved, alphabet = typed(data, _Saved), self._alphabet
        genes, lengths, losses, plateau = self._population
        for index, program in enumerate(saved.genes):
            genes[index, : len(program)], lengths[index] = program, len(program)
        # The kernel trusts its indices, so they are checked here.
        sources = alphabet.registers + alphabet.inputs + len(alphabet.constants)
        known_ops = np.isin(genes[:, :, 1], (*range(DIV + 1), COPY)).all()
        in_range = genes[:, :, 0].max() < alphabet.registers and genes[:, :, 2].max() < sources
        if not (known_ops and in_range and lengths.min() >= PAGE and saved.plateau[0] in (1, 2, 4, PAGE)):
            raise ValueError("an instruction is out of range")
        infinite = [math.inf if loss is None else loss for loss in (*saved.losses, saved.champion_loss)]
        losses[:], self._champion_loss, plateau[:] = infinite[:-1], infinite[-1], saved.plateau
        self._lessons = [lesson.episode(self._task) for lesson in saved.lessons]
        self._problem, self._champion = self._pose(), LinearProgram.from_data(saved.champion, self._task)
        self._age, grade, waited = saved.counters
        self._reviewer.restore(grade, waited)
