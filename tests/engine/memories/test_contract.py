"""What every kind of memory that rules drive must hold to. `contracts/` runs each in every executor."""

import math
from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memgp.engine.functions.numbers import mod, wrapped
from memgp.engine.memories import CHOOSABLE_KINDS, CONTAINERS
from memgp.engine.memories.choosable import MOST_SHOWN

VALUES = (0.0, 1.0, 3.0, math.nan)
every_kind = pytest.mark.parametrize("kind", CHOOSABLE_KINDS.values(), ids=CHOOSABLE_KINDS)


def operations(kind):
    """The operands of each write, and None for a take."""
    return [*product(VALUES[:2] if kind.is_keyed else [None], VALUES), *([None] if kind.takes else [])]


def after(store, kind, done, step=0):
    """All that a rule can see of a copy of the store, after each operation."""
    store, seen = store.copy(), []
    for operation in done:
        if operation is None:
            seen.append(store.take())
        else:
            store.write(step, 0, *[operand for operand in operation if operand is not None])
        seen += [*store.shown(), *(store.look_up(cue) for cue in (0.0, 1.0, 2.0) if kind.looks_up)]
    return store, seen


@every_kind
def test_stores_with_equal_keys_act_alike(kind):
    memory, by_key = kind("it", capacity=2 * kind.has_capacity), defaultdict(list)
    for step, done in enumerate(product(operations(kind), repeat=3)):
        store, _ = after(memory.new_store(), kind, done, step)
        by_key[store.state_key()].append(store)
    assert 1 < len(by_key) < step or kind.kind == "stack"
    for first, *others in by_key.values():
        for future in product(operations(kind)[-3:], repeat=3):
            for other in others[:2]:
                np.testing.assert_array_equal(after(other, kind, future)[1], after(first, kind, future)[1])


@every_kind
def test_a_kind_says_all_that_the_search_needs(kind):
    assert 0 < len(kind.shown_parts) + bool(kind.looks_up) <= MOST_SHOWN
    assert set(kind.simpler) <= CHOOSABLE_KINDS.keys() - {kind.kind}


@every_kind
def test_a_key_forgets_the_step_and_a_copy_is_apart(kind):
    empty, write = kind("it").new_store(), operations(kind)[1]
    (early, _), (late, _) = after(empty, kind, [write], 0), after(empty, kind, [write], 9)
    assert early.state_key() == late.state_key() != empty.state_key()
    assert [item.written for item in late.items()] == [9]


@pytest.mark.parametrize("kind", CONTAINERS)
def test_a_full_one_grows_no_more(kind):
    writes = [(float(value) if kind.is_keyed else None, float(value)) for value in range(1, 6)]
    assert len(after(kind("it", capacity=3).new_store(), kind, writes)[0]) == 3


@pytest.mark.parametrize(("kind", "taken"), [("stack", [3, 1, 2]), ("queue", [2, 1, 3]), ("heap", [1, 2, 3])])
def test_the_order_in_which_items_leave(kind, taken):
    store = CHOOSABLE_KINDS[kind]("it").new_store()
    for item in (2.0, 1.0, 3.0):
        store.write(0, 0, item)
    assert [store.take() for _ in range(4)] == [*taken, 0]


@given(st.floats(), st.integers(-(10**15), 10**15), st.integers(1, 9))
def test_whole_numbers_and_remainders(value, large, count):
    assert wrapped(value, count) in range(count)
    assert mod(float(large), float(count)) == large % count
