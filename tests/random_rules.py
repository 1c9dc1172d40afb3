"""Random teams and rules on tasks with every sort of input, and what they give."""

from functools import cache, partial, reduce

import numpy as np

from memgp.engine.evolution.genomes.channels import channels_of
from memgp.engine.functions.own import known_function, rule_functions
from memgp.engine.memories import CHOOSABLE_KINDS, Register
from memgp.engine.rules.agent import Rules
from memgp.engine.rules.syntax import Effect, Input, LookUp, Name, Number, Rule, Shown, Take, call
from memgp.engine.rules.vocabulary import spellings
from memgp.engine.runtime.acting import PlainRun
from memgp.engine.teams.naming import FORMS, TEAM_FUNCTIONS, new_memory
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import Step, Task, make_task


class Cued(Task):
    name = "cued"
    inputs = ("letter", "cue", "amount")
    symbol_names = {"letter": tuple("abcdefghijklmnop"), "cue": {1: "go", 2: "stop"}}  # noqa: RUF012

    def steps(self, rng):
        for _ in range(12):
            yield Step((int(rng.integers(16)), int(rng.integers(4)), float(rng.normal())), answer=1.0)


SHORT = ("modular-arithmetic", "reverse-string", "stack-manipulation", "dyck", "associative-recall", "bucket-sort")
TASKS = [*(make_task(name, length="3-9") for name in SHORT), Cued()]


def random_team(task, rng):
    memories = []
    for kind in rng.choices(["register", *FORMS], k=rng.randint(1, 4)):
        gene = min(rng.choice([0, 3]), FORMS[kind].most)
        memories.append(new_memory(kind, gene, task.inputs, memories))
    inputs = [f"ARG{column}" for column in range(len(task.inputs))]
    words = [word for memory in memories for word in memory.words]
    look_ups = [word for word in words if word.endswith(("_get", "_nearest"))]
    leaves = [*inputs, *inputs, *(word for word in words * 2 if word not in look_ups), "0.0", "1.0", "2.0", "7.0"]
    arities = {name: len(function.takes) for name, function in TEAM_FUNCTIONS.items()} | dict.fromkeys(look_ups, 1)

    def tree(depth):
        if depth == 0 or rng.random() < 0.25:
            return rng.choice(leaves)
        name = rng.choice([*arities, *look_ups])
        return f"{name}({', '.join(tree(depth - 1) for _ in range(arities[name]))})"

    trees = {role: tree(2) for memory in memories for role in memory.roles}
    trees["output"] = f"add({tree(2)}, {words[0]}{'(ARG0)' if words[0] in look_ups else ''})"
    entries = [
        {"name": each.name, "kind": each.kind} | ({each.form.gene: each.gene} if each.gene else {}) for each in memories
    ]
    return ChoosingTeam.from_data({"memories": entries, "trees": trees}, task)


@cache
def _episodes(place):
    return list(TASKS[place].episodes(8, 0))


def outputs(agent, task):
    """On every step of a few episodes."""
    program, given = agent.compile(task), []
    for episode in _episodes(TASKS.index(task)):
        run = PlainRun(program)
        given += [run.step(row)[0] for row in episode.inputs.tolist()]
    return given


def random_rules(task, rng, kinds=tuple(CHOOSABLE_KINDS), functions=None):
    """The last rule adds a reading of every memory to the output, so that none is dead."""
    functions = [known_function(name) for name in functions or rule_functions()]
    memories = [Register("output")]
    for number, kind in enumerate(CHOOSABLE_KINDS[name] for name in rng.choices(kinds, k=rng.randint(1, 3))):
        modulus, capacity = rng.choice([0, 0, 3]), rng.choice([0, 2]) * kind.has_capacity
        memories.append(kind(f"m{number}", modulus, capacity, start=float(rng.choice([0, 1]) * kind.single)))
    inputs = spellings(tuple(task.inputs))
    constants = [*map(Number, (0.0, 1.0, 2.0, -1.0, 0.5, 1e200)), *map(Name, task.lexicon.names[:3])]

    def reading(memory, depth):
        forms = [Shown(memory.name, part) for part in memory.shown_parts]
        forms += [Take(memory.name, memory.takes)] if memory.takes else []
        return rng.choice(forms) if forms else LookUp(memory.name, memory.looks_up, args=(tree(depth - 1),))

    def tree(depth):
        if depth > 0 and rng.random() < 0.7:
            function = rng.choice(functions)
            return call(function.name, *(tree(depth - 1) for _ in function.takes))
        if depth >= 0 and rng.random() < 0.4:
            return reading(rng.choice(memories), depth)
        return Input(rng.choice(inputs)) if rng.random() < 0.6 else rng.choice(constants)

    def rule(memory, may_take):
        if memory.is_keyed:
            effect = Effect(memory.name, memory.writes, (tree(0), tree(2)), adds=rng.random() < 0.5)
        elif memory.takes and may_take:
            effect = Effect(memory.name, memory.takes, ())
        else:
            effect = Effect(memory.name, memory.writes, (tree(2),))
        channel = rng.choice(_channels(task))
        guard = channel.guard(rng.randint(1, channel.all_tokens) & ~channel.other_token or channel.number_tokens)
        return Rule(effect, rng.choice([None, guard]), rng.choice([None, None, tree(1)]))

    rules = [rule(memory, may_take) for memory in memories for may_take in (False, rng.random() < 0.5)]
    rng.shuffle(rules)
    total = reduce(partial(call, "add"), [reading(memory, 1) for memory in memories[1:]], tree(1))
    return Rules(tuple(memories), (*rules, Rule(Effect("output", "", (total,)))))


@cache
def _channels(task):
    return channels_of(task, np.concatenate([episode.inputs for episode in task.episodes(8, 0)]))
