import numpy as np
import pytest
from helpers import champion_of, champions
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.champions import load, train, verify
from memgp.champions.verifier.intervals import actions_on
from memgp.engine.functions import builtin as ops
from memgp.engine.runtime.execution import evaluate
from memgp.engine.runtime.layout import thesis_layout
from memgp.engine.runtime.program import Builder
from memgp.tasks import Classification
from memgp.tasks.thesis.classification import NOISE_TICKS, noise_at

TASK = Classification(noise=0.5)


def ignoring_noise(unless):
    no_op = f"0 if {unless} else 0.9"
    return champion_of(TASK, push="signal * signal", pop_head="0 - 2 * signal * head - 0.5", no_op=no_op)


def test_the_ticks_are_what_the_task_draws():
    drawn = np.random.default_rng(0).uniform(-1, 1, 10_000)
    ticks = (drawn * NOISE_TICKS).astype(np.int64)
    assert (noise_at(ticks, 0.3) == drawn * 0.3).all()
    values = next(TASK.episodes(1)).inputs * 2 * NOISE_TICKS
    assert (values == values.round()).all()


def check_settled_intervals(program, seed):
    rng = np.random.default_rng(seed)
    lows = rng.uniform(-1, 1, 60) * 10.0 ** rng.integers(-16, 1, 60)
    highs = lows + np.abs(lows) * 10.0 ** rng.integers(-15, 2, 60)
    for head in (0, 1, -1):
        rows = np.column_stack([lows, np.full(60, head)])
        actions, settled = actions_on(program, rows, highs)
        for inside in (highs, 0 * lows, *rng.uniform(lows, highs, (8, 60))):
            rows[:, 0] = np.clip(inside, lows, highs)
            assert (evaluate(program, rows)[0] == actions)[settled].all()


@settings(max_examples=60)
@given(champions(TASK), st.integers(0, 1000))
def test_a_team_does_one_thing_on_an_interval_that_is_settled(champion, seed):
    check_settled_intervals(champion.agent.compile(TASK).pruned(), seed)


@pytest.mark.parametrize("seed", range(3))
def test_so_does_a_program_of_any_instructions(seed):
    rng = np.random.default_rng(seed)
    unary = (ops.NOT, ops.COPY, *range(ops.SIGMOID, ops.SQRT + 1))
    arities = {ops.CONST: 0, ops.IF: 3} | dict.fromkeys(unary, 1)
    for _ in range(40):
        builder = Builder(thesis_layout(TASK))
        for op in rng.integers(0, ops.SQRT + 1, 10).tolist():
            operands = rng.integers(0, 2 + len(builder.instructions), arities.get(op, 2)).tolist()
            last = builder.emit(op, *operands, value=float(rng.choice([0, 1, -2.5, 1e308, np.inf])))
        check_settled_intervals(builder.finish(range(last - 3, last + 1), ()).pruned(), seed)


def test_the_bundled_champion_is_proven():
    assert verify(load("classification-noise")).status == "proven"


@pytest.mark.parametrize("value", [0.0, 2.0**-53, 0.3125 + 2.0**-53, -0.5])
def test_one_failing_value_among_all_the_draws_is_found(value):
    verdict = verify(ignoring_noise(f"signal == {value!r}"))
    assert (verdict.counterexample.size, verdict.counterexample.shortest) == (2, True)
    assert {(interval.low, interval.high) for interval in verdict.noise_intervals} == {(value, value)}


def test_wide_bands_that_fail_late_do_not_hide_a_narrow_one_that_fails_early():
    wide = " or ".join(f"(signal > {low} and signal < {low + 0.04})" for low in (-0.4, -0.3, -0.2, 0.1, 0.2))
    verdict = verify(ignoring_noise(f"(head == 0 and ({wide})) or (head == 1 and signal > 0.45 and signal < 0.451)"))
    assert verdict.message.startswith("First fails at depth 2")
    assert verify(ignoring_noise(f"head == 0 and ({wide})")).message.startswith("First fails at depth 3")


def test_bids_too_close_to_part_give_no_proof_and_no_shortest_failure():
    close = "(signal + 3) * (signal + 3) - signal * signal - 6 * signal > 9.000000001"
    assert verify(ignoring_noise(close)).status == "unknown"
    found = verify(ignoring_noise(f"{close} or (head == 0 and signal > 0.2 and signal < 0.3)")).counterexample
    assert (found.size, found.shortest) == (3, False)


def test_the_tuned_search_ends_with_a_proof():
    assert train(Classification(depth=21, noise=0.5), seed=1).record["verdict"]["status"] == "proven"
