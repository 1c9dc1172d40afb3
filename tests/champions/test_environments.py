"""What a user does with a champion that earns rewards."""

import json
import subprocess
import sys
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from helpers import SAMPLES, written_champion

from memgp.champions import export, load, simplify, verify
from memgp.champions.returns import show_return, worst_episode
from memgp.champions.success import KEY, stored_success, with_success
from memgp.tasks import Environment, InputError, TMaze, make_task

OBSERVATIONS = [
    spaces.Discrete(5, start=-2),
    spaces.MultiDiscrete([3, 4]),
    spaces.MultiBinary(3),
    spaces.Box(-1, 1, (2, 2)),
    spaces.Tuple([spaces.Discrete(3), spaces.Box(0, 4, ())]),
    spaces.Dict({"it's\n": spaces.Discrete(4), "output": spaces.Tuple([spaces.MultiBinary(2)])}),
]
ACTIONS = [
    spaces.Discrete(3, start=-1),
    spaces.Box(-2, 2, ()),
    spaces.Box(-np.inf, np.inf, (1, 2), np.float64),
    spaces.Box(0, 3, (2,), np.int32),
]


class Echo(gymnasium.Env):
    """It pays the sum of the action, so that a return tells actions apart."""

    def __init__(self, observations, actions):
        self.observation_space, self.action_space = observations, actions

    def reset(self, *, seed=None, options=None):
        self.observation_space.seed(seed)
        self.steps = 0
        return self.observation_space.sample(), {}

    def step(self, action):
        assert action in self.action_space
        self.steps += 1
        return self.observation_space.sample(), self.steps * float(np.sum(action)), self.steps == 6, False, {}


def exported(champion):
    module = {"__name__": "exported"}
    exec(export(champion), module)
    return module["Agent"]()


def earned(agent, environment, seed):
    agent.reset()
    (observation, _), total, ended = environment.reset(seed=seed), 0.0, False
    while not ended:
        observation, reward, ended, _, _ = environment.step(agent.act(observation))
        total += reward
    return total


@pytest.mark.parametrize("actions", ACTIONS, ids=str)
@pytest.mark.parametrize("observations", OBSERVATIONS, ids=lambda space: type(space).__name__)
def test_the_policy_and_the_export_earn_what_the_test_says(observations, actions):
    task = Environment(lambda: Echo(observations, actions))
    trees = {"output": "register - 0.7", "register": f"ARG0 + ARG{len(task.inputs) - 1} - register"}
    champion = written_champion(task, trees | ({"output2": "ARG0 < 1"} if task.output_count > 1 else {}), "register")
    for agent in (champion.policy(), exported(champion)):
        returns = [earned(agent, Echo(observations, actions), seed) for seed in task.seeds(4)]
        assert returns == pytest.approx(champion.test(4).returns)
    assert all(export(champion, format) for format in ("latex", "dot", "deap"))
    assert set(champion.agent.editable(task)) >= set(champion.formulas())


@pytest.mark.parametrize("observation", [[1], [1, 0, 0], "no", None])
def test_an_observation_of_another_space_is_refused(observation):
    with pytest.raises(InputError, match="the observation"):
        load("t-maze-register").policy().act(observation)


def test_verify_never_proves_and_names_a_failure_that_happens():
    assert verify(load("t-maze-register")).status == "unknown"
    champion = written_champion(TMaze(corridor="3-9"), {"output": "1 - junction"})
    verdict, (_, worst) = verify(champion), worst_episode(champion)
    found = verdict.counterexample
    assert (verdict.status, found.shortest, found.size, found.episode.total) == ("fails", False, len(worst) - 1, -1)


def test_a_mean_below_the_target_is_said_and_is_no_counterexample():
    verdict = verify(written_champion(make_task("gym:CartPole-v1"), {"output": "0"}))
    assert (verdict.status, verdict.counterexample) == ("unknown", None)
    assert "is below the target of 475" in verdict.message


def test_simplifying_loses_no_return_even_where_only_the_test_would_show_it():
    # Past any corridor of training, the cue is flipped in store and again in use. Either flip alone looks idle.
    trees = {
        "output": "1 - junction * if_then_else(register2 < 45, register, 0 - register)",
        "register": "if_then_else(register2 == 44, 0 - register, register + cue * cue * cue)",
        "register2": "register2 + 1",
    }
    champion = written_champion(TMaze(corridor="41-60"), trees, "register", "register2")
    result = simplify(champion, seconds=10)
    assert champion.test().mean_return == 1
    assert result.nodes_after < result.nodes_before
    assert (result.champion.test().mean_return, result.proven) == (champion.test().mean_return, False)


def test_the_stored_figure_is_the_return_with_or_without_a_target():
    for task in (TMaze(corridor=3), Environment(lambda: Echo(OBSERVATIONS[0], ACTIONS[0]))):
        champion = with_success(written_champion(task, {"output": "ARG0"}))
        assert stored_success(champion).to_data() == champion.test().to_data()
        json.dumps(champion.record, allow_nan=False)
        assert stored_success(replace(champion, record={KEY: champion.record[KEY] | {"mean_return": None}})) is None


@pytest.mark.parametrize(("value", "digits", "text"), [(-1e-17, 5, "0"), (123456.7, 5, "123457"), (99.7, 2, "100")])
def test_a_return_is_shown_plainly(value, digits, text):
    assert show_return(value, digits) == text


def test_without_gymnasium_only_playing_an_environment_is_refused():
    sample = str(SAMPLES / "champion-2-cart-pole.json")
    commands = [["show", sample], ["export", sample], ["test", "t-maze-register"], ["test", sample], ["train", "gym:A"]]
    script = (
        "import sys; sys.modules['gymnasium'] = None; from memgp.app import main\n"
        f"print([main(command) for command in {commands!r}])"
    )
    ran = subprocess.run([sys.executable, "-c", script], text=True, capture_output=True)
    assert ran.stdout.splitlines()[-1] == "[0, 0, 0, 2, 2]"
    assert ran.stderr.count("pip install gymnasium") == 2
