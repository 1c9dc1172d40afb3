"""A program of rules that a user wrote: its file, its proof, its exports and its automaton."""

import json
import random
import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import aalpy
import pytest
from helpers import SAMPLES, assert_the_export_acts_alike, rules_champion

from memgp.champions import Champion, export, import_champions, load, train, verify
from memgp.champions.automaton import automaton_of
from memgp.engine.rules.agent import Rules
from memgp.tasks import InputError, make_task, parse_sequence

SUMS = [
    "start        factor = 1",
    "on + -       done   = output",
    "on digit     output = done + factor * symbol",
    "on *         factor = output - done",
    "on digit     factor = -1",
    "on +         factor = 1",
]


def written(lines, task="modular-arithmetic"):
    Path("sums.json").write_text(json.dumps({"format": 3, "method": "trees", "task": {"name": task}, "rules": lines}))
    return "sums.json"


def test_five_lines_are_tested_proven_simplified_and_exported(memgp):
    path = written(["modulo 5 output, done, factor", *SUMS])
    assert memgp("test", path, "--episodes", 50, "--json").json["success"] == 100
    assert memgp("verify", path, "--json").json["verdict"] == "proven"
    simplified = memgp("simplify", path, "--json").json
    assert simplified["nodes_after"] <= 16 and simplified["verdict"] == "proven"
    assert "if symbol == '*':" in memgp("export", path).out
    assert_the_export_acts_alike(load(path).with_options(length=30))
    Path("sums.txt").write_text(export(load(path), "deap"))
    assert import_champions("sums.txt", load(path).task)[0].agent == load(path).agent


def test_sums_that_only_feed_an_answer_get_its_modulus_and_with_it_a_proof():
    champion = load(written(SUMS))
    assert "modulo 5" in champion.agent.text and verify(champion).status == "proven"


@pytest.mark.parametrize(
    ("line", "words"),
    [("on / done = 1", "/"), ("done = totl", "totl"), ("stack.shove(1)", "stack.push"), ("done = (1", "line 3")],
)
def test_a_mistake_in_the_text_is_named_with_its_line(line, words):
    with pytest.raises(InputError, match="line 3") as caught:
        load(written([*SUMS[:2], line, *SUMS[2:]]))
    assert words in str(caught.value)


def test_memories_are_renamed_and_a_team_is_read_as_rules(memgp):
    assert memgp("rename", "sums", "done=total", "--out", "mine.json").status == 0
    assert "total  = output" in memgp("show", "mine.json").out
    assert memgp("rename", "sums", "done=factor").status == 2
    assert "queue.push(symbol)" in memgp("show", "duplicate-queue", "--rules").out


def test_any_row_of_a_front_opens_and_none_passes_the_limit(memgp):
    arguments = ("train", "modular-arithmetic", "--max-nodes", 8, "--generations", 30, "--out", "best.json")
    assert "The best program of each size" in memgp(*arguments).out
    front = memgp(*arguments, "--json").json["front"]
    sizes = [row["nodes"] for row in front]
    assert sizes == sorted(set(sizes)) and sizes[-1] <= 8
    assert [load(f"best.json@{size}").nodes for size in sizes] == sizes
    assert "Its sizes" in memgp("show", "best.json@9").err


def test_a_choice_of_the_search_is_stored_and_a_wrong_one_is_refused(memgp):
    memgp("train", "parity-check", "--set", "selection=tournament", "--generations", 3, "--out", "one.json")
    assert load("one.json").record["training"]["settings"]["tuning"]["selection"] == "tournament"
    assert "size_cut" in memgp("train", "parity-check", "--set", "size_cutt=0").err


def test_seconds_alone_are_the_only_budget():
    settings = train(make_task("recall"), seconds=0.001, stop=False).record["training"]["settings"]
    assert settings["generations"] is None and settings["seconds"] == 0.001


def with_one_change(champion, rng):
    words = re.split(r"( +)", champion.agent.text)
    place = rng.choice([at for at, word in enumerate(words) if word.strip()])
    words[place] = rng.choice(["0", "1", "2", "+", "-", "*", "symbol", "output", "digit", "ask", "not", *words])
    return replace(champion, agent=Rules.parse("".join(words), champion.task))


PROVABLE = {
    "parity-check": "modulo 2 output\non bit output = output + symbol * 1 - 0",
    "even-pairs": "on bit if not seen : first = symbol\non bit seen = 1\non bit output = first != symbol",
    "reverse-string": "on bit stack.push( symbol + 0 )\non ask output = stack.pop() * 1",
    "duplicate-string": "on bit queue.push( symbol )\non ask output = queue.pop() + 0\non ask queue.push( output )",
}


@pytest.mark.parametrize("name", PROVABLE)
def test_proven_never_meets_a_failing_string(name):
    task, rng, statuses = make_task(name, length="1-9"), random.Random(0), []
    episodes = [parse_sequence(task, "".join(bits)) for size in range(1, 7) for bits in product("01", repeat=size)]
    while len(statuses) < 25:
        try:
            champion = with_one_change(rules_champion(task, PROVABLE[name]), rng)
        except InputError:
            continue
        verdict = verify(champion)
        statuses.append(verdict.status)
        if verdict.status == "proven":
            assert not any(champion.trace(episode).mistakes for episode in episodes)
        elif verdict.counterexample:
            assert champion.trace(verdict.counterexample.episode).mistakes
    assert {"proven", "fails"} <= set(statuses)


def test_an_automaton_is_minimal_and_answers_as_the_champion_does():
    task = make_task("parity-check")
    champion = rules_champion(task, "modulo 6 count\non bit count = count + symbol\noutput = count")
    automaton = automaton_of(champion)
    target = {(each.source, each.symbol): each.target for each in automaton.transitions}
    assert automaton.states <= 3  # the start may stand apart, as no string is empty
    for bits in product("01", repeat=5):
        state = 0
        for bit in bits:
            state = target[state, bit]
        assert automaton.outputs[state] == str(bits.count("1") % 2)


def test_aalpy_loads_the_automaton():
    Path("sums.dot").write_text(export(load("sums"), "automaton"))
    machine = aalpy.load_automaton_from_file("sums.dot", "moore")
    assert machine.execute_sequence(machine.initial_state, [3, "+", 4, "*", 2, "-", 1])[-1] == 0


def test_a_stack_has_no_automaton():
    with pytest.raises(InputError, match="no small automaton"):
        export(load("brackets"), "automaton")


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("champion-3-*.json")), ids=lambda path: path.stem)
def test_a_stored_program_keeps_its_rules_and_its_front(sample):
    champion, data = load(sample), json.loads(sample.read_text())
    assert isinstance(champion, Champion) and champion.agent.to_data() == data["rules"]
    assert [row.champion.agent.to_data() for row in champion.front] == [row["rules"] for row in data["front"]]
