import math

import numpy as np
import pytest
from helpers import champion_of, champions, deap_functions, near, plain_run
from hypothesis import given
from hypothesis import strategies as st

from memgp.champions import load
from memgp.engine.objectives.scoring import CaseScorer, EpisodeScorer, distinct_cases, taught_rows
from memgp.engine.runtime.execution import evaluate
from memgp.tasks import Classification, Copy, Recall, parse_sequence

AWKWARD = st.sampled_from([0.0, -0.0, 1.0, -1.0, 0.5, 1e308, -1e308, 5e-324, math.inf, -math.inf, math.nan])
TASKS = [
    Recall(corridor="1-3"),
    Recall(corridor="1-3", fitness="outcome", reverse=True),
    Classification(gap="0-2", noise=0.5),
    Classification(gap="0-2", fitness="outcome"),
    Copy(length="1-6"),
    Copy(length="1-6", full_vector=True, bits=2, fitness="outcome"),
]


@given(champions(Copy()), st.lists(st.tuples(AWKWARD, AWKWARD, AWKWARD), min_size=1, max_size=70))
def test_compiled_trees_agree_with_deap_through_ties_zeros_overflow_and_nan(champion, rows):
    functions = deap_functions(champion)
    expected = np.array([[function(*row) for function in functions.values()] for row in rows])
    for program in (whole := champion.agent.compile(champion.task), whole.pruned()):
        actions, bids = evaluate(program, np.array(rows), program.taps[:4])
        np.testing.assert_array_equal(bids, expected[:, :4])
        np.testing.assert_array_equal(actions, expected[:, :4].argmax(axis=1))


@pytest.mark.parametrize("task", TASKS, ids=str)
@given(data=st.data())
def test_a_trace_agrees_with_a_plain_run(task, data):
    champion, episode = data.draw(champions(task, depth=2)), next(task.episodes(1, data.draw(st.integers(0, 99))))
    ours = [(moment.bids, moment.action, moment.memory, moment.mistake) for moment in champion.trace(episode)]
    np.testing.assert_equal(ours, plain_run(champion, episode))


@pytest.mark.parametrize("name", ["thesis-4.1", "classification-noise", "thesis-4.5"])
@given(data=st.data())
def test_scoring_each_case_once_gives_the_thesis_fitness(name, data):
    champion = data.draw(near(load(name)))
    task, episodes = champion.task, list(champion.task.episodes(4)) * 2
    right = sum([*(step[3] for step in plain_run(champion, episode)), True].index(True) for episode in episodes)
    for scorer in [EpisodeScorer] if task.name == "copy" else [EpisodeScorer, CaseScorer]:
        fitness = scorer(task, episodes).fitness(champion.agent.compile(task).packed)
        assert fitness[0] == pytest.approx(100 * right / sum(map(len, episodes)))


@pytest.mark.parametrize(("task", "count"), [(Classification(depth=21), 9), (Recall(depth=21), 131)])
def test_few_cases_are_distinct(task, count):
    assert len(distinct_cases([taught_rows(task, episode) for episode in task.episodes(50)]).actions) == count


def test_a_role_without_a_tree_never_wins():
    moment = champion_of(Recall(), no_op="-inf").trace()[0]
    assert (moment.action, moment.bids) == ("no_op", [None, None, -math.inf, None])


@pytest.mark.parametrize("listing", range(1, 8))
def test_the_thesis_listings_score_100(listing):
    champion = load(f"thesis-4.{listing}")
    assert champion.test().success == 100
    assert champion.with_options(**{champion.task.size_option: 21}).test().success == 100


def test_table_4_4_comes_out_step_for_step():
    champion = load("thesis-4.1")
    trace = champion.trace(parse_sequence(champion.task, "R2 L4 L2 R4"))
    short, long = [[0, 1], [0, 0.5], [0, 0]], [[0, 1], [0, 0.75], [0, 0.5], [0, 0.25], [0, 0]]
    assert [moment.inputs for moment in trace] == [[1, 1], [1, 0], [1, 0], [1, 1], *short, *long, *short, *long]
    corridors = [*["no_op"] * 2, "pop_head", *["no_op"] * 4, "pop_head"] * 2
    assert [moment.action for moment in trace] == ["push"] * 4 + corridors
    assert [moment.answer for moment in trace if moment.action == "pop_head"] == [1, 0, 0, 1]


def test_table_4_15_comes_out_step_for_step():
    champion = load("thesis-4.5").with_options(length=4)
    trace = champion.trace()
    assert [moment.inputs[:2] for moment in trace] == [[1, 0], *[[0, 0]] * 4, [0, 1], *[[0, 0]] * 4]
    assert [moment.action for moment in trace] == ["no_op", *["push"] * 4, "no_op", *["pop_head"] * 4]
    assert [moment.answer for moment in trace][6:] == trace[4].memory
