"""Every function and every memory acts alike wherever rules run. A new one is tested once it is registered."""

import random

import numpy as np
import pytest
from random_rules import TASKS, random_rules

from memgp.champions import Champion, export, import_champions
from memgp.engine import Settings, Trace
from memgp.engine.evolution.crew import Brood, Crew
from memgp.engine.evolution.genomes.coding import Coder
from memgp.engine.evolution.genomes.genome import gathered
from memgp.engine.evolution.genomes.primitives import Primitives
from memgp.engine.evolution.scoring.cases import Example, steps_of
from memgp.engine.functions.own import rule_functions
from memgp.engine.memories import CHOOSABLE_KINDS
from memgp.engine.rules.agent import Rules
from memgp.engine.runtime.acting import PlainRun
from memgp.engine.runtime.batch import LOG_ANSWER, batch_of
from memgp.engine.runtime.execution import record
from memgp.engine.runtime.lanes.blocks import block_of


def by_plain_python(rules, task, episodes):
    """Stepped in full, as the stepper and the verifier do."""
    return [answer for episode in episodes for answer in Trace(rules.compile(task), task, episode).answers.tolist()]


def by_generated_python(rules, task, episodes):
    program = rules.compile(task).pruned()
    runs = [(PlainRun(program), episode) for episode in episodes]
    return [run.step(row)[0] for run, episode in runs for row in episode.inputs.tolist()]


def by_the_kernel(rules, task, episodes):
    return record(rules.compile(task).pruned(), batch_of(task, episodes))[0][:, LOG_ANSWER]


def as_a_genome(rules, task, episodes):
    rows = np.concatenate([episode.inputs for episode in episodes])
    primitives = Primitives(task, Settings(memory="auto").resolved(task), rows)
    steps = steps_of([Example.of(episode) for episode in episodes], primitives)
    block = block_of(steps._replace(is_case=np.full(len(rows), True)), np.arange(len(episodes)))
    seen = Crew(primitives).play(Brood.of(gathered([Coder(primitives).genome(rules)])), block, watched=1).seen
    return seen[0, np.argsort(block.cases["row"]), 0]


def by_the_export(rules, task, episodes):
    module, answers = {}, []
    exec(export(Champion(task, rules)), module)
    for episode in episodes:
        agent = module["Agent"]()
        answers += [agent.act(row) for row in episode.inputs.tolist()]
    return answers


def assert_all_agree(seeds, **choices):
    given = set()
    for seed in seeds:
        task = TASKS[seed % len(TASKS)]
        rules, episodes = random_rules(task, random.Random(seed), **choices), list(task.episodes(4, seed))
        plain = by_plain_python(rules, task, episodes)
        for executor in (by_generated_python, by_the_kernel, as_a_genome, by_the_export):
            np.testing.assert_array_equal(executor(rules, task, episodes), plain, f"{executor.__name__}\n{rules.text}")
        given.update(plain)
    assert len(given) > 1, "the programs did nothing"


@pytest.mark.parametrize("kind", CHOOSABLE_KINDS)
def test_a_memory(kind):
    assert_all_agree(range(21), kinds=[kind])


@pytest.mark.parametrize("function", rule_functions())
def test_a_function(function):
    assert_all_agree(range(100, 107), functions=[function, "add"])


@pytest.mark.parametrize("seed", range(28))
def test_rules_come_back_from_their_text_and_from_deap_text(seed, tmp_path):
    task = TASKS[seed % len(TASKS)]
    rules = Rules.parse(random_rules(task, random.Random(seed)).text, task)
    champion = Champion(task, rules)
    assert Rules.parse(rules.text, task) == rules
    (tmp_path / "rules.txt").write_text(export(champion, "deap"))
    assert [each.agent for each in import_champions(tmp_path / "rules.txt", task)] == [rules]
    assert export(champion, "dot").count("shape=box") == len(rules.rules)
    assert export(champion, "latex").count("{") == export(champion, "latex").count("}")
