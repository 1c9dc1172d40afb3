"""The best linear readout of a forecasting program's registers, compiled."""

import numpy as np

from memgp.tasks.episode import Floats

from ...objectives.problem import Problem
from ...runtime.jit import jit


@jit
def fit_readout(history: Floats, problem: Problem, solution: Floats) -> float:
    """Weighted least squares from the registers, the inputs and 1 to the next value. Gives the squared error."""
    count, inputs = history.shape[1], problem.rows.shape[1]
    size = count + inputs + 1
    normal, features = np.zeros((size + 1, size + 1)), np.ones(size + 1)
    for row in range(len(history)):
        for register in range(count):
            features[register] = history[row, register]
        for column in range(inputs):
            features[count + column] = problem.rows[row, column]
        features[size] = problem.wanted[row]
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
