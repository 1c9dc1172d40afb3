"""Linear GP as a learner. A generation is 200 tournaments, so the paper's 50,000 are 250 generations."""

import math
import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from memgp.tasks import Episode, Task
from memgp.tasks.series import Forecast

from ..data import typed
from ..learner import MOST_LESSONS, PATIENCE, Check, Progress, StoredEpisode, review, training_episodes
from ..program import COPY, DIV
from ..settings import Settings
from .problems import answer_problem, forecast_problem, list_problem
from .program import OPERATORS, LinearProgram, Statement
from .readout import Readout, Scaling
from .tournaments import PAGE, Machine, Population, Problem, fit_readout, populate, run_rows, run_tournaments

TOURNAMENTS = 200
RESTART_AFTER = 25
FIRST_EPISODES = 6

_PAPER_MIX, _PAPER_MUTATION_MIX = (0.5, 4, 1, 0), (1, 1, 1, 0)
_FORECAST_MIX = (0.5, 3, 2, 2)
_FORECAST_CONSTANTS = (0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 1, 1.25, 1.5, 2, 3)
_LIST_MIX, _LIST_CONSTANTS = (2, 3, 3, 1), (-1, 0, 0, 0.5, 1, 2)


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
    def __init__(self, task: Task, settings: Settings, check: Check | None) -> None:
        self._task, self._check, self._tuned = task, check, settings.search == "tuned"
        self._training = training_episodes(task, settings)
        self._lessons: list[Episode] = []
        self._scaling = None
        mix: tuple[float, ...] = _PAPER_MIX
        constants: tuple[float, ...] = tuple(range(256))
        length, outputs = 16 if self._tuned else 128, 4 if task.uses_list else 1
        if self._tuned and isinstance(task, Forecast):
            mix, constants, length, outputs = _FORECAST_MIX, _FORECAST_CONSTANTS, 32, 4
            self._scaling = Scaling.fitting(self._training[0].inputs[:, 0])
        elif self._tuned and task.uses_list:
            mix, constants, length = _LIST_MIX, _LIST_CONSTANTS, 24
        # On a list task four registers are bids, so there are two more to work in.
        registers, inputs = 6 if task.uses_list else 4, len(task.inputs) + len(task.list_ends)
        mixes = np.cumsum([mix, mix if self._tuned else _PAPER_MUTATION_MIX], axis=1, dtype=float)
        self._machine = Machine(registers, outputs, inputs, np.array(constants, float), *mixes)
        self._problem = self._pose()
        slots = (settings.population or 0) + 1
        genes, lengths = np.zeros((slots, length, 3), np.uint16), np.zeros(slots, np.int64)
        self._population = Population(genes, lengths, np.full(slots, math.inf), np.array([1.0, 0, -1, 0]))
        self._champion, self._champion_loss = LinearProgram((), registers), math.inf
        # Generations since the last start; 1 once the champion passed its review and 2 once it was accepted.
        self._age = self._grade = self._waited = 0

    def _pose(self) -> Problem:
        task = self._task
        if isinstance(task, Forecast):
            return forecast_problem(task, self._training[0], task.variance, self._scaling)
        if not task.uses_list:
            return answer_problem(task, self._training + self._lessons)
        return list_problem(
            task, self._training[: FIRST_EPISODES if self._tuned else None] + self._lessons, self._tuned
        )

    def advance(self) -> Progress:
        _, lengths, losses, _ = self._population
        evaluations = 0
        if self._age == 0:
            lengths[-1], losses[-1] = 0, math.inf
            evaluations += self._populate(afresh=True)
        held = run_tournaments(self._machine, self._problem, self._population, TOURNAMENTS, random.getrandbits(31))
        evaluations += 2 * held
        self._age += 1
        self._waited += self._grade == 1
        fitness = 100 * np.clip(1 - losses, 0, 1)
        if self._grade == 0 and losses[-1] < self._champion_loss:
            self._champion, self._champion_loss = self._best(), float(losses[-1])
        if not isinstance(self._task, Forecast) and self._grade < 2:
            if losses[-1] == 0:
                evaluations += self._review()
            elif self._tuned and self._age >= RESTART_AFTER * (3 if self._task.uses_list else 1):
                self._age = 0
        solved = self._grade == 2 or self._waited >= PATIENCE
        return Progress(self._champion, fitness[-1], fitness[:-1].mean(), evaluations, solved)

    def _populate(self, afresh: bool) -> int:
        populate(self._machine, self._problem, self._population, afresh, random.getrandbits(31))
        return len(self._population.lengths) - 1

    def _review(self) -> int:
        """Judge the perfect program. Gives the evaluations spent on scoring the population anew."""
        best = self._best()
        accepted, counterexample = (
            review(best, self._task, self._training, self._check) if self._tuned else (True, None)
        )
        if counterexample:
            self._lessons = [*self._lessons, counterexample][-MOST_LESSONS:]
            self._problem, self._champion_loss = self._pose(), math.inf
            return self._populate(afresh=False)
        if accepted or self._grade == 0:
            self._champion, self._grade = best, 1 + accepted
        if not accepted:
            self._age = 0
        return 0

    def _best(self) -> LinearProgram:
        machine, genes = self._machine, self._population.genes[-1, : self._population.lengths[-1]]
        operands = [f"R{index}" for index in range(machine.registers)]
        operands += [f"ARG{index}" for index in range(machine.inputs)]
        operands += [repr(value).removesuffix(".0") for value in machine.constants.tolist()]
        signs = dict(enumerate(OPERATORS))
        statements = [Statement(target, signs.get(op, ""), operands[source]) for target, op, source in genes.tolist()]
        readout = None
        if self._scaling:
            history, solution = np.empty((len(self._problem.rows), machine.registers)), np.empty(machine.registers + 2)
            run_rows(machine, genes, self._problem, history)
            fit_readout(history, self._problem, solution)
            *weights, input_weight, bias = solution.tolist()
            bounds = zip(history.min(axis=0).tolist(), history.max(axis=0).tolist(), strict=True)
            readout = Readout(self._scaling, tuple(bounds), tuple(weights), input_weight, bias)
        return LinearProgram(tuple(statements), machine.registers, readout)

    def save(self) -> Any:
        genes, lengths, losses, plateau = self._population
        *finite, champion_loss = [
            None if math.isinf(loss) else loss for loss in (*losses.tolist(), self._champion_loss)
        ]
        programs = [program[:length].tolist() for program, length in zip(genes, lengths, strict=True)]
        lessons = [StoredEpisode.of(lesson) for lesson in self._lessons]
        counters = (self._age, self._grade, self._waited)
        return vars(
            _Saved(programs, finite, plateau.tolist(), lessons, self._champion.to_data(), champion_loss, counters)
        )

    def load(self, data: Any) -> None:
        saved, machine = typed(data, _Saved), self._machine
        genes, lengths, losses, plateau = self._population
        for index, program in enumerate(saved.genes):
            genes[index, : len(program)], lengths[index] = program, len(program)
        # The kernel trusts its indices, so they are checked here.
        sources = machine.registers + machine.inputs + len(machine.constants)
        known_ops = np.isin(genes[:, :, 1], (*range(DIV + 1), COPY)).all()
        in_range = genes[:, :, 0].max() < machine.registers and genes[:, :, 2].max() < sources
        if not (known_ops and in_range and lengths.min() >= PAGE and saved.plateau[0] in (1, 2, 4, PAGE)):
            raise ValueError("an instruction is out of range")
        infinite = [math.inf if loss is None else loss for loss in (*saved.losses, saved.champion_loss)]
        losses[:], self._champion_loss, plateau[:] = infinite[:-1], infinite[-1], saved.plateau
        self._lessons = [lesson.episode(self._task) for lesson in saved.lessons]
        self._problem, self._champion = self._pose(), LinearProgram.from_data(saved.champion, self._task)
        self._age, self._grade, self._waited = saved.counters
