"""Files that release 089e93d wrote, of the kinds that the samples beside that folder lack."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from helpers import SAMPLES, assert_the_export_acts_alike

from memgp.champions import Training, load
from memgp.champions.champion import champion_text
from memgp.engine.memories import CHOOSABLE_KINDS
from memgp.tasks import InputError, load_task_file

FOLDER = SAMPLES / "089e93d"
TASK_FILE = FOLDER / "own_tasks.py"


def samples(pattern):
    return pytest.mark.parametrize("path", sorted(FOLDER.glob(pattern)), ids=lambda path: path.stem)


@samples("champion-*.json")
def test_a_champion_opens_whole_and_scores_as_it_did(path):
    load_task_file(TASK_FILE)
    champion, data = load(path), json.loads(path.read_text())
    again = json.loads(champion_text(champion))
    assert {key: again[key] for key in data} == data
    assert champion._digest == data["verdict"]["digest"]
    assert champion.test().success == data["training"]["success"]
    assert_the_export_acts_alike(champion)


@pytest.mark.parametrize("kind", ["register", "stack", "queue", "heap", "table", "associative"])
def test_each_released_memory_has_a_sample(kind):
    assert kind in CHOOSABLE_KINDS
    assert set(load(FOLDER / f"champion-{kind}.json").memories) == {kind}


@samples("champion-own-*.json")
def test_a_champion_with_no_description_asks_for_its_task_file(path):
    with pytest.raises(InputError, match=r"unknown task.*--task-file"):
        load(path)


@samples("checkpoint-*.json")
def test_a_checkpoint_goes_on(path):
    load_task_file(TASK_FILE)
    shutil.copy(path, "run.json")
    stored = json.loads(path.read_text())["curve"]["best"]
    training = Training.resume("run.json", generations=len(stored) + 2)
    assert [report.generation for report in training] == [len(stored) + 1, len(stored) + 2]
    assert training.curve["best"][: len(stored)] == stored


def test_the_checkpoints_are_of_the_kinds_that_their_names_say():
    def stored(name):
        return json.loads((FOLDER / f"checkpoint-{name}.json").read_text())

    assert stored("polishing")["learner"]["standing"]["polish"]
    assert stored("live")["learner"]["recorded"] is False
    assert "team" in json.loads(stored("from-chosen")["settings"]["start"])
    assert "trees" in json.loads(stored("from-list")["settings"]["start"])


def test_a_study_of_own_tasks_opens_whole_and_goes_on(memgp, light_studies):
    def rows():
        return list(csv.DictReader(Path("s/runs.csv").read_text().splitlines()))

    shutil.copytree(FOLDER / "study-own", "s")
    before, command = rows(), ("study", "s/plan.toml", "--out", "s", "--task-file", TASK_FILE, "--jobs", 1, "--json")
    assert memgp(*command).json["new_runs"] == 0
    assert [{key: row[key] for key in before[0]} for row in rows()] == before
    ran = memgp(*command, "--runs", 2, "--only", "opener").json
    assert (ran["runs"], ran["new_runs"]) == (4, 1)
