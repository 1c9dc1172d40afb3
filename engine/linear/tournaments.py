"""The steady-state tournament loop of page-based linear GP, compiled.

A gene is (target register, op, source). A source indexes one array: registers, then inputs, then constants.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memgp.tasks.episode import Floats, Ints

from ..batch import Batch
from ..jit import inline, jit
from ..kernel import play
from ..program import ABSENT, ADD, CONST, COPY, DIV, MUL, OUTPUT_TAP, STATE_TAP, SUB, Programs

Genes = NDArray[np.uint16]

PAGE = 8
CROSSOVER, MUTATION, SWAP = 0.9, 0.5, 0.9
WINDOW = 10
# What a program is scored by. Lower is better.
WRONG_ANSWERS, SQUARED_ERROR, READOUT_ERROR, STEPS_LOST, WEIGHTED_MISTAKES = range(5)
# The entries of `Population.plateau`.
PAGE_SIZE, WINDOW_SUM, LAST_SUM, WINDOW_COUNT = range(4)


class Machine(NamedTuple):
    """A mix is the cumulative odds of `R = constant`, `R op= R`, `R op= input` and `R op= constant`."""

    registers: int
    outputs: int
    inputs: int
    constants: Floats
    first_mix: Floats
    mutation_mix: Floats


class Problem(NamedTuple):
    """Without a list, the episodes are a tree of shared prefixes: row i follows row `parents[i]`, or -1."""

    loss: int
    rows: Floats
    parents: Ints
    wanted: Floats
    weights: Floats
    batch: Batch


class Population(NamedTuple):
    """The last program is not in the tournaments: it is the best one seen, which replacement could lose."""

    genes: Genes
    lengths: Ints
    losses: Floats
    plateau: Floats


@inline
def _draw_gene(machine: Machine, mix: Floats, gene: Genes) -> None:
    first_constant = machine.registers + machine.inputs
    kind = np.random.random() * mix[-1]
    gene[0] = np.random.randint(machine.registers)
    gene[1] = COPY if kind < mix[0] else np.random.randint(DIV + 1)
    if mix[0] <= kind < mix[1]:
        gene[2] = np.random.randint(machine.registers)
    elif mix[1] <= kind < mix[2]:
        gene[2] = machine.registers + np.random.randint(machine.inputs)
    else:
        gene[2] = first_constant + np.random.randint(len(machine.constants))


@jit
def _live_genes(machine: Machine, genes: Genes, length: int, kept: Genes) -> int:
    """Copy the genes that can reach an output. Registers carry over, so this takes a fixed point."""
    needed = (1 << machine.outputs) - 1
    while True:
        live, count = needed, 0
        for at in range(length - 1, -1, -1):
            target, op, source = int(genes[at, 0]), genes[at, 1], int(genes[at, 2])
            if live >> target & 1:
                count += 1
                kept[-count, 0], kept[-count, 1], kept[-count, 2] = target, op, source
                if op == COPY:
                    live &= ~(1 << target)
                if source < machine.registers:
                    live |= 1 << source
        if live | needed == needed:
            return count
        needed |= live


@jit
def run_rows(machine: Machine, code: Genes, problem: Problem, history: Floats) -> bool:
    """Fill `history` with the registers after each row. A series is given up once it is not finite."""
    count, rows, parents = machine.registers, problem.rows, problem.parents
    cells = np.concatenate((np.zeros(count + machine.inputs), machine.constants))
    for row in range(len(rows)):
        if parents[row] != row - 1:
            for register in range(count):
                cells[register] = 0.0 if parents[row] < 0 else history[parents[row], register]
        for column in range(machine.inputs):
            cells[count + column] = rows[row, column]
        for at in range(len(code)):
            target, op = code[at, 0], code[at, 1]
            a, b = cells[target], cells[code[at, 2]]
            if op == ADD:
                cells[target] = a + b
            elif op == SUB:
                cells[target] = a - b
            elif op == MUL:
                cells[target] = a * b
            elif op == DIV:
                cells[target] = 1.0 if b == 0 else a / b
            else:
                cells[target] = b
        for register in range(count):
            history[row, register] = cells[register]
        if problem.loss != WRONG_ANSWERS and not abs(cells[0]) < 1e100:
            return False
    return True


@jit
def fit_readout(history: Floats, problem: Problem, solution: Floats) -> float:
    """Weighted least squares from the registers, the input and 1 to the next value. Gives the squared error."""
    count = history.shape[1]
    size = count + 2
    normal, features = np.zeros((size + 1, size + 1)), np.ones(size + 1)
    for row in range(len(history)):
        for register in range(count):
            features[register] = history[row, register]
        features[count], features[size] = problem.rows[row, 0], problem.wanted[row]
        for i in range(size + 1):
            weighted = features[i] * problem.weights[row]
            for j in range(i, size + 1):
                normal[i, j] += weighted * features[j]
    for i in range(size):  # a little ridge keeps nearly equal registers from getting huge opposite weights
        normal[i, i] = normal[i, i] * (1 + 1e-4) + 1e-9
    for i in range(size):
        for j in range(i + 1, size + 1):
            for k in range(j, size + 1):
                normal[j, k] -= normal[i, j] / normal[i, i] * normal[i, k]
    for i in range(size - 1, -1, -1):
        solution[i] = normal[i, size]
        for j in range(i + 1, size):
            solution[i] -= normal[i, j] * solution[j]
        solution[i] /= normal[i, i]
    return float(normal[size, size])


@jit
def _as_program(machine: Machine, genes: Genes) -> Programs:
    """The executor's form, in which the inputs come first and each instruction has a register of its own."""
    count, width = machine.registers, machine.registers + machine.inputs
    code, values = np.zeros((2 * len(genes), 4), np.uint32), np.zeros(2 * len(genes))
    current, emitted = (np.arange(width) + machine.inputs) % width, 0
    for target, op, source in genes:
        operand = width + emitted if source >= width else current[source]
        if source >= width:
            code[emitted, 0], values[emitted] = CONST, machine.constants[source - width]
            emitted += 1
        if op != COPY:
            code[emitted, 0], code[emitted, 1], code[emitted, 2] = op, current[target], operand
            emitted += 1
        current[target] = width + emitted - 1
    taps = np.full(STATE_TAP + count, ABSENT)
    for register in range(count):
        taps[STATE_TAP + register] = current[register]
        if register < OUTPUT_TAP:
            taps[register] = current[register]
    return Programs(code, values, np.array([0, emitted]), taps, np.array([0, len(taps)]))


@jit
def _loss(machine: Machine, code: Genes, problem: Problem, history: Floats) -> float:
    """An infinite loss stands for NaN too, so that such programs rank last."""
    loss, wanted, weights = 0.0, problem.wanted, problem.weights
    if problem.loss >= STEPS_LOST:
        batch = problem.batch
        reached = np.empty((1, len(batch.starts) - 1), np.int64)
        wrong = np.zeros((int(problem.loss == WEIGHTED_MISTAKES), len(weights)), np.bool_)
        play(_as_program(machine, code), batch, reached, wrong, np.zeros((0, 0)))
        if problem.loss == STEPS_LOST:
            return float(1 - reached.sum() / np.count_nonzero(weights))
        for step in range(len(weights)):
            loss += wrong[0, step] * weights[step]
    elif not run_rows(machine, code, problem, history):
        return math.inf
    elif problem.loss == READOUT_ERROR:
        loss = fit_readout(history, problem, np.empty(machine.registers + 2))
    else:
        for row in range(len(wanted)):
            error = abs(history[row, 0] - wanted[row])
            if weights[row] and not error <= problem.batch.tolerance * (problem.loss == WRONG_ANSWERS):
                loss += weights[row] * (1.0 if problem.loss == WRONG_ANSWERS else error * error)
    return loss if loss >= 0 else math.inf


@inline
def _copy(population: Population, source: int, target: int) -> None:
    genes = population.genes
    for at in range(population.lengths[source]):
        for field in range(3):
            genes[target, at, field] = genes[source, at, field]
    population.lengths[target], population.losses[target] = population.lengths[source], population.losses[source]


@inline
def _exchange(genes: Genes, first: int, first_at: int, second: int, second_at: int, count: int) -> None:
    for at in range(count):
        for field in range(3):
            held = genes[first, first_at + at, field]
            genes[first, first_at + at, field] = genes[second, second_at + at, field]
            genes[second, second_at + at, field] = held


@jit
def populate(machine: Machine, problem: Problem, population: Population, afresh: bool, seed: int) -> None:
    """Score every program, after drawing new ones of whole pages if `afresh`."""
    np.random.seed(seed)  # numba's own generator
    genes, lengths, losses, _ = population
    kept, history = np.empty_like(genes[0]), np.empty((len(problem.rows), machine.registers))
    for index in range(len(genes) - 1, -1, -1):
        if afresh and index < len(genes) - 1:
            lengths[index] = PAGE * np.random.randint(1, genes.shape[1] // PAGE + 1)
            for at in range(lengths[index]):
                _draw_gene(machine, machine.first_mix, genes[index, at])
        count = _live_genes(machine, genes[index], lengths[index], kept)
        losses[index] = _loss(machine, kept[len(kept) - count :], problem, history) if lengths[index] else math.inf
        if losses[index] < losses[-1] or (not lengths[-1] and lengths[index]):
            _copy(population, index, len(genes) - 1)


@jit
def run_tournaments(machine: Machine, problem: Problem, population: Population, count: int, seed: int) -> int:
    """Of four entrants, the children of the best two replace the worst two. Stops at a loss of 0."""
    np.random.seed(seed)
    genes, lengths, losses, plateau = population
    kept, parents_kept = np.empty_like(genes[0]), np.empty_like(genes[0])
    history, entrants = np.empty((len(problem.rows), machine.registers)), np.empty(4, np.int64)
    for tournament in range(count):
        _draw_entrants(losses, entrants)
        _watch_plateau(plateau, losses[entrants[0]])
        for pair in range(2):
            _copy(population, entrants[pair], entrants[2 + pair])
        if np.random.random() < CROSSOVER:
            page, first, second = int(plateau[PAGE_SIZE]), entrants[2], entrants[3]
            first_at = page * np.random.randint(lengths[first] // page)
            _exchange(genes, first, first_at, second, page * np.random.randint(lengths[second] // page), page)
        for pair in range(2):
            parent, child = entrants[pair], entrants[2 + pair]
            length = lengths[child]
            if np.random.random() < MUTATION:
                _draw_gene(machine, machine.mutation_mix, genes[child, np.random.randint(length)])
            if np.random.random() < SWAP:
                _exchange(genes, child, np.random.randint(length), child, np.random.randint(length), 1)
            code = kept[len(kept) - _live_genes(machine, genes[child], length, kept) :]
            parents = parents_kept[len(kept) - _live_genes(machine, genes[parent], length, parents_kept) :]
            if not np.array_equal(code, parents):
                losses[child] = _loss(machine, code, problem, history)
            if losses[child] < losses[-1]:
                _copy(population, child, len(genes) - 1)
                if losses[child] == 0:
                    return tournament + 1
    return count


@inline
def _draw_entrants(losses: Floats, entrants: Ints) -> None:
    """Four different programs, best first."""
    drawn = 0
    while drawn < 4:
        entrant, repeated = np.random.randint(len(losses) - 1), False
        for at in range(drawn):
            repeated |= entrants[at] == entrant
        if not repeated:
            at = drawn
            while at and losses[entrant] < losses[entrants[at - 1]]:
                entrants[at] = entrants[at - 1]
                at -= 1
            entrants[at] = entrant
            drawn += 1


@inline
def _watch_plateau(plateau: Floats, winners_loss: float) -> None:
    """Two windows with the same summed loss move the page size on, through 1, 2, 4 and 8."""
    plateau[WINDOW_SUM] += min(winners_loss, 1e300)
    plateau[WINDOW_COUNT] += 1
    if plateau[WINDOW_COUNT] == WINDOW:
        if plateau[WINDOW_SUM] == plateau[LAST_SUM]:
            plateau[PAGE_SIZE] = 1 if plateau[PAGE_SIZE] == PAGE else 2 * plateau[PAGE_SIZE]
        plateau[LAST_SUM], plateau[WINDOW_SUM], plateau[WINDOW_COUNT] = plateau[WINDOW_SUM], 0, 0
