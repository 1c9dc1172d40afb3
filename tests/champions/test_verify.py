from itertools import product

import numpy as np
import pytest
from helpers import champion_of, near, plain_run
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.champions import load, verify
from memgp.champions.diagnosis import failure_groups, impacts, success_by_size
from memgp.champions.rules import rules
from memgp.tasks import Classification, Copy, Recall

SMALL = [
    load("thesis-4.1").with_options(corridor="1-2"),
    load("thesis-4.1").with_options(corridor="1-2", fitness="outcome"),
    load("thesis-4.3").with_options(gap="0-1"),
    load("thesis-4.3").with_options(gap="0-1", fitness="outcome"),
    load("thesis-4.5").with_options(bits=1),
    load("thesis-4.5").with_options(bits=1, fitness="outcome"),
    load("copy-stack").with_options(bits=1),
]


def every_episode(task, size):
    if task.name == "recall":
        spellings = product(["R1", "R2", "L1", "L2"], repeat=size)
    elif task.name == "copy":
        spellings = product("01", repeat=size)
    else:
        spellings = (" ".join(parts).split() for parts in product("+-", *[["+", "-", "0 +", "0 -"]] * (size - 1)))
    return [task.from_words(list(words)) for words in spellings]


def fails(champion, episode):
    return any(step[3] for step in plain_run(champion, episode))


@pytest.mark.parametrize("base", SMALL, ids=lambda champion: str(champion.task))
@settings(max_examples=25)
@given(data=st.data())
def test_verify_agrees_with_brute_force_and_a_proof_holds_for_long_episodes(base, data):
    champion = data.draw(near(base))
    task, verdict = champion.task, verify(champion)
    shortest = next((n for n in (1, 2, 3) if any(fails(champion, e) for e in every_episode(task, n))), None)
    if found := verdict.counterexample:
        assert [step[3] for step in plain_run(champion, found.episode)].index(True) == found.step
        assert found.size == shortest if shortest else found.size > 3
    else:
        assert shortest is None
    if verdict.status == "proven":
        assert champion.with_options(**{task.size_option: 3000}).test(5).success == 100


def copier(state, pop_head="state"):
    return champion_of(Copy(), push="0", pop_head=pop_head, no_op="start + recall", state=state)


@pytest.mark.parametrize(
    ("champion", "length", "kind"),
    [
        (copier("state + state + recall", "state + (state - state) * 0 - 0 if state < inf else 0"), 1025, "overflow"),
        (copier("state / 2 + recall"), 1076, "decay"),
        (copier("(state - 1 if state > 0 else 0) + 300 * recall"), 301, "drift"),
        (copier("recall"), 2, "lost tie"),
        (copier("state + recall", "inf - inf"), 1, "NaN bid"),
    ],
)
def test_the_shortest_failure_comes_with_its_cause(champion, length, kind):
    found = verify(champion).counterexample
    assert (found.size, found.kind, found.shortest) == (length, kind, True)
    assert champion.with_options(length=length).test(1).success == 0
    assert length == 1 or champion.with_options(length=length - 1).test(1).success == 100


def test_a_failure_far_out_is_found_and_not_called_the_shortest():
    found = verify(copier("(state - 1 if state > 0 else 0) + 50000 * recall")).counterexample
    assert (found.size, found.shortest) == (50_001, False)


def test_a_state_that_never_closes_is_unknown_and_says_what_was_covered():
    verdict = verify(copier("state + recall + (1 if state > 0 else 0)"))
    assert verdict.status == "unknown"
    assert "every episode up to length 1,200" in verdict.message


def test_without_a_teacher_harmless_extra_pushes_are_proven_too():
    hoarder = champion_of(Recall(fitness="outcome"), push="mode + value", pop_head="0.01")
    assert verify(hoarder).status == "proven"
    assert verify(hoarder.with_options(fitness="actions")).status == "fails"
    assert verify(hoarder.with_options(reverse=True)).status == "fails"


def test_a_narrow_band_of_failing_noise_is_found_with_its_ends():
    champion = champion_of(
        Classification(noise=0.5),
        push="signal * signal",
        pop_head="0 - 2 * signal * head - 0.5",
        no_op="0 if signal > 0.3 and signal < 0.3001 and head == 1 else 0.9",
    )
    verdict = verify(champion)
    assert (verdict.status, verdict.counterexample.size) == ("fails", 2)
    np.testing.assert_allclose([list(vars(i).values()) for i in verdict.noise_intervals], [[1, 0.3, 0.3001]])


def test_failing_episodes_are_grouped_by_cause():
    champion = load("classification-lost-tie")
    groups = failure_groups(champion, 100, 0)
    assert sum(len(group.episodes) for group in groups) == 100 - champion.test(100).success
    assert "lost tie: push for pop_head" in [group.cause for group in groups]


def test_impact_marks_the_nodes_that_matter():
    champion = champion_of(Recall(), push="mode + mode", pop_head="mode / value", no_op="value", pop_tail="-5")
    lost = dict(zip(champion.agent.lines(champion.task), impacts(champion), strict=True))
    assert lost["push", "+"] > 50
    assert lost["pop_tail", "-5"] == 0


def test_success_falls_where_the_state_overflows():
    results = success_by_size(load("copy-overflow"))
    assert (results[1000], results[2000]) == (100, 0)


def test_the_rules_are_a_small_table():
    assert [str(rule) for rule in rules(load("thesis-4.3"))] == [
        "signal = 0 → no_op",
        "signal = -1 and head = 1 → pop_head",
        "signal = 1 and head = -1 → pop_head",
        "otherwise → push",
    ]
    assert "state = -1:  recall = 1 → no_op, then state = 0" in map(str, rules(load("thesis-4.5")))
