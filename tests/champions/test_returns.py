"""Returns with their interval and baselines, and agents that read rewards or heed masks."""

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from helpers import cliff_walking, written_champion
from scipy import stats

from memgp.champions import export
from memgp.champions.returns import baseline_data, baselines_text
from memgp.tasks import Environment, InputError, make_task


class Coin(gymnasium.Env):
    """Four tosses are shown. Naming the side pays 1, and the third action always pays 0.6."""

    observation_space, action_space = spaces.Discrete(2), spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.tosses = 0
        return self.toss(), {}

    def toss(self):
        self.side = int(self.np_random.integers(2))
        return self.side

    def step(self, action):
        reward = self.pay(action)
        self.tosses += 1
        return self.toss(), reward, self.tosses == 4, False, {}

    def pay(self, action):
        return 0.6 if action == 2 else float(action == self.side)


def champion_on(kind, output, **options):
    return written_champion(Environment(kind, **options), {"output": output})


def agents_of(champion):
    module = {"__name__": "exported"}
    exec(export(champion), module)
    return champion.policy(), module["Agent"]()


def earned(agent, environment, seed):
    agent.reset()
    (observation, _), rewards, ended = environment.reset(seed=seed), [None], False
    while not ended:
        masks = environment.action_masks() if hasattr(environment, "action_masks") else None
        observation, reward, ended, _, _ = environment.step(agent.act(observation, rewards[-1], masks))
        rewards.append(reward)
    return np.sum(rewards[1:])


def assert_agents_earn_as_tested(champion, kind):
    tested = champion.test(20).returns
    assert len(set(tested)) > 1
    for agent in agents_of(champion):
        assert [earned(agent, kind(), seed) for seed in champion.task.seeds(20)] == pytest.approx(tested)


def test_a_noisy_return_gets_as_many_episodes_as_a_narrow_interval_needs():
    noisy, steady = champion_on(Coin, "0").test(), champion_on(Coin, "obs").test()
    low, high = noisy.interval
    assert (low, high) == pytest.approx(stats.ttest_1samp(noisy.returns, 0).confidence_interval())
    assert 2000 < noisy.episodes < 3000 and low < 2 < high < low + 0.081
    assert (steady.episodes, steady.interval, steady.seeds_matter) == (100, (4, 4), True)
    assert champion_on(Coin, "0").test(1).interval is None


def test_the_baselines_are_a_random_policy_and_the_best_constant_action():
    champion = champion_on(Coin, "0")
    baselines = baseline_data(champion, champion.test())
    assert baselines["random"]["mean_return"] == pytest.approx(4 * 1.6 / 3, abs=0.08)
    assert baselines_text(baselines).endswith("The best constant action, 2, earns 2.4.")


def test_a_baseline_that_never_ends_is_given_up():
    walker = written_champion(make_task(cliff_walking()), {"output": "if_then_else(obs == 36, 0, 1 + (obs == 35))"})
    assert walker.test(2).mean_return == -13
    assert "No constant action finishes" in baselines_text(baseline_data(walker, walker.test(2)))


def test_seeds_that_change_nothing_are_noticed():
    class Replay(Coin):
        def reset(self, *, seed=None, options=None):
            return super().reset(seed=8)

    assert not champion_on(Replay, "obs").test().seeds_matter


def test_the_policy_and_the_export_read_the_reward():
    class Boxed(Coin):
        def pay(self, action):
            return np.array([super().pay(action)])

    champion = champion_on(Boxed, "reward", read_reward=True)
    assert_agents_earn_as_tested(champion, Boxed)
    for agent in agents_of(champion):
        assert (agent.act(0), agent.act(0, 1.0)) == (0, 1)


@pytest.mark.parametrize("actions", [spaces.Discrete(3), spaces.MultiDiscrete([3, 2])])
def test_no_forbidden_action_is_taken(actions):
    class Fenced(Coin):
        action_space = actions

        def action_masks(self):
            return [True, self.side == 0, self.side == 0, *[False, True] * len(actions.shape)]

        def pay(self, action):
            first, *others = np.ravel(action).tolist()
            assert self.action_masks()[first] and 0 not in others
            return first

    trees = {"output": "2", "output2": "0"} if actions.shape else {"output": "2"}
    champion = written_champion(Environment(lambda: gymnasium.Wrapper(Fenced())), trees)
    assert_agents_earn_as_tested(champion, Fenced)
    with pytest.raises(InputError, match="allows no action"):
        champion.policy().act(0, action_masks=np.zeros(5 if actions.shape else 3))


def test_an_infinite_observation_is_read_as_a_very_large_one():
    class Far(Coin):
        observation_space = spaces.Box(0, np.inf, (1,))

        def toss(self):
            return np.array([np.inf if super().toss() else 0.0])

    champion = champion_on(Far, "(obs0 - obs0 == 0) * (1 < obs0) * 2")
    assert_agents_earn_as_tested(champion, Far)
