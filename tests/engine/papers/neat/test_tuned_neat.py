import json
from pathlib import Path

import numpy as np
import pytest

from memgp.champions import simplify, train, verify
from memgp.engine import Settings
from memgp.engine.objectives import objective_for
from memgp.engine.papers.neat.network import Network, Neuron
from memgp.engine.search.checkpoint import Checkpoint, save_checkpoint
from memgp.engine.search.run import Run
from memgp.tasks import Classification, Copy, Recall

SAMPLES = Path(__file__).parents[3] / "samples"


@pytest.mark.parametrize(("task", "seed"), [(Recall(), 2), (Classification(), 3), (Copy(), 11)], ids=str)
def test_it_finds_a_proven_network_that_stays_proven_when_simplified(task, seed):
    champion = train(task, method="neat", seed=seed, generations=60)
    assert champion.record["verdict"]["status"] == "proven"
    assert verify(simplify(champion).champion).status == "proven"


@pytest.mark.parametrize("task", [Classification(noise=0.5), Copy(length=3), Recall(fitness="outcome")], ids=str)
def test_a_resumed_run_restarts_and_ends_as_an_unbroken_one(task, monkeypatch):
    monkeypatch.setattr("memgp.engine.papers.neat.tuned.IDLE_LIMIT", 2)
    whole, halfway = (Run(task, Settings(method="neat", population=8, generations=n, stop=False)) for n in (20, 9))
    list(whole), list(halfway)
    save_checkpoint(halfway, "run.json")
    list(resumed := Checkpoint("run.json").resume(20, None, None))
    assert json.loads(Path("run.json").read_text())["format"] == 2
    assert (resumed.learner.save(), resumed.curve) == (whole.learner.save(), whole.curve)
    assert whole.learner.search.population.generation < 20


@pytest.mark.parametrize(("name", "version"), [("checkpoint-1-neat-tuned", 1), ("checkpoint-2-neat", 2)])
def test_a_stored_run_goes_on_with_the_search_that_began_it(name, version):
    list(run := Checkpoint(SAMPLES / f"{name}.json").resume(5, None, None))
    save_checkpoint(run, "run.json")
    assert (run.report.generation, json.loads(Path("run.json").read_text())["format"]) == (5, version)


def test_it_keeps_to_the_population_and_the_evaluations():
    reports = list(Run(Copy(), Settings(method="neat", population=20, evaluations=70, stop=False)))
    assert [report.evaluations for report in reports] == [20, 40, 60]


def test_each_action_counts_alike_and_a_near_miss_scores_above_a_far_one():
    task = Recall()
    exam = objective_for(task).smooth_exam(list(task.episodes(3)), stateless=True)

    def always_pushes(others):
        neurons = (Neuron(0, 0.1), Neuron(1, 0.0), Neuron(2, others))
        return Network({"push": 0, "pop_head": 1, "no_op": 2}, neurons, (), feed_forward=True).compile(task)

    fitness, (near, far) = exam.scores([always_pushes(0.0), always_pushes(-1.0)])
    np.testing.assert_allclose(fitness, 100 / 3)
    assert near > far
