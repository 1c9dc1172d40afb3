"""A team that chose its memory: its text, its program, and both executors against DEAP's own compiler."""

import operator
import random

import numpy as np
import pytest
from deap import gp
from helpers import assert_the_export_acts_alike

from memgp.champions import Champion, export
from memgp.engine.formulas.expr import Expr, argument, constant
from memgp.engine.functions.numbers import mod, wrapped
from memgp.engine.runtime.acting import PlainRun
from memgp.engine.runtime.batch import batch_of
from memgp.engine.runtime.execution import mistakes, passed
from memgp.engine.runtime.trace import Trace
from memgp.engine.teams.naming import FORMS, deap_name, new_memory, vocabulary
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import InputError, make_task

TASK = make_task("bucket-sort", length="1-12")
QUEUE = {"name": "queue", "kind": "queue"}
DUPLICATE = {
    "memories": [QUEUE],
    "trees": {
        "output": "queue.top",
        "queue.item": "queue.top if ask else symbol",
        "queue.push": "1",
        "queue.pop": "ask",
    },
}
PRIMITIVES = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "mod": mod,
    "protected_div": lambda a, b: a / b if b else 1.0,
    "if_then_else": lambda a, b, c: b if a else c,
    "and_": lambda a, b: float(bool(a and b)),
    "or_": lambda a, b: float(bool(a or b)),
    "not_": lambda a: float(not a),
    "lt": lambda a, b: float(a < b),
    "eq": lambda a, b: float(a == b),
}


def random_team(seed):
    rng, memories = random.Random(seed), []
    for kind in rng.choices(list(FORMS), k=rng.randint(0, 4)):
        memories.append(new_memory(kind, min(rng.choice([0, 3]), FORMS[kind].most), TASK.inputs, memories))
    words = vocabulary(TASK.inputs, memories)
    leaves = [argument(0), argument(1), constant(rng.choice([-1, 0.5, 2, 1e200])), *map(Expr, words.leaves)]

    def tree(depth):
        if rng.random() < depth / 3:
            return rng.choice(leaves)
        name = rng.choice([*words.functions, *words.calls, *words.calls])
        return Expr(name, tuple(tree(depth + 1) for _ in words.functions[name].takes))

    return ChoosingTeam(tuple(memories), {role: tree(0) for role in ChoosingTeam(tuple(memories), {}).roles})


def answers_by_deap(team, episode):
    stores = [each.memory.new_store() for each in team.memories]
    shown = [deap_name(name) for each in team.memories for name in each.memory.shows]
    primitives = gp.PrimitiveSet("team", 2 + len(shown))
    primitives.renameArguments(**{f"ARG{index}": name for index, name in enumerate(shown, 2)})
    for name, function in PRIMITIVES.items():
        primitives.addPrimitive(function, {"not_": 1, "if_then_else": 3}.get(name, 2), name)
    for memory, store in zip(team.memories, stores, strict=True):
        if memory.look_up:
            primitives.addPrimitive(store.look_up, 1, deap_name(memory.look_up))
    texts = team.to_data()["trees"]
    trees = {role: gp.compile(gp.PrimitiveTree.from_string(texts[role], primitives), primitives) for role in texts}
    for step, inputs in enumerate(episode.inputs.tolist()):
        read = [*inputs, *(value for store in stores for value in store.shown())]
        values = {role: tree(*read) for role, tree in trees.items()}
        for memory, store in zip(team.memories, stores, strict=True):
            update(memory, store, step, {role.partition(".")[2]: values[role] for role in memory.roles})
        yield wrapped(values["output"], TASK.classes)


def update(memory, store, step, roles):
    """As docs/formats.md says of format 2."""
    if roles.pop("pop", 0):
        store.take()
    if roles.pop("push", 1) and roles.pop("write", 1):
        *key, value = roles.values()
        value += store.look_up(*key) if memory.adds else 0
        store.write(step, 0, *key, wrapped(value, memory.gene) if memory.memory.modulus else value)


@pytest.mark.parametrize("seed", range(40))
def test_random_teams_agree_with_deap(seed):
    team, episodes = random_team(seed), list(TASK.episodes(35, seed))
    program = team.compile(TASK)
    answers = list(answers_by_deap(team, episodes[0]))
    trace, run = Trace(program, TASK, episodes[0]), PlainRun(program)
    assert trace.answers.tolist() == answers == [run.step(row)[0] for row in episodes[0].inputs.tolist()]
    np.testing.assert_array_equal([trace.registers(-1)[tap] for tap in program.taps], trace.role_values[-1])
    assert len(trace.line_values(0)) == len(team.lines(TASK))

    alone = np.concatenate([Trace(program, TASK, episode).wrong for episode in episodes])
    assert mistakes(program.pruned().packed, batch_of(TASK, episodes))[0].tolist() == alone.tolist()


@pytest.mark.parametrize("seed", range(40))
def test_both_kinds_of_text_parse_back(seed):
    team = random_team(seed)
    assert ChoosingTeam.from_data(team.to_data(), TASK) == team
    assert {role: team.parse(text, TASK) for role, text in team.formulas(TASK).items()} == team.trees
    assert team.edited(team.editable(TASK), TASK) == team


@pytest.mark.parametrize("seed", range(40))
def test_random_teams_act_alike_when_exported(seed):
    champion = Champion(TASK, random_team(seed))
    assert_the_export_acts_alike(champion, TASK.from_words(["304122410"]))
    assert (
        export(champion, "latex").count("&=") == export(champion, "dot").count("shape=box") == len(champion.agent.roles)
    )


def test_a_gene_is_edited_as_text():
    team = ChoosingTeam.from_data(DUPLICATE, TASK)
    assert team.editable(TASK)["queue.capacity"] == ""
    assert team.edited({"queue.capacity": " 3"}, TASK).memory_notes(TASK) == {"queue": "queue of capacity 3"}
    for text in ("-1", "2.5", "many", "9" * 5000):
        with pytest.raises(InputError, match=r"queue\.capacity: capacity must be a whole number"):
            team.edited({"queue.capacity": text}, TASK)


def test_a_queue_duplicates_long_strings():
    task = make_task("duplicate-string", length=20_000)
    team = ChoosingTeam.from_data(DUPLICATE, task)
    assert team.formulas(task) == DUPLICATE["trees"]
    assert passed(team.compile(task), batch_of(task, list(task.episodes(5)))).all()
    moment = Trace(team.compile(task), task, task.from_words(["10"]))[2]
    assert [(item.value, item.written) for item in moment.memories["queue"]] == [(0, 1), (1, 2)]
    assert (moment.answer, moment.state) == (1, [0, 2])


def test_a_memory_never_takes_an_inputs_name():
    assert new_memory("queue", 0, ("queue", "queue2_top"), []).name == "queue3"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"memories": [{"kind": "tape"}]}, "memory 1: .*tape"),
        ({"memories": [QUEUE] * 2}, "Call this one queue2"),
        ({"memories": [QUEUE] * 5}, "the limit is 4"),
        ({"memories": [QUEUE | {"name": "ask"}]}, "its name is its kind"),
        ({"memories": [QUEUE | {"capacity": -1}]}, "capacity must be a whole number"),
        ({"memories": [QUEUE | {"modulus": 2}]}, "modulus"),
        ({"trees": {"output": "1"}}, "no tree for queue.item"),
        ({"trees": DUPLICATE["trees"] | {"stack.pop": "1"}}, "stack.pop"),
        ({"trees": DUPLICATE["trees"] | {"output": "queue.tip"}}, "output: .*queue.top"),
    ],
)
def test_bad_data_is_refused_clearly(change, message):
    with pytest.raises(InputError, match=message):
        ChoosingTeam.from_data(DUPLICATE | change, TASK)
