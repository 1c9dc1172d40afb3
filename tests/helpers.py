"""Random teams, and plain versions of the rules to check the fast code against."""

import math
import operator
import re
import runpy
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from deap import gp
from hypothesis import strategies as st

from memgp.champions import Champion, export
from memgp.engine.formulas.parse import parse_tree
from memgp.engine.papers.trees.team import Team
from memgp.engine.rules.agent import Rules
from memgp.engine.runtime.layout import thesis_layout
from memgp.engine.teams.team import ChoosingTeam

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
SHARED = ROOT.parent / "shared" / "data"
ACTIONS = ("push", "pop_head", "no_op", "pop_tail")
COMMAND = [sys.executable, "-P", "-m", "memgp.app"]


def blocks(page, language):
    """The code in a page of the manual."""
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def champion_of(task, **formulas):
    trees = {role: str(parse_tree(text, task.input_names, infix=True)) for role, text in formulas.items()}
    return Champion(task, Team.from_data(trees, task))


def trees(inputs, constants=(0.0, 1.0, -2.5, 1e308, 1e-308), depth=3):
    """DEAP text over the full instruction set."""
    leaves = st.sampled_from([*(f"ARG{i}" for i in range(inputs) for _ in range(3)), *map(repr, constants)])
    numbers, conditions = leaves, st.sampled_from(["True", "False"])

    def calls(names, *args):
        return st.tuples(st.sampled_from(names), *args).map(lambda call: f"{call[0]}({', '.join(call[1:])})")

    for _ in range(depth):
        arithmetic = calls(["add", "sub", "mul", "protected_div"], numbers, numbers)
        numbers, conditions = (
            st.one_of(leaves, arithmetic, arithmetic.map(str), calls(["if_then_else"], conditions, numbers, numbers)),
            st.one_of(
                calls(["lt", "eq"], numbers, numbers),
                calls(["and_", "or_"], conditions, conditions),
                calls(["not_"], conditions),
            ),
        )
    return numbers


def champions(task, **tree_options):
    tree = trees(len(task.input_names), **tree_options)
    texts = st.fixed_dictionaries(dict.fromkeys(thesis_layout(task).roles, tree))
    return texts.map(lambda data: Champion(task, Team.from_data(data, task)))


def near(champion):
    """The champion with one role drawn anew, so that it is often right or nearly right."""
    task, tree = champion.task, trees(len(champion.task.input_names), constants=(0.0, 1.0, 2.0, 0.5), depth=2)
    changes = st.dictionaries(st.sampled_from(thesis_layout(task).roles), tree, min_size=1, max_size=1)
    return changes.map(lambda change: Champion(task, Team.from_data(champion.agent.to_data() | change, task)))


def deap_functions(champion):
    pset = gp.PrimitiveSet("main", len(champion.task.input_names))
    for name, function, arity in [
        *((name, getattr(operator, name), 2) for name in ("add", "sub", "mul", "and_", "or_", "lt", "eq")),
        ("not_", operator.not_, 1),
        ("protected_div", lambda a, b: 1.0 if b == 0 else a / b, 2),
        ("if_then_else", lambda condition, a, b: a if condition else b, 3),
    ]:
        pset.addPrimitive(function, arity, name=name)
    return {role: gp.compile(text, pset) for role, text in champion.agent.to_data().items()}


def plain_run(champion, episode):
    """For each step: the bids, the action, the list after it, and whether it was a mistake."""
    task, functions = champion.task, deap_functions(champion)
    roles, memory, state, steps = [role for role in ACTIONS if role in functions], [], 0.0, []
    for inputs, item, wanted, answer in zip(
        episode.inputs.tolist(), episode.items.tolist(), episode.actions, episode.answers, strict=True
    ):
        fed = {"head": memory[0] if memory else 0.0, "state": state}
        inputs += [fed[name] for name in task.feedback]
        bids = [functions[role](*inputs) for role in roles]
        action, given = roles[int(np.argmax(bids))], None
        state = functions["state"](*inputs) if "state" in functions else 0.0
        if action == "push":
            memory.append(item)
        elif action != "no_op" and memory:
            given = memory.pop(0 if action == "pop_head" else -1)
        if task.name == "classification":
            given = -1 if memory and memory[0] < 0 else 1
        wrong = action != ACTIONS[wanted] if task.fitness == "actions" else not math.isnan(answer) and given != answer
        steps.append((bids, action, list(memory), bool(wrong)))
    return steps


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options)


def assert_the_export_acts_alike(champion, episode=None):
    """And so does the policy."""
    Path("exported.py").write_text(export(champion, "python"))
    agent, trace = runpy.run_path("exported.py")["Agent"](), champion.trace(episode)
    for moment, inputs, item in zip(trace, trace.episode.inputs.tolist(), trace.episode.items.tolist(), strict=True):
        if trace.layout.bid_list:
            assert (agent.step(inputs, item), agent.memory) == (moment.action, moment.memory)
            assert agent.popped == trace.popped(moment.step)
            np.testing.assert_array_equal(list(agent.bids.values()), [b for b in moment.bids if b is not None])
        else:
            assert agent.step(inputs) == moment.answer
    policy = champion.policy()
    for player in (agent, policy, policy):
        player.reset()
        assert_it_acts_as_in(trace, player)


def assert_it_acts_as_in(trace, player):
    for moment, inputs, item in zip(trace, trace.episode.inputs.tolist(), trace.episode.items.tolist(), strict=True):
        if trace.layout.bid_list:
            assert (player.act(inputs, item), player.popped) == (moment.action, trace.popped(moment.step))
        elif trace.episode.rewards is not None:
            assert trace.task.action_names[player.act(inputs)] == moment.action
        else:
            answer = player.act(inputs)
            assert (answer, type(answer)) == (moment.answer, int if trace.task.class_count else float)


def cliff_walking():
    """Its version differs between the releases of Gymnasium that we allow."""
    from gymnasium.envs.registration import find_highest_version

    return f"gym:CliffWalking-v{find_highest_version(None, 'CliffWalking')}"


def rules_champion(task, text):
    return Champion(task, Rules.parse(text, task), "written")


def written_champion(task, trees, *memories):
    """A team with memories of these names, from its formulas."""
    data = {"memories": [{"name": name, "kind": name.rstrip("23")} for name in memories], "trees": trees}
    return Champion(task, ChoosingTeam.from_data(data, task), "written")
