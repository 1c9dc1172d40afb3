"""The thesis's method in plain DEAP, as a first-time user would write it. It is the baseline for speed.

Trees are compiled with `gp.compile`, every step of every episode is run in Python until the first mistake,
and variation is `varAnd` with DEAP's usual deep copies and height limit.
"""

import operator
import random

from deap import algorithms, base, creator, gp, tools

from memgp.engine.runtime.layout import thesis_layout

creator.create("FitnessMax", base.Fitness, weights=(1.0,))
creator.create("Individual", gp.PrimitiveTree, fitness=creator.FitnessMax)


def protected_div(a, b):
    return 1.0 if b == 0 else a / b


def make_toolbox(inputs):
    pset = gp.PrimitiveSet("main", inputs)
    pset.addPrimitive(operator.add, 2)
    pset.addPrimitive(operator.sub, 2)
    pset.addPrimitive(protected_div, 2)
    toolbox = base.Toolbox()
    toolbox.register("expr", gp.genHalfAndHalf, pset=pset, min_=1, max_=2)
    toolbox.register("individual", tools.initIterate, creator.Individual, toolbox.expr)
    toolbox.register("compile", gp.compile, pset=pset)
    toolbox.register("select", tools.selTournament, tournsize=5)
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("subtree", gp.genFull, min_=0, max_=2)
    toolbox.register("mutate", gp.mutUniform, expr=toolbox.subtree, pset=pset)
    for name in ("mate", "mutate"):
        toolbox.decorate(name, gp.staticLimit(operator.attrgetter("height"), 17))
    return toolbox


def fitness(functions, episodes, feedback):
    right = 0
    for episode in episodes:
        memory, state = [], 0.0
        for inputs, item, wanted in episode:
            if feedback == ("head",):
                inputs = [*inputs, memory[0] if memory else 0.0]
            elif feedback == ("state",):
                inputs = [*inputs, state]
                state = functions[4](*inputs)
            bids = [function(*inputs) for function in functions[:4]]
            action = bids.index(max(bids))
            if action != wanted:
                break
            right += 1
            if action == 0:
                memory.append(item)
            elif action != 2 and memory:
                memory.pop(0 if action == 1 else -1)
    return 100 * right / sum(map(len, episodes))


def run(task, seed, generations):
    """Gives the best fitness seen."""
    random.seed(seed)
    episodes = [
        list(zip(e.inputs.tolist(), e.items.tolist(), e.actions.tolist(), strict=True))
        for e in task.episodes(50, seed, "training")
    ]
    toolbox = make_toolbox(len(task.input_names))
    populations = [[toolbox.individual() for _ in range(100)] for _ in thesis_layout(task).roles]
    best = 0.0
    for generation in range(generations):
        if generation:
            populations = [algorithms.varAnd(toolbox.select(p, len(p)), toolbox, 0.5, 0.4) for p in populations]
        for team in zip(*populations, strict=True):
            score = fitness([toolbox.compile(tree) for tree in team], episodes, task.feedback)
            best = max(best, score)
            for tree in team:
                tree.fitness.values = (score,)
    return best
