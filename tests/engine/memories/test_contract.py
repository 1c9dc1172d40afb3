"""Every kind of memory that can be chosen does the same in plain Python, compiled, and as exported."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.engine.memories import CHOOSABLE_KINDS, whole
from memgp.engine.memories.choosable import MAX_ITEMS, MOST_ROLES, MOST_SHOWN
from memgp.engine.runtime.batch import LOG_READ, Batch
from memgp.engine.runtime.execution import record
from memgp.engine.runtime.layout import Layout
from memgp.engine.runtime.program import Builder
from memgp.engine.runtime.rule_program import LOOK_UP
from memgp.engine.runtime.wired import cells_for

ODD = [math.nan, math.inf, -math.inf, 0.5, -0.5, 2.5, 1e15, -1e15, 1e300, 2.0**40 + 1, -0.0]
NUMBERS = st.sampled_from([0.0] * 6 + [1.0, 2.0, 3.0, 7.0, -1.0, -6.0] * 2 + ODD)
# A step is a cue and the values of three roles.
STEPS = st.lists(st.tuples(NUMBERS, NUMBERS, NUMBERS, NUMBERS), min_size=1, max_size=25)
every_kind = pytest.mark.parametrize("kind", CHOOSABLE_KINDS.values(), ids=CHOOSABLE_KINDS)
quickly = settings(max_examples=30, deadline=None, derandomize=True)


def plain(memory, steps):
    store, seen = memory.new_store(), []
    for number, (cue, *values) in enumerate(steps):
        seen.append([*store.shown(), store.look_up(cue)])
        store.update(values[: len(memory.roles)], number, 0.0)
    return seen


def exported(memory, steps):
    names = {"math": math}
    exec(memory.source.replace("1_000_000", str(memory.limit)), names)
    store, seen = eval(memory.constructor, names), []
    for cue, *values in steps:
        seen.append([*store.shown(), getattr(store, memory.function)(cue) if memory.function else 0.0])
        store.update(*values[: len(memory.roles)])
    return seen


def compiled(memory, steps):
    builder = Builder(Layout(("cue", "a", "b", "c"), (memory,), chosen=True))
    program = builder.finish([builder.emit(LOOK_UP, 0), *range(1, 1 + len(memory.roles))], [])
    count = len(steps)
    zeros = np.zeros(count)
    batch = Batch(np.array(steps), zeros, np.zeros(count, np.int64), zeros, np.array([0, count]), False, 0.0)
    return record(program, batch)[0][:, LOG_READ + 4 : LOG_READ + program.width + 1]


def compiled_step_by_hand(memory, steps):
    """The functions that the kernels compile, with as little room as the memory's limit."""
    rules, room = memory.compiled, memory.limit
    cells, shown, seen = np.full(cells_for(room, 1), 5.0), (0.0, 0.0), []
    rules.clear(cells, 0, room)
    with np.errstate(all="ignore"):
        for cue, *values in steps:
            seen.append([*shown[: len(memory.shows)], rules.look_up(cells, 0, room, cue)])
            shown = rules.update(cells, 0, room, memory.gene, *values)
    return seen


@every_kind
@quickly
@given(STEPS, st.integers(0, 3))
def test_the_three_forms_agree(kind, steps, gene):
    memory = kind(kind.kind, min(gene, kind.gene_rule.most))
    np.testing.assert_array_equal(compiled(memory, steps), plain(memory, steps))
    np.testing.assert_array_equal(exported(memory, steps), plain(memory, steps))


@every_kind
@quickly
@given(STEPS, st.integers(0, 4))
def test_they_agree_when_it_is_full(kind, steps, gene):
    memory = type("Small", (kind,), {"limit": 3})(kind.kind, min(gene, kind.gene_rule.most))
    np.testing.assert_array_equal(compiled_step_by_hand(memory, steps), plain(memory, steps))
    np.testing.assert_array_equal(exported(memory, steps), plain(memory, steps))


@every_kind
def test_a_kind_says_all_that_the_search_needs(kind):
    assert len(kind.starts) == len(kind.role_parts) <= MOST_ROLES
    assert 0 < len(kind.shown_parts) + bool(kind.function) <= MOST_SHOWN
    assert max(kind.gene_rule.tried) <= kind.gene_rule.most
    assert set(kind.simpler) <= CHOOSABLE_KINDS.keys() - {kind.kind}
    assert kind.limit == MAX_ITEMS


@every_kind
def test_frozen_contents_forget_the_step_and_a_copy_is_apart(kind):
    memory = kind(kind.kind)
    early, late = memory.new_store(), memory.new_store()
    empty = early.copy()
    values = [math.nan, 1.0, 1.0][: len(memory.roles)]
    early.update(values, 0, 0.0)
    late.update(values, 9, 0.0)
    assert len({early.state_key(), late.state_key(), empty.state_key()}) == 2
    assert (late.item_shown() or late.item_found(0.0)).written == 9


@pytest.mark.parametrize(("kind", "tops"), [("stack", [3, 1, 2]), ("queue", [2, 1, 3]), ("heap", [1, 2, 3])])
def test_the_order_in_which_items_leave(kind, tops):
    steps = [(0.0, item, 1.0, 0.0) for item in (2.0, 1.0, 3.0)] + [(0.0, 0.0, 0.0, 1.0)] * 4
    assert [top for top, _, _ in plain(CHOOSABLE_KINDS[kind](kind), steps)[3:]] == [*tops, 0]


@quickly
@given(NUMBERS, NUMBERS, st.integers(-(10**15), 10**15), st.integers(1, 9))
def test_whole_numbers_and_remainders(a, b, large, count):
    names = {"math": math}
    exec(whole.SOURCE, names)
    np.testing.assert_equal(names["mod"](a, b) + 0.0, whole.floor_mod(a, b) + 0.0)
    assert names["wrapped"](a, count) == whole.wrapped(a, count) in range(count)
    assert whole.floor_mod(float(large), float(count)) == large % count
