"""The check within a search lets nothing past the task's training limit through."""

import pytest

from memgp.champions.verifier.verdict import check_for_training
from memgp.engine.search.reviewer import Grade
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks.strings import STRING_TASKS, DuplicateString, ParityCheck


def duplicator(task, capacity):
    trees = {"output": "queue.top", "queue.item": "queue.top if ask else symbol", "queue.push": "1", "queue.pop": "ask"}
    return ChoosingTeam.from_data({"memories": [{"kind": "queue", "capacity": capacity}], "trees": trees}, task)


@pytest.mark.parametrize("limit", [5, 40])
def test_only_a_failure_within_the_limit_counts(limit):
    task = DuplicateString(train_length=f"1-{limit}")
    assert check_for_training(task, duplicator(task, limit)).accepted
    review = check_for_training(task, duplicator(task, limit - 1))
    assert not review.accepted and review.counterexample.size == limit


@pytest.mark.parametrize(
    ("modulus", "grade"),
    [(2, Grade.ACCEPTED), (39, Grade.FAULTY), (41, Grade.UNFAULTED), (42, Grade.UNFAULTED), (0, Grade.UNFAULTED)],
)
def test_a_proof_counts_only_if_it_closes_within_the_limit(modulus, grade):
    """Modulo 41 fails at length 41, and modulo 42 never does. The search must not be able to tell them apart."""
    trees = {"output": "register", "register": "register + symbol"}
    data = {"memories": [{"kind": "register", "modulus": modulus}], "trees": trees}
    assert check_for_training(ParityCheck(), ChoosingTeam.from_data(data, ParityCheck())).grade is grade


@pytest.mark.parametrize("kind", STRING_TASKS)
def test_the_check_draws_nothing_longer(kind, monkeypatch):
    sizes, episode_of = [], kind.episode_of
    monkeypatch.setattr(kind, "episode_of", lambda *given: sizes.append(given[2]) or episode_of(*given))
    task = kind(train_length="1-6")
    team = ChoosingTeam.from_data({"memories": [], "trees": {"output": "0"}}, task)
    assert check_for_training(task, team).counterexample
    assert max(sizes) == 6
