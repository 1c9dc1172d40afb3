"""Why a step went as it did, and which step is to blame."""

import math
import random

import numpy as np
import pytest
from helpers import champion_of, champions
from hypothesis import given, settings

from memgp.champions import Champion, load
from memgp.champions.explanation.blame import Blamer
from memgp.champions.explanation.chosen import explain
from memgp.engine.runtime.acting import PlainRun
from memgp.engine.runtime.agent import number
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import Classification, Copy, make_task, parse_sequence


def team(task, memories, **trees):
    task = make_task(task)
    trees = {role.replace("_", "."): text for role, text in trees.items()}
    return Champion(task, ChoosingTeam.from_data({"memories": memories, "trees": trees}, task))


def explained(champion, text=None, mistake=0):
    trace = champion.trace(parse_sequence(champion.task, text) if text else None)
    why = explain(champion.agent, trace, trace.mistakes[mistake])
    return why, Blamer(trace).blame(why)


def every_part(champion, trace, step):
    why = explain(champion.agent, trace, step)
    return [*why.deciding_parts(), *why.other_parts()]


def test_a_protected_division_and_a_tie_are_flagged():
    why, blame = explained(champion_of(Copy(), push="start", no_op="start / recall"))
    wins, wanted = why.deciding_parts()
    assert (why.step, why.did, why.wanted) == (0, "did push", "no_op")
    assert wanted.equations[0][:4] == ("no_op", "start / recall", "1 / 0", 1.0)
    assert wanted.flags == ["protected division: dividing by 0 gives 1"]
    assert wins.flags[0].startswith("tie with no_op: the earliest wins")
    assert blame.step is None and "no memory had a say" in blame.text


def test_a_branch_that_was_not_taken_has_no_say():
    why, blame = explained(champion_of(Copy(), push="2 if 0 < start else state / 0", no_op="1", state="1"))
    assert (why.deciding_parts()[0].flags, why.deciding_readings, blame.step) == ([], [], None)


def test_bids_that_only_look_alike_are_no_tie():
    why, _ = explained(champion_of(Copy(), push="1.0000001", no_op="1"))
    assert why.deciding_parts()[0].flags == ["no tie: it is 1e-07 above no_op"]


def test_an_overflow_goes_back_to_the_step_that_overflowed():
    why, blame = explained(load("copy-overflow").with_options(length=1030))
    states = why.trace.states[:, 0]
    assert math.isfinite(states[blame.step - 1]) and math.isinf(states[blame.step])
    assert "NaN beats every number" in why.deciding_parts()[0].flags[0]


def test_a_list_that_went_wrong_earlier_is_to_blame():
    # It never pops, and its mistakes there are its own. Later ones may come of the list that it left too long.
    champion = champion_of(Classification(), push="signal * signal + 0 * head", no_op="0.5")
    blamed = 0
    for trace in map(champion.trace, champion.task.episodes(20)):
        steps = [Blamer(trace).blame(explain(champion.agent, trace, step)).step for step in trace.mistakes]
        assert steps[:1] in ([], [None])
        assert set(steps) <= {None, *trace.mistakes[:1]}
        blamed += any(step is not None for step in steps)
    assert blamed


def test_a_wrong_answer_from_the_list_goes_back_to_the_wrong_push():
    champion = load("copy-example").with_options(fitness="outcome", length=5)
    texts = champion.agent.editable(champion.task)
    agent = champion.agent.edited(texts | {"push": f"1e9 if 0 < start else ({texts['push']})"}, champion.task)
    why, blame = explained(Champion(champion.task, agent))
    assert why.step > 5 and blame.step == 0 and "did push for no_op" in blame.text


def test_a_short_queue_is_blamed_where_it_first_dropped_an_item():
    champion = load("duplicate-short-queue")
    why, blame = explained(champion)
    assert blame.step == champion.agent.memories[0].gene and "of step 1," in blame.text
    assert "is full, so this pushes out" in str(every_part(champion, why.trace, blame.step))


def test_a_register_is_blamed_where_it_lost_the_right_value():
    champion = team("parity-check", [{"kind": "register"}], output="register", register="1 if symbol else register")
    _, blame = explained(champion, "001010")
    assert blame.step == 2 and "from 0 to 1. With 0, this step would be right" in blame.text


def test_an_empty_stack_is_blamed_on_the_step_that_emptied_it():
    trees = {"output": "stack.top", "stack_item": "symbol", "stack_push": "not ask", "stack_pop": "1"}
    why, blame = explained(team("reverse-string", [{"kind": "stack"}], **trees), "111")
    assert (why.step, blame.step) == (4, 3) and "left stack empty" in blame.text


@pytest.mark.parametrize(("write", "step", "words"), [("1", 3, "from 1 to 2"), ("0", None, "found nothing")])
def test_a_table_is_blamed_where_the_key_was_overwritten(write, step, words):
    trees = {"output": "table.get(7)", "table_key": "7", "table_value": "table.get(7) + symbol", "table_write": write}
    _, blame = explained(team("even-pairs", [{"kind": "table"}], **trees), "0101" if step else "01")
    assert blame.step == step and words in blame.text


@settings(max_examples=25)
@given(champions(Copy(length=3)))
def test_a_filled_formula_gives_its_value_and_blame_lies_in_the_past(champion):
    trace = champion.trace()
    for step in range(len(trace)):
        for part in every_part(champion, trace, step):
            (equation,) = part.equations
            assert repr(equation.value) == repr(float(trace.role_values[step, trace.layout.roles.index(part.role)]))
            shown_exactly = all(float(number(value)) == value != math.inf for value in map(abs, trace.registers(step)))
            if shown_exactly and "/ " not in equation.filled:
                assert eval(equation.filled) == equation.value
        if trace.wrong[step]:
            blamed = Blamer(trace).blame(explain(champion.agent, trace, step)).step
            assert blamed is None or 0 <= blamed < step


@pytest.mark.parametrize("name", ["recall-neat", "parity-example", "sunspots-example"])
def test_networks_and_linear_programs_are_explained_in_their_own_terms(name):
    champion = load(name)
    trace, functions = champion.trace(), {"sigmoid": lambda z: 1 / (1 + math.exp(-z)), "sqrt": math.sqrt}
    for step in range(6):
        parts = every_part(champion, trace, step)
        decided = trace.bids(step)[trace.actions[step]] if trace.layout.bid_list else trace.answers[step]
        assert parts[0].equations[0].value == pytest.approx(decided)
        filled = [equation for part in parts for equation in part.equations if equation.filled]
        assert filled
        for equation in (equation for equation in filled if not equation.filled.endswith("/ 0")):
            worked = eval(equation.filled.replace("²", "**2"), functions)
            assert worked == pytest.approx(equation.value, rel=0.02, abs=0.01), (equation, number(worked))


def test_a_history_gives_the_same_store_in_any_order():
    champion = load("duplicate-short-queue")
    trace, plain = champion.trace(), PlainRun(champion.agent.compile(champion.task))
    held = []
    for inputs in trace.episode.inputs.tolist():
        plain.step(inputs)
        held.append(plain.stores[0].items())
    history, rng = trace.histories[0], random.Random(0)
    for step in [*rng.choices(range(len(trace)), k=50), *range(700, 300, -1)]:
        assert history.items(step) == held[step]
    assert history.sizes == [len(items) for items in held]
    assert np.array_equal([loss.item.written for loss in history.course.losses[:3]], [0, 1, 2])
