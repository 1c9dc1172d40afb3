"""Symbols and answers that have names: declared, typed, shown and stored."""

import json
import re
from pathlib import Path

import pytest
from textual.content import Content

from memgp.app.tui.step.pictures import picture_of
from memgp.app.tui.train.sample import episode_table
from memgp.champions import load, verify
from memgp.champions.verifier.trust import trust_in
from memgp.tasks import InputError, MachineTask, Step, Task, check_task, make_task, option, parse_sequence, registry
from memgp.tasks.lexicon import Alphabet, Lexicon
from memgp.tasks.strings import STRING_TASKS, ParityCheck
from memgp.tasks.task import lexicon_of

VOWELS = """
from memgp.tasks import Step, Task
class Vowels(Task):
    name, inputs, classes = "vowels", ("letter",), 2
    symbol_names, answer_names = {"letter": ("a", "k", "(")}, ("no", "yes")
    def steps(self, rng):
        return [Step([code], answer=int(code == 0)) for code in (2, 1, 0)]
"""


def plain(inputs=("letter",), **declared):
    def steps(self, rng):
        return [Step([code] * len(inputs), answer=code) for code in (0, 1)]

    return type("Named", (Task,), {"name": "named", "inputs": inputs, "classes": 2, "steps": steps} | declared)()


def machine(*names, **declared):
    parts = {"after": lambda self, state, symbol: symbol % 2, "answer_in": lambda self, state: state}
    signs = {"symbols": len(names), "signs": dict(enumerate(names))}
    return type("Last", (MachineTask,), {"name": "last"} | parts | signs | declared)()


def named(*names):
    return plain(symbol_names={"letter": names})


def write_champion(task, output="0"):
    team = {"memories": [], "trees": {"output": output}}
    data = {"format": 2, "method": "trees", "task": {"name": task}, "team": team}
    Path("written.json").write_text(json.dumps(data))
    return "written.json"


@pytest.mark.parametrize("kind", STRING_TASKS)
def test_the_built_in_names_are_well_formed(kind):
    assert kind().name_problems == {}


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (named("a", "a"), "'a' stands twice"),
        (named("a", "b c"), "text without spaces"),
        (named("a", "7"), "would be read as a number"),
        (named("a"), "input letter of named is 1, which has no name"),
        (plain(symbol_names={"letter": "ab"}), "Give a tuple of names"),
        (plain(symbol_names={"letter": {0.5: "a"}}), "not a whole number"),
        (machine("a", "b", symbol_names={"symbol": ("a", "b")}), "names its symbols with signs"),
    ],
)
def test_a_faulty_declaration_is_named(task, message):
    with pytest.raises(InputError, match=message):
        check_task(task)


@pytest.mark.parametrize(
    ("declared", "warning"),
    [
        ({"symbol_names": ["x", "y"]}, "Give a dict from an input to its names"),
        ({"symbol_names": {0: "x"}}, "0 is not one of its inputs: letter"),
        ({"answer_names": ("x", "y", "z")}, "set classes = 3"),
        ({"answer_names": lambda self: 1}, ""),
        ({"lexicon": {"cat": 0}}, ""),
        ({"answer_names": option("long"), "__annotations__": {"answer_names": str}}, ""),
    ],
)
def test_an_attribute_that_means_something_else_changes_nothing(declared, warning, caplog):
    task = plain(**declared)
    check_task(task)
    assert warning in caplog.text
    assert bool(caplog.text) == bool(warning)
    assert lexicon_of(task) == Lexicon((Alphabet(),))
    assert task.show_item(1) == "1"
    assert parse_sequence(task, "1 0").inputs.tolist() == [[1], [0]]


@pytest.mark.parametrize(
    ("task", "text", "firsts"),
    [
        (named("a", "b"), "a B 0 ab", [0, 1, 0, 0, 1]),
        (named("a", "b"), "My letters\nletter\nb\na", [1, 0]),
        (named("a", "b"), "b\na", [1, 0]),
        (named("a", "b"), '["b", "a"]', [1, 0]),
        (named("a", "A"), "A a", [1, 0]),
        (named("(", ")"), "(() )", [0, 0, 1, 1]),
        (named("(", ")"), '[[")"], ["("]]', [1, 0]),
        (named("(", ")"), "[[1], [0]]", [1, 0]),
        (named("#", ","), "# , #", [0, 1, 0]),
        (plain(("sign", "x"), symbol_names={"sign": {9: "+"}}), "x;sign\n1;+\n2;3", [9, 3]),
        (plain(("sign", "x"), symbol_names={"sign": {9: "+"}}), "[+, 1], [3, 2]", [9, 3]),
        (machine("a", "A"), "aAa", [0, 1, 0, 0]),
        (machine("(", ")", "#"), "(#)()", [0, 2, 1, 0, 1, 0]),
        (machine("(", ")"), "(1, 0), (0, 0)", [1, 0, 0]),
        (make_task("modular-arithmetic"), "3,0\n*,0\n2,0\nask,1", [3, 7, 2, 0]),
        (make_task("modular-brackets"), "(,0\n2,0\n),0", [8, 2, 9, 0]),
        (make_task("dyck"), "symbol,ask\n[,0\n],0", [2, 3, 0]),
        (make_task("dyck"), "[,0\n],0", [2, 3, 0]),
    ],
)
def test_names_can_be_typed(task, text, firsts):
    assert parse_sequence(task, text).inputs[:, 0].tolist() == firsts


def test_an_unknown_name_is_told_the_known_ones():
    with pytest.raises(InputError, match="'c' is not a number or one of a b"):
        parse_sequence(named("a", "b"), "a c")


def test_names_do_not_cost_a_proof():
    class Worded(ParityCheck):
        name, signs, answer_names = "worded", {0: "o", 1: "i"}, ("even", "odd")

    assert trust_in(Worded()).exact
    assert trust_in(machine("a", "b", answer_names=("no", "yes"))).exact


def test_trace_and_verify_say_the_names(memgp):
    champion = write_champion("modular-arithmetic", "symbol")
    Path("typed.txt").write_text("3*2")
    lines = memgp("trace", champion, "--sequence", "typed.txt").out.splitlines()
    assert [line.split()[1] for line in lines[:5]] == ["symbol", "3", "*", "2", "ask"]
    step = json.loads(memgp("trace", champion, "--sequence", "typed.txt", "--json").out)["steps"][1]
    assert (step["inputs"], step["named_inputs"]) == ([7, 0], ["*", 0])
    assert re.search(r"it read: \d ask", memgp("verify", champion).out)
    found = json.loads(memgp("verify", write_champion("dyck"), "--json").out)["counterexample"]
    assert found["named_inputs"] == [["(", 0], [")", 0], ["ask", 1]]
    assert parse_sequence(make_task("dyck"), json.dumps(found["named_inputs"])).inputs.tolist() == found["inputs"]


def test_a_users_names_are_shown_and_stay_with_the_champion(memgp):
    registry.load_task_source("vowels.py", VOWELS)
    champion = load(write_champion("vowels"))
    assert "the answer was no, not yes" in verify(champion).message
    trace = champion.trace()
    picture = "\n".join(Content.assemble(*row).plain for row in picture_of(trace)[1](2, 60, 8))
    assert re.search(r"\( +k\[ +a\]", picture)
    assert "yes: 0/1" in picture
    assert episode_table(champion.task, trace.episode)[1].split() == ["1", "(", "no"]
    champion.save("saved.json")
    registry._users_tasks.clear()
    alone = load("saved.json")
    assert alone.task.why_no_episodes
    assert lexicon_of(alone.task) == lexicon_of(champion.task)
    assert alone.policy().act([1]) == 0
    Path("typed.txt").write_text("k(")
    lines = memgp("trace", "saved.json", "--sequence", "typed.txt").out.splitlines()
    assert [line.split() for line in lines[1:3]] == [["1", "k", "no"], ["2", "(", "no"]]


@pytest.mark.parametrize("lexicon", [{"alphabets": []}, {"alphabets": [{"names": [[0, ""]]}]}, {"alphabets": 1}])
def test_a_damaged_lexicon_gives_a_message(lexicon):
    path = Path(write_champion("not-loaded"))
    description = {"task_description": {"inputs": ["x"], "lexicon": lexicon}}
    path.write_text(json.dumps(json.loads(path.read_text()) | description))
    with pytest.raises(InputError, match="lexicon"):
        load(path)
