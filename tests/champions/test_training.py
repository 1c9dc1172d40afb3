import json
import os
import random
import signal
from pathlib import Path

import pytest
from helpers import SAMPLES, start, wait_for

from memgp.champions import Champion, Training, load, train
from memgp.champions.champion import champion_text
from memgp.champions.success import with_stored_success
from memgp.champions.training import why_unsolvable
from memgp.engine import Settings
from memgp.engine.search.reviewer import Review
from memgp.engine.search.run import Run
from memgp.tasks import Classification, Copy, InputError, Parity, Recall, Sunspots


@pytest.mark.parametrize("task", [Recall(depth=21), Classification(depth=21), Copy()], ids=str)
def test_the_papers_search_solves_19_of_20_seeds(task):
    reports = [list(Run(task, Settings(search="paper", seed=seed)))[-1] for seed in range(20)]
    assert sum(report.success == 100 for report in reports) >= 19


@pytest.mark.parametrize(
    ("task", "settings"),
    [
        (Copy(), {"ops": "full"}),
        (Copy(), {"ops": "mul"}),
        (Copy(full_vector=True), {}),
        (Recall(modified=True), {"mutation": "point"}),
        (Recall(fitness="outcome", reverse=True), {}),
        (Copy(fitness="outcome", reverse=True), {}),
        (Classification(fitness="outcome"), {}),
        (Parity(), {}),
        (Parity(), {"method": "trees"}),
        (Copy(), {"method": "linear"}),
        (Classification(), {"method": "linear"}),
    ],
    ids=str,
)
def test_the_tuned_search_gives_a_proven_champion(task, settings):
    champion = train(task, **settings)
    assert (champion.record["training"]["success"], champion.record["verdict"]["status"]) == (100, "proven")


def test_the_tuned_search_ignores_noise_within_the_thesis_budget():
    record = train(Classification(depth=21, noise=0.5)).record["training"]
    assert record["success"] >= 99
    assert record["evaluations"] == 100 * record["generations"] <= 25_000


def test_a_counterexample_from_the_callers_check_is_learnt():
    task, verdicts = Recall(), []
    odd_maze = task.from_words(["R500"])

    def check(agent):
        verdicts.append(not Champion(task, agent).trace(odd_maze).mistakes)
        return Review(True) if verdicts[-1] else Review(False, odd_maze)

    for seed in range(30):
        assert list(Run(task, Settings(seed=seed, ops="full"), check))[-1].solved
        assert verdicts[-1]
    assert False in verdicts


def test_no_stop_runs_the_whole_budget():
    assert train(Recall(), generations=30, stop=False).record["training"]["generations"] == 30


def test_an_unsolvable_cell_is_run_and_explained():
    assert train(Recall(), ops="mul", generations=5).record["training"]["success"] == 0
    assert "pop_head" in why_unsolvable(Recall(), Settings(ops="mul"))
    assert "no_op" in why_unsolvable(Classification(), Settings(ops="mul"))
    assert not any(why_unsolvable(task, Settings(ops="mul")) for task in (Copy(), Recall(modified=True)))


@pytest.mark.parametrize(
    ("task", "settings", "reason"),
    [
        (Parity(), {"method": "neat"}, "sigmoid"),
        (Sunspots(), {"method": "trees"}, "Use method linear"),
        (Parity(), {"search": "as-published"}, "no scripts"),
        (Recall(), {"passes": 2}, "setting of method neat"),
        (Recall(), {"population": 10**6}, "from 4 to 10,000"),
        (Recall(depth=40_000), {}, "training steps"),
        (Recall(), {"sed": 1}, "Did you mean seed"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_reason(task, settings, reason):
    with pytest.raises(InputError, match=reason):
        train(task, **settings)


def test_a_seed_gives_the_same_champion_in_any_process_and_leaves_random_alone():
    before, ours = random.getstate(), train(Copy(), ops="full", search="paper", seed=4, generations=15)
    assert random.getstate() == before
    arguments = [
        "train",
        "copy",
        "--ops",
        "full",
        "--search",
        "paper",
        "--seed",
        4,
        "--generations",
        15,
        "--out",
        "c.json",
    ]
    start(*arguments, env=os.environ | {"PYTHONHASHSEED": "123"}).communicate()
    assert Path("c.json").read_text() == champion_text(with_stored_success(ours))


def test_a_finished_run_may_be_given_more_generations():
    list(Training(Recall(), Settings(ops="mul", generations=3), checkpoint="run.json"))
    longer = Training.resume("run.json", generations=6)
    assert [report.generation for report in longer] == [4, 5, 6]
    assert champion_text(longer.champion()) == champion_text(train(Recall(), ops="mul", generations=6))


def test_a_new_run_replaces_no_checkpoint_but_its_own_ended_one():
    settings = Settings(ops="mul", generations=3)
    next(iter(Training(Recall(), settings, checkpoint="run.json")))
    with pytest.raises(InputError, match=r"at generation 1.*memgp resume"):
        Training(Recall(), settings, checkpoint="run.json")
    list(Training.resume("run.json"))
    ended = Path("run.json").read_text()
    with pytest.raises(InputError, match="holds a run of recall"):
        Training(Copy(), settings, checkpoint="run.json")
    list(Training(Recall(), settings, checkpoint="run.json"))
    assert Path("run.json").read_text() == ended


LONG = ["train", "copy", "--search", "paper", "--no-stop", "--checkpoint", "run.json", "--out", "c.json", "--json"]


def test_a_killed_run_resumes_to_the_very_champion(memgp):
    process = start(*LONG, "--generations", 100_000)
    wait_for(Path("run.json").exists)
    process.kill()
    process.communicate()
    total = len(json.loads(Path("run.json").read_text())["curve"]["best"]) + 40
    assert memgp("resume", "run.json", "--generations", total, "--out", "c.json", "--json").json["generations"] == total
    assert Path("c.json").read_text() == champion_text(train(Copy(), search="paper", stop=False, generations=total))


def test_ctrl_c_saves_the_best_so_far():
    process = start(*LONG, "--generations", 100_000)
    wait_for(Path("run.json").exists)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert load("c.json").record["training"]["generations"] == json.loads(out)["generations"]


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("checkpoint-*.json")), ids=lambda path: path.stem)
def test_released_checkpoints_resume(sample):
    Path("run.json").write_bytes(sample.read_bytes())
    assert [report.generation for report in Training.resume("run.json", generations=4)] == [3, 4]


def damaged(data):
    """The data with one part, however deep, missing or of the wrong kind."""
    keys = list(data) if isinstance(data, dict) else range(min(len(data), 2)) if isinstance(data, list) else []
    for key in keys:
        without = type(data)(data)
        del without[key]
        yield without
        for wrong in (None, "x", 99_999, -1, [], *damaged(data[key])):
            yield data | {key: wrong} if isinstance(data, dict) else [*data[:key], wrong, *data[key + 1 :]]


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("checkpoint-*.json")), ids=lambda path: path.stem)
def test_a_damaged_checkpoint_runs_or_gives_a_message(sample, monkeypatch, short_races):
    # Drawing a run's episodes takes most of the time, so a run is used until it has accepted a checkpoint.
    unused = []

    def unused_run(*arguments):
        if not unused:
            unused.append(Run(*arguments))
        return unused[0]

    monkeypatch.setattr("memgp.engine.search.checkpoint.Run", unused_run)
    data, refused = json.loads(sample.read_text()), 0
    damages = list(damaged(data["learner"]))
    for learner in random.Random(0).sample(damages, min(len(damages), 30)):
        Path("run.json").write_text(json.dumps(data | {"learner": learner}))
        try:
            training = Training.resume("run.json", generations=3)
            unused.clear()
            list(training)
        except InputError as error:
            assert "run.json" in str(error)
            refused += 1
    assert refused > 5
