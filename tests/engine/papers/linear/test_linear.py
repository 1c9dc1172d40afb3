from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memgp.champions import Champion, load, simplify, train, verify
from memgp.engine import Settings
from memgp.engine.objectives.forecast import assess
from memgp.engine.objectives.scoring import EpisodeScorer
from memgp.engine.papers.linear.program import LinearProgram
from memgp.engine.search.run import Run
from memgp.tasks import Classification, InputError, Parity, Series, Sunspots

REGISTERS = st.sampled_from(["R0", "R1", "R2", "R3"])
INSTRUCTIONS = st.one_of(
    st.builds("{0} = {0} {1} {2}".format, REGISTERS, st.sampled_from("+-*/"), REGISTERS | st.just("ARG0")),
    st.builds("{} = {}".format, REGISTERS, st.integers(0, 3)),
)


def program(task, *instructions):
    return Champion(task, LinearProgram.from_data({"instructions": list(instructions)}, task))


def outputs(champion):
    return [moment.answer for moment in champion.trace()]


@given(st.lists(INSTRUCTIONS, max_size=20))
def test_execution_agrees_with_a_plain_interpreter_with_or_without_dead_code(instructions):
    champion, cells, expected = program(Parity(), *instructions), dict.fromkeys(["R0", "R1", "R2", "R3"], 0.0), []
    for (cells["ARG0"],) in champion.trace().episode.inputs.tolist():
        for target, _, *right in map(str.split, instructions):
            if len(right) == 1:
                cells[target] = float(right[0])
            else:
                a, b = cells[target], cells[right[2]]
                cells[target] = {"+": a + b, "-": a - b, "*": a * b, "/": a / b if b != 0 else 1.0}[right[1]]
        expected.append(cells["R0"])
    np.testing.assert_array_equal(outputs(champion), expected)
    alive = champion.agent.without_dead_code(champion.task)
    np.testing.assert_array_equal(outputs(replace(champion, agent=alive)), expected)


def test_an_instruction_that_acts_only_on_the_next_step_is_alive():
    champion = program(Parity(), "R0 = R0 + R1", "R1 = R1 + R2", "R2 = R2 + ARG0", "R3 = 7")
    assert champion.agent.without_dead_code(champion.task).size == 3


def test_the_papers_two_instructions_give_1_for_odd():
    champion = program(Parity(), "R0 = R0 - ARG0", "R3 = 9", "R0 = R0 * R0")
    assert champion.test().success == 0
    assert simplify(champion, exact=True).formulas["R0'"] == "(R0 - bit)²"


def test_the_loop_scores_what_the_executor_does():
    *_, report = Run(Sunspots(), Settings(search="paper", generations=3))
    training_nmse = next(iter(assess(report.champion.compile(Sunspots()), Sunspots()).nmse["champion"].values()))
    assert report.best == pytest.approx(100 * (1 - training_nmse))

    *_, report = Run(task := Classification(), Settings(method="linear", search="paper", generations=1, episodes=5))
    scorer = EpisodeScorer(task, list(task.episodes(5, 0, "training")))
    assert report.best == pytest.approx(scorer.fitness(report.champion.compile(task).packed)[0])


def test_programs_keep_their_whole_pages():
    run = Run(Parity(), Settings(search="paper", generations=5, stop=False))
    run.advance()
    assert {len(genes) for genes in run.learner.save()["genes"]} <= set(range(8, 129, 8))


def test_the_baselines_are_the_literatures():
    champion = load("sunspots-example")
    nmse = assess(champion.agent.compile(champion.task), champion.task).nmse
    assert list(nmse["last value"].values()) == pytest.approx([0.283, 0.416, 0.940], abs=0.001)
    assert list(nmse["AR(9)"].values()) == pytest.approx([0.129, 0.123, 0.342], abs=0.001)


def test_bounds_change_no_training_step_and_hold_a_forecast_far_outside_them():
    bounded = load("sunspots-example")
    readout = bounded.agent.readout
    endless = type(readout)(
        readout.scaling, ((-1e300, 1e300),) * 4, readout.weights, readout.input_weight, readout.bias
    )
    free = replace(bounded, agent=replace(bounded.agent, readout=endless))
    assert outputs(free)[:220] == outputs(bounded)[:220]
    wild = bounded.task.from_rows(np.random.default_rng(0).uniform(0, 300, (2000, 1)))
    assert max(moment.answer for moment in bounded.trace(wild)) < 2000


def test_verify_finds_a_forecast_that_blows_up():
    assert verify(program(Sunspots(), "R0 = R0 + ARG0", "R0 = R0 * R0")).status == "fails"


@pytest.mark.parametrize("trend", [0, 3])
def test_a_users_series_is_forecast_better_than_by_its_last_value(trend):
    time = np.arange(120)
    task = Series(values=tuple(-500 + 20 * np.sin(time * 0.7) + trend * time))
    assessment = assess(train(task, generations=15).agent.compile(task), task, 2)
    assert assessment.nmse["champion"]["test"] < assessment.nmse["last value"]["test"] / 5
    assert assessment.next_values[0] == pytest.approx(-500 + 20 * np.sin(84) + trend * 120, abs=4)


def test_the_test_period_has_no_say_in_training():
    values = np.random.default_rng(0).normal(size=50).tolist()
    first, second = (train(Series(values=(*values[:40], *end)), generations=2) for end in (values[40:], [99] * 10))
    assert first.agent == second.agent


@pytest.mark.parametrize("text", ["R0 = R1 + R2", "R4 = 1", "R0 = R0 + ARG1", "import os"])
def test_a_bad_instruction_is_named(text):
    with pytest.raises(InputError, match="instruction 2"):
        program(Parity(), "R0 = 1", text)
