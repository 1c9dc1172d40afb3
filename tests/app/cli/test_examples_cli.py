"""A champion of a file of examples, put to use."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from helpers import rules_champion

from memgp.champions import load
from memgp.tasks import read_examples

ONE_BACK = "output = 'same' if letter == last else 'new'\nlast = letter"
# The rows whose response is turned.
SLIPS = [12, 77, 300]


def write_trials(name, letters="ABC", subjects=20, slips=()):
    rng, rows = np.random.default_rng(1), [["subject", "letter", "response"]]
    for subject in range(subjects):
        last = None
        for letter in rng.choice(list(letters), 20):
            is_same = (letter == last) != (len(rows) + 1 in slips)
            rows.append([f"s{subject}", letter, "same" if is_same else "new"])
            last = letter
    Path(name).write_text("".join(",".join(row) + "\n" for row in rows))
    return rows


def saved(text, task):
    rules_champion(task, text).save("rules.json")
    return "rules.json"


@pytest.fixture
def champion():
    write_trials("trials.csv", slips=SLIPS)
    return saved(ONE_BACK, read_examples("trials.csv", group="subject"))


def test_a_test_is_of_the_held_out_part_beside_baselines(memgp, champion):
    held_out = load(champion).task.split.held_out
    data = memgp("test", champion, "--json").json
    assert data["accuracy"] == data["held_out"]["accuracy"] == 100 * np.mean(~np.isin(held_out.rows, SLIPS))
    assert data["held_out"]["baselines"]["constant"] == pytest.approx(100 * np.mean(held_out.answers == 0))
    assert data["held_out"]["baselines"]["no_memory"] < 80 and data["disputed_rows"] == SLIPS
    text = memgp("test", champion).out
    assert "Held out: 80 answers of 4 sequences" in text and "fresh" not in text


def test_too_little_data_is_said_and_does_not_pass(memgp):
    write_trials("few.csv", subjects=3)
    champion = saved(ONE_BACK, read_examples("few.csv", group="subject"))
    assert "Too little data to tell" in memgp("test", champion).out
    score = load(champion).test()
    assert score.accuracy == 100 and not score.passes


def test_real_answers_have_an_rmse_and_a_linear_baseline_with_state(memgp):
    level, lines = 0.0, ["x,y"]
    for x in np.random.default_rng(0).normal(size=200).round(3):
        level = 0.8 * level + x
        lines.append(f"{x},{level}")
    Path("sensor.csv").write_text("\n".join(lines))
    data = memgp("test", saved("output = x", read_examples("sensor.csv")), "--json").json
    x, y = np.loadtxt("sensor.csv", delimiter=",", skiprows=161).T
    assert data["rmse"] == pytest.approx(np.sqrt(np.mean((x - y) ** 2))) and "accuracy" not in data
    baselines = data["held_out"]["baselines"]
    assert baselines["linear_with_state"] < 0.01 < baselines["no_memory"] < baselines["constant"]


def test_the_champion_holds_no_data_and_tells_when_its_file_changed_or_went(memgp, champion):
    assert "s19" not in Path(champion).read_text()
    write_trials("trials.csv")
    assert "has changed since it was trained on" in memgp("test", champion).err
    Path("trials.csv").rename("moved.csv")
    assert "which is gone" in memgp("test", champion).err
    assert memgp("show", champion).status == 0
    assert memgp("test", champion, "--data", "moved.csv", "--json").json["accuracy"] == 100


def test_an_unseen_symbol_equals_only_itself(memgp, champion):
    rows = write_trials("new.csv", letters="AXY", subjects=2)
    data = memgp("test", champion, "--data", "new.csv", "--json").json
    assert data["accuracy"] == 100
    assert data["unseen_rows"] == [number for number, row in enumerate(rows, 1) if row[1] in "XY"]


def test_predict_adds_a_column_to_rows_in_any_order(memgp, champion):
    Path("new.csv").write_text("note,letter,subject\n=1+1,A,p\n,A,q\n,A,p\n,B,q\n")
    assert memgp("predict", champion, "new.csv", "--out", "out.csv").status == 0
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [row["prediction"] for row in rows] == ["new", "new", "same", "new"] == load(champion).predict("new.csv")
    assert rows[0]["note"] == "'=1+1"
    assert load(champion).predict(["AAB", "C"]) == [["new", "same", "new"], ["new"]]
    assert memgp("predict", champion, "new.csv", "--out", "new.csv").status != 0


def test_a_file_without_a_column_or_a_champion_without_columns_is_refused(memgp, champion):
    Path("new.csv").write_text("subject,cue\np,A\n")
    assert "it lacks the column letter" in memgp("predict", champion, "new.csv").err
    assert "only one that was trained on examples" in memgp("test", "copy-example", "--data", "new.csv").err
    assert "--column is for a file of examples" in memgp("train", "copy", "--column", "y").err


def test_a_trace_opens_at_a_wrong_row_or_at_the_one_asked_for(memgp, champion):
    assert any(f"is row {row}." in memgp("trace", champion).err for row in SLIPS)
    assert "This is subject s1. Step 3 is row 24." in memgp("trace", champion, "--row", 24).err
    assert "row 999 is in no sequence" in memgp("trace", champion, "--row", 999).err


def test_a_study_reports_the_held_out_figures(memgp, light_studies):
    write_trials("trials.csv")
    Path("plan.toml").write_text('task = "trials.csv"\ngroup = "subject"\nmemory = "list"\ngenerations = 2\nruns = 2\n')
    ran = memgp("study", "plan.toml", "--out", "study")
    assert ran.status == 0 and "no memory" in ran.out
    champions = [json.loads(path.read_text()) for path in Path("study").rglob("*.json") if "champions" in path.parts]
    runs = list(csv.DictReader(Path("study/runs.csv").read_text().splitlines()))
    assert sorted(float(run["accuracy"]) for run in runs) == sorted(one["training"]["accuracy"] for one in champions)


def test_simplifying_keeps_the_answers_and_says_on_which_examples(memgp, champion):
    padded = saved(ONE_BACK + "\nif last != letter: output = 'new'", load(champion).task)
    ran = memgp("simplify", padded, "--out", "short.json")
    assert "The same 320 training answers" in ran.out
    assert "!=" not in load("short.json").agent.text
    assert memgp("test", "short.json", "--json").json["disputed_rows"] == SLIPS


def test_one_long_sequence_is_learned_from_excerpts(memgp):
    rng = np.random.default_rng(0)
    letters = rng.choice(list("ABC"), 3000)
    is_on, rows = False, ["letter,response"]
    for letter in letters:
        is_on = {"A": False, "B": True}.get(letter, is_on)
        rows.append(f"{letter},{'on' if is_on else 'off'}")
    Path("long.csv").write_text("\n".join(rows))
    assert memgp("train", "long.csv", "--set", "settle=60", "--json").json["solved"]
