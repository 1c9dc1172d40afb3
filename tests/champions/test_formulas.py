"""The formulas that a user reads, and may publish, are the agent that runs."""

import ast
import math
import operator

import numpy as np
import pytest

from memgp.champions import Champion, load
from memgp.engine.papers.neat.functions import SPELLINGS
from memgp.engine.papers.neat.network import Link, Network, Neuron
from memgp.tasks import Recall

FUNCTIONS = {
    **vars(math),
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
    "softplus": lambda z: math.log1p(math.exp(z)),
    "max": max,
    "clip": np.clip,
}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Pow: operator.pow,
    ast.Div: lambda a, b: a / b if b else 1.0,
}


def value_of(formula, names):
    def walk(node):
        match node:
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](walk(left), walk(right))
            case ast.UnaryOp(ast.USub(), operand):
                return -walk(operand)
            case ast.Call(ast.Name(function), args):
                return FUNCTIONS[function](*map(walk, args))
            case ast.Name(name):
                return names[name]
        return node.value

    return walk(ast.parse(formula.replace("²", "**2").replace("'", "_next"), mode="eval").body)


@pytest.mark.parametrize("activation", SPELLINGS)
def test_a_neurons_formula_gives_its_bid(activation):
    network = Network({"push": 0}, (Neuron(0, 0.25, 0.5, activation),), (Link(-1, 0, -0.75),))
    champion = Champion(Recall(), network)
    trace = champion.trace()
    for moment in trace[:20]:
        names = dict(zip(trace.input_names, moment.inputs, strict=True))
        assert value_of(champion.formulas()["push"], names) == pytest.approx(moment.bids[0])


def test_a_forecasts_formulas_hold_its_bounds():
    champion = load("sunspots-example")
    formulas = champion.formulas()
    for moment in champion.trace():
        names = dict(zip(["x", "R0", "R1", "R2", "R3"], moment.inputs, strict=True))
        for name, formula in formulas.items():
            names[name.replace("'", "_next")] = value_of(formula, names)
        assert names["output"] == pytest.approx(moment.answer, rel=0.01, abs=0.1)
