"""Learning from rewards, in small environments whose best returns are known."""

import json
import math
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from memgp.champions import Training, load, train
from memgp.champions.training import TrainingBroke
from memgp.engine import Settings
from memgp.engine.evolution.genomes.coding import stored
from memgp.engine.evolution.scoring.rewards.racing import is_beyond_chance, race
from memgp.engine.objectives import stepping
from memgp.engine.search.run import Run
from memgp.engine.search.settings import USUAL_STEPS
from memgp.tasks import Environment, InputError, TMaze, make_task
from memgp.tasks.environments.base import BrokenEnvironment

pytestmark = pytest.mark.usefixtures("short_races")


class Repeat(gymnasium.Env):
    """It pays 1 for the card of one step ago, and has 5 to 8 steps. The actions change nothing else."""

    observation_space = action_space = spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cards, self.actions = self.np_random.integers(3, size=self.np_random.integers(6, 10)).tolist(), []
        return self.cards[0], {}

    def step(self, action):
        self.actions.append(action)
        steps = len(self.actions)
        return self.cards[steps], self.pay(steps, action), steps == len(self.cards) - 1, False, {}

    def pay(self, steps, action):
        return (steps > 1 and action == self.cards[steps - 2]) / (len(self.cards) - 2)


class Steer(gymnasium.Env):
    """Two levers should match the two numbers shown. They move what is shown next, so it cannot be recorded."""

    observation_space = spaces.Box(0, 2, (2,), np.int64)

    def __init__(self, actions):
        self.action_space = actions

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.shown, self.steps = self.np_random.integers(3, size=2), 0
        return self.shown, {}

    def step(self, action):
        assert action in self.action_space
        reward = -float(np.abs(action - self.shown[::-1]).sum())
        self.shown, self.steps = (self.shown + action.astype(int) + 1) % 3, self.steps + 1
        return self.shown, reward, self.steps == 3, False, {}


def steer(actions=None, **options):
    return Environment(lambda: Steer(actions or spaces.MultiDiscrete([3, 3])), **options)


def record_of(champion):
    return champion.record["training"]


def test_an_environment_that_ignores_the_actions_is_recorded_and_solved():
    record = record_of(train(Environment(Repeat, target=1), population=60))
    assert record["recorded"] and record["solved_after"] and record["mean_return"] == 1


def test_a_target_that_the_recording_does_not_reach_is_sought_live(caplog):
    record = record_of(train(Environment(Repeat, target=2), population=60, generations=20))
    assert "has a target that its recorded rewards do not reach" in caplog.text
    assert (record["recorded"], record["nothing_better"], record["solved_after"]) == (False, False, None)


def test_a_run_that_can_do_no_better_stops_and_claims_nothing():
    record = record_of(train(Environment(Repeat), population=60))
    assert record["nothing_better"] and record["solved_after"] is None
    assert record["mean_return"] == 1 and record["evaluations"] < 20_000


def after_generations(task, generations):
    run = Run(
        task, Settings(population=40, generations=generations, stop=False, tuning={"minimise": 0, "delays": False})
    )
    list(run)
    return run.learner._scoring, run.learner._state.parents.genomes


def real_returns(scoring, genomes, seeds):
    return np.array(stepping.play(scoring.task.open(), [scoring.program(genome) for genome in genomes], seeds)[0])


@pytest.mark.parametrize("make", [lambda: steer(spaces.Box(0, 2, (2,))), lambda: make_task("gym:Blackjack-v1")])
def test_known_trajectories_give_the_real_returns_in_fewer_steps(make):
    scoring, genomes = after_generations(make(), 3)
    seeds, objective = list(range(20)), scoring.objective
    before = objective.environment_steps
    assert np.array_equal(scoring._raced.met_by(genomes, seeds).returns, real_returns(scoring, genomes, seeds))
    taken = objective.environment_steps - before
    assert 0 < taken < stepping.play(scoring.task.open(), list(map(scoring.program, genomes)), seeds)[1]
    scoring._raced.met_by(genomes, seeds)
    assert objective.environment_steps == before + taken


def test_a_race_gives_more_episodes_to_the_close_ones():
    rng, played = np.random.default_rng(0), np.zeros(4, int)
    table = np.array([[0.0], [-0.05], [-5.0], [-6.0]]) + rng.normal(size=(4, 300))

    def returning(places, seeds):
        played[places] += len(seeds)
        return table[np.ix_(places, seeds)]

    means = race(table[:, :4], returning, range(300), lambda: True)
    assert min(means[:2]) > max(means[2:]) and played[:2].max() > 0 == played[2:].max()


def test_luck_on_a_few_seeds_is_not_beyond_chance():
    assert is_beyond_chance(np.full(6, 0.1)) and not is_beyond_chance(np.array([1.0, 0, 0, 1, -1, 0]))


def test_where_all_returns_are_equal_new_observations_lead_to_the_reward():
    class Lock(gymnasium.Env):
        """It pays only for the actions 1, 2, 1, 0, 2 in a row. A wrong one goes back to the start."""

        observation_space, action_space = spaces.Discrete(6), spaces.Discrete(3)

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            self.place = self.steps = 0
            return 0, {}

        def step(self, action):
            self.place, self.steps = (self.place + 1) * (action == (1, 2, 1, 0, 2)[self.place]), self.steps + 1
            return self.place, float(self.place == 5), self.place == 5, self.steps == 6, {}

    assert record_of(train(Environment(Lock, target=1), population=40, generations=60))["solved_after"]


@pytest.mark.parametrize("read_reward", [False, True])
def test_recorded_returns_are_the_real_ones(read_reward):
    scoring, genomes = after_generations(Environment(Repeat, read_reward=read_reward), 2)
    seeds = [recording.seed for recording in scoring.pool[:40]]
    real = real_returns(scoring, genomes, seeds)
    assert real.std(axis=0).min() > 0
    assert np.allclose(scoring.validation_returns(genomes)[:, :40], real, atol=1e-5)


def test_the_search_falls_back_when_the_recording_is_wrong(caplog):
    class Jealous(Repeat):
        """It fines the one way of playing that no recording tries."""

        def __init__(self):
            self.observation_space = self.action_space = spaces.Discrete(50)

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            self.cards, self.actions = self.np_random.permutation(50)[:6].tolist(), []
            return self.cards[0], {}

        def pay(self, steps, action):
            return -10.0 if self.actions[1:] == self.cards[:4] else super().pay(steps, action)

    record = record_of(train(Environment(Jealous, target=1), population=30, generations=3))
    assert "does not always act as it was recorded" in caplog.text
    assert not record["recorded"] and record["solved_after"] is None and record["mean_return"] >= 0


@pytest.mark.parametrize("actions", [spaces.MultiDiscrete([3, 3]), spaces.Box(0, 2, (2,))])
def test_an_action_of_two_numbers_is_learned_live(actions, tmp_path):
    champion = train(steer(actions, target=0), population=60)
    assert champion.formulas() == {"output": "obs1", "output2": "obs0"}
    assert record_of(champion)["solved_after"] and not record_of(champion)["recorded"]
    champion.save(tmp_path / "saved.json")
    assert load(tmp_path / "saved.json").agent == champion.agent


def test_programs_with_two_outputs_stay_sound_as_they_breed():
    scoring, genomes = after_generations(steer(), 4)
    for genome in genomes:
        rules = scoring.coder.exact_rules(scoring.coder.restored(stored(genome)))
        assert rules == rules.without_dead_rules() and rules.outputs == ["output", "output2"]


def test_every_step_of_the_search_is_counted_and_the_budget_stops_it(monkeypatch):
    monkeypatch.setattr(stepping, "core_count", lambda: 1)  # a worker's steps could not be counted here
    taken = []

    class Counted(Steer):
        def step(self, action):
            taken.append(action)
            return super().step(action)

    training = Training(Environment(lambda: Counted(spaces.Box(0, 2, (2,)))), Settings(population=20, steps=3000))
    counts = [len(taken) for _ in training]
    assert counts[-2] < 3000 <= counts[-1] == record_of(training.champion())["environment_steps"]


def test_the_usual_budget_is_in_steps_and_only_environments_have_steps():
    assert Settings().resolved(TMaze()).steps == USUAL_STEPS
    assert Settings(evaluations=900).resolved(TMaze()).steps is None
    with pytest.raises(InputError, match="recall is none"):
        train(make_task("recall"), steps=5)
    with pytest.raises(InputError, match="only trees that choose their memory"):
        train(TMaze(), method="linear")


def test_workers_give_the_champion_that_one_core_does(monkeypatch, caplog):
    monkeypatch.setattr(stepping, "_SECONDS_BEFORE_WORKERS", 0)
    champions = []
    for cores in (1, 2):
        monkeypatch.setattr(stepping, "core_count", lambda cores=cores: cores)
        champions.append(train(TMaze(corridor=5), population=40, generations=3))
    assert champions[0] == champions[1] and not caplog.text


@pytest.mark.parametrize("make", [lambda: Environment(Repeat), lambda: steer(target=0)])
def test_a_run_resumed_after_every_generation_is_the_unbroken_one(make, tmp_path):
    task, path = make(), tmp_path / "run.json"
    whole = train(task, population=24, generations=8)
    training = Training(task, Settings(population=24, generations=8), checkpoint=path)
    while next(iter(training), None):
        training.save_checkpoint()
        training = Training.resume(path)
    assert training.champion() == whole


def test_resuming_takes_a_new_total_of_steps(tmp_path):
    path = tmp_path / "run.json"
    first = list(Training(steer(), Settings(population=20, steps=1000), checkpoint=path))
    with pytest.raises(InputError, match="steps already"):
        Training.resume(path, steps=5)
    assert next(iter(Training.resume(path, steps=5000))).generation == first[-1].generation + 1


def test_no_name_in_a_checkpoint_is_imported(tmp_path):
    path = tmp_path / "run.json"
    list(Training(make_task("gym:CartPole-v1"), Settings(population=4, generations=1), checkpoint=path))
    data = json.loads(path.read_text())
    data["task"]["name"] = "gym:this:CartPole-v1"
    path.write_text(json.dumps(data))
    with pytest.raises(InputError, match="never imports"):
        Training.resume(path)
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: ([0, 0], math.nan, False, False, {}), "the reward is NaN"),
        (lambda: ([math.nan, 0], 0, False, False, {}), "has NaN for obs0"),
        (lambda: ([0, 0], 0, False, False, {}), "never ends"),
    ],
)
def test_an_environment_that_breaks_says_how_and_the_best_so_far_is_kept(fault, message, monkeypatch, tmp_path):
    monkeypatch.setattr("memgp.tasks.environments.guarded.MAX_EPISODE_STEPS", 500)
    left = [3000]

    class Breaking(Steer):
        def step(self, action):
            left[0] -= 1
            return super().step(action) if left[0] > 0 else fault()

    task = Environment(lambda: Breaking(spaces.Box(0, 2, (2,))))
    with pytest.raises(TrainingBroke, match=message) as caught:
        train(task, population=20)
    caught.value.champion.save(tmp_path / "kept.json")
    record = record_of(load(tmp_path / "kept.json"))
    assert record["generations"] >= 1 and record["solved_after"] is None and message in record["untested"]
    with pytest.raises(BrokenEnvironment, match=message):
        train(task, population=20)


def test_an_environment_that_does_not_repeat_is_learned_live_with_a_warning(caplog):
    seeds = iter(range(10**6))

    class Forgetful(Repeat):
        def reset(self, *, seed=None, options=None):
            return super().reset(seed=next(seeds))

    record = record_of(train(Environment(Forgetful), population=20, generations=2))
    assert "does not repeat" in caplog.text and "super().reset(seed=seed)" in caplog.text
    assert not record["recorded"] and record["mean_return"] > 0
