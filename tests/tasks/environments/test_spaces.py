import json

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.engine.functions.numbers import wrapped
from memgp.tasks import Environment, InputError
from memgp.tasks.environments.spaces import Choice, Spaces

TWO = spaces.Discrete(2)


def task_with(observations, actions=TWO):
    class Still(gymnasium.Env):
        observation_space, action_space = observations, actions

    return Environment(Still)


LEAVES = st.sampled_from(
    [
        spaces.Discrete(3, start=-1),
        spaces.MultiDiscrete([[2, 3]], start=[[5, 0]]),
        spaces.MultiBinary(2),
        spaces.Box(-np.inf, 1, (2, 2)),
        spaces.Box(0, 9, (), np.int32),
    ]
)
KEYS = st.sampled_from(["a b", "a_b", "if", "0", "é", "obs0", "'"])
NESTED = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3).map(spaces.Tuple)
        | st.dictionaries(KEYS, inner, min_size=1, max_size=3).map(spaces.Dict)
    ),
    max_leaves=5,
)


def numbers_in(observation):
    if isinstance(observation, dict):
        return numbers_in(tuple(observation.values()))
    if isinstance(observation, tuple):
        return [number for part in observation for number in numbers_in(part)]
    return np.ravel(observation).tolist()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(NESTED)
def test_every_number_of_an_observation_becomes_a_named_input(space):
    described = task_with(space).spaces
    space.seed(1)
    observation = space.sample()
    row = described.row(observation)
    assert row == numbers_in(observation)
    assert all(part.values is None or value in part.values for part, value in zip(described.readings, row, strict=True))
    assert Spaces.from_data(json.loads(json.dumps(described.to_data()))) == described


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(), st.floats())
def test_any_outputs_give_an_action_of_the_space(first, second):
    for space in (spaces.Discrete(3, start=4), spaces.Box(-0.1, np.inf, (2, 1)), spaces.Box(-3, 3, (2,), np.int8)):
        actions = task_with(TWO, space).spaces.actions
        assert actions.action([first, second][: actions.outputs]) in space
    assert Choice(5).index(first) == wrapped(first, 5)


@pytest.mark.parametrize(
    ("observations", "actions", "words"),
    [
        (spaces.Box(0, 255, (84, 84, 3), np.uint8), TWO, "images of shape"),
        (spaces.Dict(mission=spaces.Text(9)), TWO, "all text"),
        (spaces.Tuple([spaces.MultiBinary(300)] * 2), TWO, "600 numbers"),
        (TWO, spaces.Tuple([TWO, TWO]), "Tuple space"),
        (TWO, spaces.Box(0, 1, (17,)), "17 numbers"),
        (TWO, None, "no action_space"),
    ],
)
def test_unsuitable_spaces_are_refused_with_the_reason(observations, actions, words):
    with pytest.raises(InputError, match=words):
        task_with(observations, actions)
