"""`proven`, "first fails" and "solved" are said only when they hold."""

import json

import numpy as np
import pytest
from helpers import champion_of, near
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.app.study.folder import Study
from memgp.app.study.job import run_once
from memgp.app.study.plan import Cell, Plan
from memgp.app.words import ending
from memgp.champions import Champion, Training, load, simplify, verify
from memgp.champions.champion import champion_text, parse_champion, stored_verdict, with_verdict
from memgp.engine import Settings
from memgp.engine.papers.trees.team import Team
from memgp.engine.runtime.execution import failures
from memgp.tasks import Classification, Copy, Recall, Step, Sunspots, Task, option
from memgp.tasks.episode import Move


class Renamed(Recall):
    name = "renamed"
    depth: int = option(6, "Turns", 1, 50)

    def show_item(self, item):
        return "turn"


class FalseTurn(Recall):
    """The last step of every maze looks like a turn to remember."""

    def _maze(self, turns, corridors):
        episode = super()._maze(turns, corridors)
        episode.inputs[-1] = 1.0
        return episode


class FalseTurnWithMoves(FalseTurn):
    def moves(self, place, size):
        return super().moves(place, size)


class WithTail(Recall):
    feedback = ("tail",)


class WithBothEnds(Recall):
    feedback = ("head", "tail")


class WithHeadAndMoves(Recall):
    feedback = ("head",)

    def moves(self, place, size):
        return super().moves(place, size)


class Crackling(Copy):
    """One episode in four has a stray `recall` among its words."""

    def episode(self, rng):
        episode = super().episode(rng)
        episode.inputs[1, 1] = rng.random() < 0.25
        return episode


class Louder(Classification):
    def _classify(self, values):
        return super()._classify(np.where(np.abs(values) < 1, 1.9 * values, values))


class Echo(Task):
    """Output the bit before this one."""

    name = "echo"
    inputs = ("bit",)
    feedback = ("state",)
    size_option = "length"
    length: int = option(5, "Bits", 1, 2000)

    def steps(self, rng):
        bits = rng.integers(0, 2, self.length).tolist()
        return (Step([bit], answer=before) for before, bit in zip([0, *bits], bits, strict=False))

    def moves(self, place, size):
        return [Move(Step([bit], answer=place or 0), bit) for bit in (0, 1)]


class EchoWithoutOnes(Echo):
    def moves(self, place, size):
        return [Move(Step([0], answer=0), 0)]


def moved(name, task):
    return Champion(task, Team.from_data(load(name).agent.to_data(), task))


@pytest.mark.parametrize(
    "member",
    [
        "episode",
        "episodes",
        "steps",
        "teach",
        "right_answer",
        "_maze",
        "_walk",
        "_pop",
        "answer",
        "tolerance",
        "inputs",
        "feedback",
        "judges_actions",
        "noise_bound",
        "sized",
        "__post_init__",
    ],
)
def test_replacing_any_part_of_a_task_voids_its_automaton(member):
    changed = type("Changed", (Recall,), {member: getattr(Recall, member)})
    verdict = verify(moved("thesis-4.1", changed(corridor=1)))
    assert verdict.status == "unknown"
    assert f"changes {member}" in verdict.message


def test_a_new_name_and_new_defaults_keep_the_proof():
    assert verify(moved("thesis-4.1", Renamed())).status == "proven"


@pytest.mark.parametrize("task", [FalseTurn(), FalseTurnWithMoves()], ids=["inherited", "own"])
def test_a_wrong_automaton_proves_nothing(task):
    champion = moved("thesis-4.1", task)
    assert verify(champion).status == "fails"
    result = simplify(champion)
    assert (result.proven, result.verdict.status) == (False, "fails")


@pytest.mark.parametrize("task", [WithTail(), WithBothEnds(), WithHeadAndMoves()], ids=["tail", "both", "head"])
def test_an_end_of_the_list_is_not_given_a_stand_in(task):
    bids = {"push": "3 * mode", "pop_head": "0.01", "no_op": "value"}
    assert verify(champion_of(task, **bids)).status == "unknown"
    assert verify(champion_of(task, **bids, pop_tail=f"2 * {task.feedback[-1]}")).status == "fails"


def test_a_task_that_writes_its_own_moves_is_proven_only_if_they_allow_its_episodes():
    assert verify(champion_of(Echo(), output="state", state="bit")).status == "proven"
    assert verify(champion_of(EchoWithoutOnes(), output="0", state="0")).status == "fails"
    assert "do not allow" in verify(champion_of(EchoWithoutOnes(), output="state", state="bit")).message


def test_one_episode_for_each_size_is_not_inherited():
    found = verify(moved("copy-example", Crackling())).counterexample
    assert found.size == 1


def test_a_forecast_that_blows_up_does_not_first_fail():
    verdict = verify(champion_of(Sunspots(), output="x * x"))
    assert verdict.message.startswith("Blows up at step")
    assert not verdict.counterexample.shortest


BASES = [
    moved("thesis-4.1", Recall(corridor="1-2")),
    moved("thesis-4.1", FalseTurn(corridor=1)),
    moved("thesis-4.1", WithTail(corridor=1)),
    moved("thesis-4.1", WithHeadAndMoves(corridor=1)),
    moved("thesis-4.3", Classification(gap="0-1")),
    moved("copy-example", Copy(bits=1, fitness="outcome")),
    moved("copy-example", Crackling(bits=1, fitness="outcome")),
    moved("classification-noise", Classification(gap="0-2", noise=0.5)),
    moved("classification-noise", Classification(gap="0-2", noise=0.25, fitness="outcome")),
    moved("classification-noise", Louder(gap="0-2", noise=0.5)),
    champion_of(Echo(), output="state", state="bit"),
]


@pytest.mark.parametrize("base", BASES, ids=lambda base: f"{type(base.task).__name__}: {base.task}")
@settings(max_examples=8)
@given(data=st.data())
def test_no_episode_contradicts_a_proof_or_a_shortest_failure(base, data):
    champion = data.draw(near(base))
    task, verdict = champion.task, verify(champion)
    sizes = [1, 2, 3, 7, 40] if verdict.status == "proven" else []
    if found := verdict.counterexample:
        assert champion.trace(found.episode).mistakes[0] == found.step
        sizes = range(1, min(found.size, 8)) if found.shortest else []
    for size in sizes:
        assert not any(failures(champion.agent.compile(task), task, task.sized(size).episodes(60, seed=size)))


def test_a_stored_verdict_on_a_users_task_is_not_used():
    assert stored_verdict(with_verdict(moved("thesis-4.1", Recall()), "proven")) == "proven"
    assert stored_verdict(with_verdict(moved("thesis-4.1", Renamed()), "proven")) is None
    under_the_built_in_name = champion_text(with_verdict(moved("thesis-4.1", FalseTurn()), "fails"))
    assert stored_verdict(parse_champion(under_the_built_in_name, "reopened")) is None


class Surprising(Echo):
    """Only a test ever asks for a 2."""

    def episodes(self, count, seed=0, purpose="test"):
        for episode in super().episodes(count, seed, purpose):
            episode.answers[0] = 2 if purpose == "test" else 0
            yield episode


@pytest.mark.parametrize(("task", "word"), [(Echo(), "Solved"), (Surprising(), "Ended")])
def test_a_run_whose_final_test_fails_is_not_solved(task, word):
    training = Training(task, Settings(method="trees"))
    assert list(training)[-1].solved
    assert ending(training.champion()) == word


def test_a_study_holds_stored_runs_to_the_same_word(tmp_path):
    cell = Cell("cell", "cell", {"name": "recall"}, {"method": "trees"}, [0], [])
    text = next(run_once({"cell": vars(cell), "seed": 0}, None))
    study = Study.start(Plan("plan", "", [cell]), tmp_path / "built-in")
    study.add(cell, 0, text)
    assert [(run.solved, run.verdict) for run in study.runs_of(cell)] == [(True, "proven")]

    stored = json.loads(text)
    stored["study"]["verdict"] = "fails"
    study.add(cell, 0, json.dumps(stored))
    assert [(run.solved, run.solved_after) for run in study.runs_of(cell)] == [(False, None)]

    own = Cell("cell", "cell", {"name": "not_loaded"}, {"method": "trees"}, [0], [])
    study = Study.start(Plan("plan", "", [own]), tmp_path / "own")
    study.add(own, 0, json.dumps(json.loads(text) | {"task": own.task}))
    assert [run.verdict for run in study.runs_of(own)] == ["unknown"]
