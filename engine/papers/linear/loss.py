"""Scoring a program's genes, compiled.

With a list they go to the executor. Without one they run in place, as episodes then share their first steps.
"""

import math

import numpy as np

from memgp.tasks.episode import Floats

from ...functions.builtin import ADD, CONST, COPY, DIV, MUL, SUB
from ...memories.bid_list import BIDS
from ...objectives.problem import Loss, Problem
from ...runtime.jit import inline, jit
from ...runtime.kernel import play
from ...runtime.program import Programs
from .genes import Alphabet, Genes
from .least_squares import fit_readout

# A season leaves little but noise to fit. A register that runs away fits the last training values, and spoils the test.
_MOST_WITH_A_SEASON = 20.0


@jit
def run_rows(alphabet: Alphabet, code: Genes, problem: Problem, history: Floats) -> bool:
    """Fill `history` with the registers after each row. A series is given up once it is not finite."""
    count, rows, parents = alphabet.registers, problem.rows, problem.parents
    cells = np.concatenate((np.zeros(count + alphabet.inputs), alphabet.constants))
    for row in range(len(rows)):
        if parents[row] != row - 1:
            for register in range(count):
                cells[register] = 0.0 if parents[row] < 0 else history[parents[row], register]
        for column in range(alphabet.inputs):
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
        if problem.loss != Loss.WRONG_ANSWERS and not abs(cells[0]) < 1e100:
            return False
    return True


@jit
def _as_program(alphabet: Alphabet, genes: Genes) -> Programs:
    """The executor's form, in which the inputs come first and each instruction has a register of its own."""
    count, width = alphabet.registers, alphabet.registers + alphabet.inputs
    code, values = np.zeros((2 * len(genes), 4), np.uint32), np.zeros(2 * len(genes))
    current, emitted = (np.arange(width) + alphabet.inputs) % width, 0
    for target, op, source in genes:
        operand = width + emitted if source >= width else current[source]
        if source >= width:
            code[emitted, 0], values[emitted] = CONST, alphabet.constants[source - width]
            emitted += 1
        if op != COPY:
            code[emitted, 0], code[emitted, 1], code[emitted, 2] = op, current[target], operand
            emitted += 1
        current[target] = width + emitted - 1
    taps = np.empty(BIDS + count, np.int64)
    for role in range(len(taps)):  # the first registers are the bids, and every register is a state
        taps[role] = current[role if role < BIDS else role - BIDS]
    return Programs(code, values, np.array([0, emitted]), taps, np.array([0, len(taps)]), alphabet.wiring)


@inline
def _loss_with_list(alphabet: Alphabet, code: Genes, problem: Problem) -> float:
    batch, weights = problem.batch, problem.weights
    reached = np.empty((1, len(batch.starts) - 1), np.int64)
    marked_programs = 1 if problem.loss == Loss.WEIGHTED_MISTAKES else 0
    wrong = np.zeros((marked_programs, len(weights)), np.bool_)
    play(_as_program(alphabet, code), batch, reached, wrong, np.zeros((0, 0)))
    if problem.loss == Loss.STEPS_LOST:
        return float(1 - reached.sum() / np.count_nonzero(weights))
    loss = 0.0
    for step in range(len(weights)):
        if wrong[0, step]:
            loss += weights[step]
    return loss


@inline
def _loss_of_outputs(history: Floats, problem: Problem) -> float:
    loss, wanted, weights = 0.0, problem.wanted, problem.weights
    for row in range(len(wanted)):
        error = abs(history[row, 0] - wanted[row])
        if problem.loss == Loss.SQUARED_ERROR:
            loss += weights[row] * (error * error)
        elif not error <= problem.batch.tolerance:
            loss += weights[row]
    return loss


@jit
def loss_of(alphabet: Alphabet, code: Genes, problem: Problem, history: Floats) -> float:
    """An infinite loss stands for NaN too, so that such programs rank last."""
    if alphabet.wiring.present:
        return _loss_with_list(alphabet, code, problem)
    if not run_rows(alphabet, code, problem, history):
        return math.inf
    if problem.loss == Loss.READOUT_ERROR:
        has_season = alphabet.inputs > 1
        if has_season and np.abs(history).max() > _MOST_WITH_A_SEASON:
            return math.inf
        loss = fit_readout(history, problem, np.empty(alphabet.registers + alphabet.inputs + 1))
    else:
        loss = _loss_of_outputs(history, problem)
    return loss if loss >= 0 else math.inf
