"""`simplify` on teams that choose their memory."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.champions import Champion, simplify, verify
from memgp.champions.simplifier.behaviour import Behaviour
from memgp.engine.runtime.shrinker import Shrinker
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import Step, Task, make_task
from memgp.tasks.answers_only import answers_only

DUPLICATE = make_task("duplicate-string", length="41-60")
REVERSE = make_task("reverse-string", length="41-60")
PARITY = make_task("parity-check", length="41-60")


class LastSymbol(Task):
    name = "last-symbol"
    inputs = ("symbol", "ask")
    classes = 3

    def steps(self, rng):
        symbols = rng.integers(3, size=rng.integers(1, 6)).tolist()
        yield from (Step((symbol, 0)) for symbol in symbols)
        yield Step((0, 1), answer=symbols[-1])


def champion(task, output, **memories):
    """Each memory has a formula for each role, and then perhaps its gene."""
    entries, trees = [], {"output": output}
    for name, parts in memories.items():
        genes = [part for part in parts if isinstance(part, dict)]
        entries.append({"name": name, "kind": name.rstrip("23"), **(genes[0] if genes else {})})
        roles = [name] if name.startswith("register") else [f"{name}.{role}" for role in ("item", "push", "pop")]
        trees |= zip(roles, parts, strict=False)
    return Champion(task, ChoosingTeam.from_data({"memories": entries, "trees": trees}, task))


def answers(champion, episodes):
    return [champion.trace(episode).answers[~np.isnan(episode.answers)].tolist() for episode in episodes]


def test_clutter_a_needless_memory_and_a_capacity_go():
    cluttered = champion(
        DUPLICATE,
        "(queue2.top + 2 * register) % 2",
        register=["register + ask"],
        queue2=["symbol + queue2.top * (ask == 1)", "ask < 3", "ask * ask", {"capacity": 500_000}],
    )
    result = simplify(cluttered)
    assert [memory.memory.summary for memory in result.champion.agent.memories] == ["queue"]
    assert result.formulas["output"] == "queue.top"
    assert result.nodes_after <= 7
    assert result.champion.with_options(length="41-500").test(50).success == 100
    assert result.proven == ("checked but not proven" not in result.guarantee)
    assert (result.proven, result.verdict.status) == (False, "proven")
    assert "the result is right on its task, not that it matches the original" in result.guarantee


def test_a_users_task_gets_a_register_for_its_stack():
    result = simplify(champion(LastSymbol(), "stack.top", stack=["symbol", "not ask", "0"]))
    assert result.formulas == {"output": "register", "register": "symbol"}
    assert not result.proven
    assert "The same answers, checked but not proven" in result.guarantee


def test_a_proof_is_kept():
    proven = champion(PARITY, "register * 3", register=["register + symbol * symbol", {"modulus": 2}])
    assert verify(proven).status == "proven"
    result = simplify(proven)
    assert (result.nodes_after, result.verdict.status, result.proven) == (4, "proven", True)


def test_a_cut_that_would_lose_the_proof_is_refused():
    """Without the `% 2` its answers are the same, but its states never close."""
    proven = champion(PARITY, "register + 0", register=["(register + symbol) % 2"])
    result = simplify(proven)
    assert (result.verdict.status, result.proven) == ("proven", True)
    assert result.nodes_after == 4


def test_a_failing_champion_with_few_states_is_proven_the_same():
    failing = champion(PARITY, "(register == 1) * ask", register=["register + symbol * 1", {"modulus": 4}])
    result = simplify(failing)
    assert (result.verdict.status, result.proven) == ("fails", True)
    assert result.formulas["output"] == "register == 1"


@pytest.mark.parametrize("fault", ["stack.size == 300", "(stack.size == 7) * (register == 7)"])
def test_a_failing_champion_keeps_a_rare_mistake(fault):
    failing = champion(
        REVERSE, f"stack.top + ({fault}) + 0", stack=["symbol", "not ask", "ask"], register=["register + symbol"]
    )
    result = simplify(failing)
    episodes = [REVERSE.episode_of(string, len(string)) for string in [(1,) * 7, (0,) * 7, (0, 1) * 160]]
    assert result.nodes_after < result.nodes_before
    assert result.verdict.status == "fails"
    assert answers(result.champion, episodes) == answers(failing, episodes)


def test_a_thesis_task_on_its_answers():
    task = answers_only(make_task("copy"))
    idle = champion(task, "register * 0 + item", register=["register + 1"])
    assert simplify(idle).champion.agent.memories == ()


def test_exact_prunes_nothing_and_no_time_changes_nothing():
    cluttered = champion(REVERSE, "stack.top + 2", stack=["symbol + ask - ask", "ask == 0", "ask"])
    exact = simplify(cluttered, exact=True)
    assert list(exact.formulas.values()) == ["stack.top + 2", "symbol", "not ask", "ask"]
    hurried = simplify(cluttered, seconds=0)
    assert hurried.champion.agent == cluttered.agent
    assert "stopped at its limit" in hurried.guarantee


FORMULAS = st.recursive(
    st.sampled_from(["symbol", "ask", "0", "1", "2", "heap.top", "heap.size", "register"]),
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from(["+", "-", "*", "%", "<", "=="]), inner),
    max_leaves=4,
)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(FORMULAS, min_size=5, max_size=5))
def test_pruning_gives_a_sound_team_that_was_accepted(formulas):
    task = LastSymbol()
    original = champion(task, formulas[0], heap=formulas[1:4], register=formulas[4:])
    team, behaviour = original.agent, Behaviour(original.agent, task)
    pruned = team.pruned(Shrinker(task, behaviour.kept_on_samples, lambda tree: tree, math.inf))
    assert pruned.size <= team.size
    assert ChoosingTeam.from_data(pruned.to_data(), task) == pruned
    episodes = list(task.episodes(30, 0, "validation"))
    assert answers(Champion(task, pruned), episodes) == answers(original, episodes)
