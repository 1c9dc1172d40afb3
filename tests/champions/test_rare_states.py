"""On a machine with a state that random strings never reach, no wrong champion passes for a right one."""

import random

import pytest

from memgp.champions import Champion, simplify, train, verify
from memgp.champions.verifier.verdict import verdict_from
from memgp.engine.objectives import objective_for
from memgp.engine.search.reviewer import Grade, Review, Reviewer
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import Task, option
from memgp.tasks.strings import MachineTask


class Tripwire(MachineTask):
    """Answer the first symbol, or the last. After `run` times the `trigger` in a row, answer the other one."""

    name = "tripwire"
    start = (None, 0)
    run: int = option(26, "Symbols in a row that trip it", 2, 100)
    trigger: int = option(0, "The symbol that trips it", 0, 1)
    keeps_first: bool = option(True, "Answer the first symbol")

    def after(self, state, symbol):
        kept, count = state
        if kept is None or not self.keeps_first:
            kept = symbol
        return kept, count if count == self.run else (count + 1) * (symbol == self.trigger)

    def answer_in(self, state):
        kept, count = state
        return None if kept is None else kept ^ (count == self.run)


def random_machine(seed):
    chooser = random.Random(seed)
    return Tripwire(run=chooser.randint(24, 38), trigger=chooser.randint(0, 1), keeps_first=seed % 2 == 0)


def written(task, *, counts):
    """A team with a growing pile, so that no proof is in reach. Only if it `counts` is it right."""
    pile = "queue" if task.keeps_first else "stack"
    trees = {"output": f"{pile}.top", f"{pile}.item": "symbol", f"{pile}.push": "1", f"{pile}.pop": "0"}
    memories = [{"kind": pile}]
    if counts:
        memories.append({"kind": "register"})
        trees["output"] += f" + (register == {task.run})"
        trees["register"] = f"register if register == {task.run} else (register + 1) * (symbol == {task.trigger})"
    return Champion(task, ChoosingTeam.from_data({"memories": memories, "trees": trees}, task))


def is_right_on_covering_strings(champion):
    reviewer = Reviewer(objective_for(champion.task), [], None)
    return reviewer.first_failure(champion.agent, champion.task.covering_episodes()) is None


@pytest.mark.parametrize("seed", range(4))
def test_a_run_that_is_called_solved_is_right_on_the_covering_strings(seed):
    # Every other run cannot meet the rare state in training, so that only the final check can find it.
    task = random_machine(seed).replace(train_length="1-40" if seed < 2 else "1-12")
    champion = train(task, seed=seed, generations=210, population=20, start=written(task, counts=False))
    is_right = is_right_on_covering_strings(champion)
    assert is_right or champion.record["training"]["solved_after"] is None
    assert is_right or champion.record["verdict"]["status"] == "fails"


@pytest.mark.parametrize("seed", range(3))
def test_simplify_changes_no_answer_on_the_covering_strings(seed):
    result = simplify(written(random_machine(seed), counts=True), seconds=0.5)
    assert is_right_on_covering_strings(result.champion)
    assert result.proven or "covering episodes" in result.guarantee


class TripwireAsMoves(Task):
    name = "tripwire-as-moves"
    inputs = ("symbol", "ask")
    classes = 2

    def steps(self, rng):
        return Tripwire(length="1-20").steps(rng)

    def moves(self, place, size):
        return Tripwire().moves(place, size)


def test_simplify_keeps_the_answers_in_a_rare_place_of_a_tasks_own_moves():
    right = written(Tripwire(), counts=True)
    result = simplify(Champion(TripwireAsMoves(), right.agent), seconds=0.5)
    assert is_right_on_covering_strings(Champion(right.task, result.champion.agent))


def test_verify_and_the_reviewer_find_the_rare_state():
    task = Tripwire()
    wrong, right = written(task, counts=False), written(task, counts=True)
    assert wrong.test(200).success == 100
    assert verify(wrong).counterexample.size == 26
    assert "covering episodes" in verify(right).checked
    reviewer = Reviewer(objective_for(task), [], None)
    assert reviewer.review(wrong.agent).counterexample.size == 26
    assert reviewer.review(right.agent).accepted


def test_a_counterexample_to_a_stand_in_is_tried_on_the_real_agent():
    task = Tripwire()
    wrong, right = written(task, counts=False), written(task, counts=True)
    tripping = task.episode_with([0] * 26)
    assert (verdict_from(wrong, tripping).status, verdict_from(right, tripping)) == ("fails", None)

    reviewer = Reviewer(objective_for(task), [], lambda agent: Review(False, tripping))
    for champion, grade in ((right, Grade.UNFAULTED), (wrong, Grade.FAULTY)):
        reviewer.restore(Grade.UNFAULTED, 5)
        reviewer.retry_champion(champion.agent, tripping)
        assert reviewer.grade is grade
