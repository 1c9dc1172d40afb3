"""The commands, on agents that choose their memory."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLES

from memgp.champions import load
from memgp.champions.library import BUNDLED


def test_train_says_what_it_chose_and_how_it_does_by_length(memgp):
    ran = memgp("train", "reverse-string", "--memory", "stack", "--length", 600, "--out", "c.json")
    assert "It chose a stack" in ran.out
    assert re.findall(r"Success 100% .* of length ([\d-]+)", ran.out) == ["1-40", "600", "41-500"]
    stored = json.loads(Path("c.json").read_text())
    assert (stored["format"], "stack.push(symbol)" in stored["rules"][0] + stored["rules"][1]) == (3, True)
    assert set(memgp("show", "c.json", "--json").json["memories"]) == {"stack"}


@pytest.mark.parametrize("settings", [("recall", "--no-stop"), ("binary-addition", "--length", 5)])
def test_evaluations_are_the_budget_and_resume_raises_it(memgp, settings):
    first = memgp("train", *settings, "--population", 50, "--evaluations", 200, "--checkpoint", "run.json", "--json")
    second = memgp("resume", "run.json", "--evaluations", 400, "--json")
    assert 150 <= first.json["evaluations"] <= 200 < 350 <= second.json["evaluations"] <= 400


@pytest.mark.parametrize(("reverse", "kind"), [((), "queue"), (("--reverse",), "stack")])
def test_a_thesis_task_with_a_chosen_memory_is_saved_and_opened(memgp, reverse, kind):
    trained = memgp("train", "copy", *reverse, "--memory", f"{kind},register", "--out", "c.json", "--json").json
    assert (trained["success"], kind in trained["memories"]) == (100, True)
    assert load("c.json").task.inputs[-1] == "item"
    assert memgp("test", "c.json", "--length", 50, "--episodes", 20, "--json").json["success"] == 100


@pytest.mark.parametrize(
    ("name", "kinds"), [("thesis-4.1", ["list"]), ("parity-example", ["state"]), ("duplicate-queue", ["queue"])]
)
def test_show_gives_the_kinds(memgp, name, kinds):
    assert memgp("show", name, "--json").json["memories"] == kinds


def test_show_names_a_gene(memgp):
    assert re.search(r"queue +has a capacity of 48", memgp("show", "duplicate-short-queue").out)


def test_a_typed_string_is_traced_in_each_form(memgp):
    Path("s.txt").write_text("1=5 2=7 ?1")
    trace = ("trace", "recall-table", "--sequence", "s.txt")
    assert re.search(r"\n5 .* 5 +5 +1:5 2:7 .*\nNo mistakes", memgp(*trace).out)
    data = memgp(*trace, "--json").json
    assert data["steps"][-1]["memories"]["table"] == [[1, 5], [2, 7]]
    assert dict(zip(data["role_names"], data["steps"][1]["roles"], strict=True))["table.value"] == 5
    last = list(csv.DictReader(io.StringIO(memgp(*trace, "--csv").out)))[-1]
    assert (last["answer"], json.loads(last["memory_table"])) == ("5.0", [[1, 5], [2, 7]])


def test_the_manuals_task_with_classes_is_solved(memgp):
    code = re.search(r"`first\.py`:\s+```python\n(.*?)```", (ROOT / "docs" / "own-task.md").read_text(), re.DOTALL)[1]
    Path("first.py").write_text(code)
    trained = memgp("train", "first.py", "--out", "c.json", "--json").json
    assert (trained["success"], bool(trained["memories"])) == (100, True)
    policy = load("c.json").policy()
    assert [policy.act(inputs) for inputs in ([2, 0], [1, 0], [0, 1])][-1] == 2

    Path("wrong.py").write_text(code.replace("answer=cards[0]", "answer=9").replace('"first"', '"wrong"'))
    ran = memgp("train", "wrong.py")
    assert (ran.status, "the answer 9, outside its 4 classes" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [(("--memory", "quue"), "Did you mean queue"), (("--memory", "stack", "--method", "neat"), "only trees choose")],
)
def test_a_bad_memory_is_refused(memgp, flags, message):
    ran = memgp("train", "reverse-string", *flags)
    assert (ran.status, message in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 1}, 'Set "format" to 2'), ({"trees": {}}, "Remove one"), ({"format": 4}, "Upgrade memgp")],
)
def test_a_muddled_file_is_refused(memgp, change, message):
    Path("c.json").write_text(json.dumps(json.loads((BUNDLED / "reverse-stack.json").read_text()) | change))
    assert message in memgp("show", "c.json").err


def test_in_format_1_the_key_team_is_the_users(memgp):
    Path("c.json").write_text(json.dumps(json.loads((BUNDLED / "thesis-4.1.json").read_text()) | {"team": "ours"}))
    assert load("c.json").record["team"] == "ours"


def test_a_study_takes_memory_and_evaluations(memgp, light_studies):
    Path("plan.toml").write_text('runs = 1\ntask = "recall"\nmemory = ["list", "queue"]\nevaluations = 900\n')
    ran = memgp("study", "plan.toml", "--out", "study", "--jobs", 1, "--json")
    assert (ran.json["runs"], ran.json["errors"]) == (2, 0)
    champions = [load(path) for path in Path("study/champions").glob("*/*.json")]
    assert sorted(champion.memories == ["list"] for champion in champions) == [False, True]
    assert all(champion.record["training"]["evaluations"] <= 900 for champion in champions)


def test_fitness_actions_is_refused_where_only_answers_are_judged(memgp):
    Path("plan.toml").write_text('task = "recall"\nmemory = "auto"\nfitness = "actions"')
    chosen = SAMPLES / "champion-2-recall.json"
    for command in (("train", "recall", "--memory", "auto"), ("test", chosen)):
        assert "Leave fitness out" in memgp(*command, "--fitness", "actions").err
    assert "Leave fitness out" in memgp("study", "plan.toml", "--out", "s").err
    assert memgp("test", chosen, "--fitness", "outcome", "--episodes", 1).status == 0


def test_an_agent_that_fails_without_a_memory_is_offered_one(memgp):
    ran = memgp("train", "even-pairs", "--memory", "list", "--generations", 1, "--length", 5)
    assert "train with --memory auto" in ran.out
