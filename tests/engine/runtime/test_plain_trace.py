"""A trace made in plain Python is the compiled executor's."""

import pytest
from helpers import champions
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from memgp.champions import Library
from memgp.engine.runtime.plain_trace import PlainTrace
from memgp.tasks import Classification, Copy, Parity


def assert_alike(champion):
    compiled = champion.trace()
    plain = PlainTrace(compiled.program, compiled.task, compiled.episode)
    for name in ("actions", "answers", "read", "wrong", "role_values", "states"):
        assert_array_equal(getattr(plain, name), getattr(compiled, name), err_msg=name)


@pytest.mark.parametrize("entry", [entry for entry in Library().entries() if entry.bundled], ids=lambda e: e.name)
def test_the_bundled_champions(entry):
    assert_alike(entry.champion)


@given(st.one_of(*map(champions, (Copy(length=4), Classification(), Parity()))))
def test_random_teams(champion):
    assert_alike(champion)
