import csv
import io
import os
import pickle
import random
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from deap import base, creator, gp
from helpers import assert_the_export_acts_alike, champions
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.champions import Library, export, import_champions, load
from memgp.champions.exchange.traces import to_csv, trace_csv
from memgp.engine import Settings
from memgp.engine.search.run import Run
from memgp.tasks import Copy, InputError, Recall

BUNDLED = [entry.champion for entry in Library().entries() if entry.bundled]
LISTING = """Listing 4.1: Sequence Recall Champion Code
```
1 # Tree1 represent Push action
2 tree1 = add(ARG0, ARG0)
3 # Tree2 represent Pop Head action
4 tree2 = protected_div(ARG0
   , ARG1)
5 # Tree3 represent No Action
6 tree3 = add(ARG0, ARG1)
7 # Tree4 represent Pop Tail
8 tree4 = add(ARG1, ARG0)
```
"""
BARE = "add(ARG0, ARG0)\nprotected_div(ARG0, ARG1)\n\nadd(ARG0, ARG1)\nadd(ARG1, ARG0)\n"


def imported(content, task):
    Path("file").write_bytes(content if isinstance(content, bytes) else content.encode())
    return import_champions("file", task)


@pytest.mark.parametrize("text", [LISTING, "\ufeff" + LISTING.replace("\n", "\r\n"), BARE, BARE * 2])
def test_deap_text_imports_as_the_thesis_prints_it(text):
    assert all(champion.agent == load("thesis-4.1").agent for champion in imported(text, Recall()))


@given(champions(Copy(), constants=(0.1, -3.0, 1e-300, float("inf"))))
def test_deap_text_round_trips(champion):
    assert [again.agent for again in imported(export(champion, "deap"), Copy())] == [champion.agent]


@pytest.mark.parametrize("name", ["recall-table", "duplicate-short-queue"])
def test_deap_text_with_chosen_memories_round_trips(name):
    champion = load(name)
    text = export(champion, "deap")
    assert [again.agent for again in imported(text, champion.task)] == [champion.agent]
    for damaged, message in [(text.replace("]", ""), "as JSON"), (text + "output = 1", "each role one line")]:
        with pytest.raises(InputError, match=message):
            imported(damaged, champion.task)


@pytest.fixture(scope="module")
def deap_pickle():
    creator.create("FitnessMax", base.Fitness, weights=(1.0,))
    creator.create("Individual", gp.PrimitiveTree, fitness=creator.FitnessMax)
    pset = gp.PrimitiveSetTyped("main", [float, float], float)
    pset.addPrimitive(max, [float, float], float, name="add")
    pset.addEphemeralConstant("my_constant", partial(random.uniform, 0, 100), float)
    random.seed(0)
    team = [creator.Individual(gp.genFull(pset, 2, 2)) for _ in range(4)]
    return pickle.dumps({"champion_7": team}), [str(tree) for tree in team]


def test_a_pickle_of_deap_trees_imports(deap_pickle):
    (champion,) = imported(deap_pickle[0], Recall())
    assert (champion.name, list(champion.agent.to_data().values())) == ("champion_7", deap_pickle[1])


def test_a_pickle_of_neat_genomes_imports(monkeypatch):
    monkeypatch.setattr("memgp.engine.papers.neat.config._speed_up", lambda config: None)  # neat-python's own classes
    run = Run(Copy(), Settings(method="neat", search="paper", population=10))
    run.advance()
    genomes = list(run.learner.population.population.values())
    found = imported(pickle.dumps({f"champion_{at}": genome for at, genome in enumerate(genomes)}), Copy())
    assert [champion.agent for champion in found] == [run.learner.network(genome) for genome in genomes]


def test_a_pickle_cannot_run_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(InputError, match="mkdir"):
        imported(pickle.dumps({"champion_1": MakesAFolder()}), Recall())
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps([1, 2]), "neither a list of DEAP trees"),
        (pickle.dumps({}), "from 1 to"),
        (b"\x80\x04Nr\xff\xff\xff\x7f.", "damaged"),
        (b"\x80\x04\x8e\xff\xff\xff\xff\xff\x00\x00\x00", "damaged"),
        ("hello", "no DEAP expression"),
        ("tree1 = add(ARG0, ARG9)", "line 1: column 11"),
        ("pusj = ARG0", "Did you mean push"),
        (BARE + "ARG0", "left over"),
        ("push = ARG0\n**no_op = add(ARG0, ARG1)**", "line 2: this is part of a tree"),
    ],
    ids=range(9),
)
def test_a_bad_import_says_why(content, message):
    with pytest.raises(InputError, match=f"file: .*{message}"):
        imported(content, Recall())


def test_a_pickle_for_another_task_is_refused(deap_pickle):
    with pytest.raises(InputError, match="Is the task right"):
        imported(deap_pickle[0], Copy())


@settings(max_examples=300)
@given(st.integers(1, 10**6), st.binary(max_size=2))
def test_any_damage_to_a_pickle_gives_champions_or_a_message(deap_pickle, place, damage):
    content, at = deap_pickle[0], 1 + place % (len(deap_pickle[0]) - 1)
    with suppress(InputError):
        assert all(champion.nodes for champion in imported(content[:at] + damage + content[at + 1 :], Recall()))


@pytest.mark.parametrize("champion", BUNDLED, ids=lambda champion: champion.name)
def test_exported_python_acts_as_the_champion_does(champion):
    assert_the_export_acts_alike(champion)


@given(champions(Copy(length=4)))
def test_exported_python_agrees_on_random_teams(champion):
    assert_the_export_acts_alike(champion)


def test_exported_python_needs_no_package_and_keeps_a_name_as_text():
    Path("exported.py").write_text(export(replace(load("thesis-4.1"), name='"""\nraise SystemExit(9) #')))
    ran = subprocess.run(
        [sys.executable, "-IS", "exported.py"], input="1 1\n0 1\n0 0\n", text=True, capture_output=True
    )
    assert ran.stdout.split() == ["push", "no_op", "pop_head"]


@pytest.mark.parametrize("champion", BUNDLED, ids=lambda champion: champion.name)
def test_latex_and_dot_are_balanced_and_keep_a_name_as_text(champion):
    champion = replace(champion, name='a"}\n\\input{x}')
    latex, dot = export(champion, "latex"), export(champion, "dot")
    assert r"\input" not in latex
    assert latex.count("&=") == len(champion.formulas()) or latex.count("\n  &") == len(champion.agent.to_data())
    latex = re.sub(r"\\[{}]", "", latex)
    assert (latex.count("{"), latex.count(r"\left")) == (latex.count("}"), latex.count(r"\right"))
    assert re.sub(r'"(\\.|[^"\\])*"', "", dot).count("}") == 1


def test_a_trace_as_csv_has_a_row_for_each_step():
    trace = load("thesis-4.3").trace()
    rows = list(csv.DictReader(io.StringIO(trace_csv(trace))))
    assert [(float(row["signal"]), row["action"]) for row in rows] == [(m.inputs[0], m.action) for m in trace]


def test_text_in_csv_is_not_a_formula():
    assert to_csv([["=1+1", -1]]) == "'=1+1,-1\n"
