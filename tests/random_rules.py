"""Random teams and rules on tasks with every sort of input, and what they give."""

from functools import cache

from memgp.engine.runtime.acting import PlainRun
from memgp.engine.teams.naming import FORMS, TEAM_FUNCTIONS, new_memory
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import Step, Task, make_task


class Cued(Task):
    name = "cued"
    inputs = ("letter", "cue word", "amount")
    symbol_names = {"letter": tuple("abcdefghijklmnop"), "cue word": {1: "go", 2: "stop"}}  # noqa: RUF012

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
