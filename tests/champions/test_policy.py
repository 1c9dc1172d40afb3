"""A champion in a user's own loop, by `policy()` and as exported."""

import numpy as np
import pytest

from memgp.champions import Champion, export, load
from memgp.engine.papers.trees.team import Team
from memgp.tasks import InputError, make_task


def exported(champion):
    module = {}
    exec(export(champion), module)
    return module["Agent"]()


each_player = pytest.mark.parametrize("player_of", [Champion.policy, exported], ids=["policy", "export"])


@each_player
def test_it_answers_with_ints_and_forgets_on_reset(player_of):
    player = player_of(load("reverse-stack"))
    for string in ([1, 1, 1, 1], [1, 0, 0]):
        player.reset()
        for symbol in string:
            player.act(np.array([symbol, 0]))
    answers = [player.act((0, 1)) for _ in range(4)]
    assert answers == [0, 0, 1, 0]
    assert {type(answer) for answer in answers} == {int}


@each_player
def test_a_list_stores_the_last_input_unless_an_item_is_given(player_of):
    player = player_of(load("thesis-4.1"))
    assert [player.act([1, -1]), player.act([1, 1], 7), player.act([0, 0])] == ["push", "push", "pop_head"]
    assert player.popped == -1
    assert (player.act([0, 0]), player.popped) == ("pop_head", 7)


@each_player
def test_an_agent_without_chosen_memories_gives_a_class_too(player_of):
    task = make_task("cycle-navigation")
    assert player_of(Champion(task, Team.from_data({"output": "sub(ARG0, 3.4)"}, task))).act([2, 0]) == 4


@pytest.mark.parametrize("inputs", [[1], [1, 0, 0], 1, "10", [1, None]])
def test_wrong_inputs_are_refused_and_change_nothing(inputs):
    policy = load("reverse-stack").policy()
    policy.act([1, 0])
    with pytest.raises(InputError, match="a number for each of: symbol, ask"):
        policy.act(inputs)
    assert policy.act([0, 1]) == 1


def test_an_item_is_refused_where_there_is_no_list():
    with pytest.raises(InputError, match="takes no item"):
        load("reverse-stack").policy().act([1, 0], 5)


def test_an_exported_agents_list_and_state_can_be_assigned():
    agent = exported(load("thesis-4.1"))
    agent.memory, agent.popped = [3.0, 4.0], 9
    assert (agent.step([0, 0]), agent.popped, agent.memory) == ("pop_head", 3, [4])

    task = make_task("copy")
    agent = exported(Champion(task, Team.from_data({"push": "ARG2", "state": "add(ARG2, 1.0)"}, task)))
    agent.state = [5.0]
    agent.state[0] += 1
    agent.step([0, 0])
    assert (agent.bids, agent.state) == ({"push": 6}, [7])
