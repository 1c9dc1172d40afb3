import json
import pickle
import re
from importlib.resources import files
from pathlib import Path

import pytest

from memgp.champions import Champion, train
from memgp.engine import Settings
from memgp.engine.papers.neat.config import load_config
from memgp.engine.papers.neat.network import Link, Network, Neuron
from memgp.engine.search.checkpoint import Checkpoint, save_checkpoint
from memgp.engine.search.run import Run
from memgp.engine.search.settings import ConfigError
from memgp.tasks import InputError, Recall, Step, Task

THESIS = files("memgp.engine.papers.neat").joinpath("thesis.ini").read_text()


def config_with(item, value):
    text, found = re.subn(rf"(?m)^{item} .*$", f"{item} = {value}", THESIS)
    return text if found else THESIS.replace("[DefaultGenome]", f"[DefaultGenome]\n{item} = {value}")


def run_with(config, generations=1):
    settings = Settings(
        method="neat", search="paper", neat_config=config, population=10, generations=generations, episodes=1
    )
    return Run(Recall(depth=1), settings)


@pytest.mark.parametrize(
    ("config", "expected"),
    [("", False), (THESIS, False), (config_with("single_structural_mutation", "True"), True)],
    ids=["thesis", "absent", "stated"],
)
def test_an_absent_flag_is_off(config, expected):
    genes = load_config(Recall(), Settings(neat_config=config)).genome_config
    assert genes.single_structural_mutation is genes.check_structural_mutation_surer() is expected


def test_options_may_be_parted_by_any_white_space():
    run = run_with(config_with("activation_options", "sigmoid  tanh\trelu\n  abs"), 3)
    assert run.learner.config.genome_config.activation_options == ["sigmoid", "tanh", "relu", "abs"]
    assert len(list(run)) == 3


@pytest.mark.parametrize(
    ("item", "value"),
    [
        ("bias_init_mean", "nan"),
        ("weight_init_mean", "inf"),
        ("weight_mutate_power", "1e308"),
        ("survival_threshold", "nan"),
        ("survival_threshold", "20"),
        ("bias_mutate_rate", "70"),
        ("conn_add_prob", "-0.1"),
        ("node_add_prob", "0,1"),
        ("weight_init_stdev", "-1"),
        ("weight_min_value", "31"),
        ("bias_max_value", "nan"),
        ("bias_init_type", "cauchy"),
        ("compatibility_threshold", "-3"),
        ("num_hidden", "-1"),
        ("num_hidden", "101"),
        ("elitism", "10"),
        ("max_stagnation", "2.5"),
        ("activation_options", ""),
        ("activation_options", "sigmoid random"),
        ("activation_default", "relu"),
        ("enabled_default", "maybe"),
        ("reset_on_extinction", "maybe"),
        ("feed_forward", "maybe"),
        ("initial_connection", "partial_direct"),
        ("initial_connection", "partial_direct 2"),
        ("initial_connection", "dense"),
        ("species_fitness_func", "most"),
    ],
)
def test_a_config_that_cannot_work_is_refused_by_its_item(item, value):
    with pytest.raises(ConfigError, match=f"^the NEAT config: .*{item}"):
        run_with(config_with(item, value)).advance()


@pytest.mark.parametrize("item", ["weight_max_value", "compatibility_threshold"])
def test_a_bound_may_be_infinite(item):
    assert run_with(config_with(item, "inf")).advance().generation == 1


def test_a_config_error_can_name_its_file_and_cross_processes():
    error = pickle.loads(pickle.dumps(ConfigError("elitism is wrong.")))
    assert str(error.naming("mine.ini")) == "mine.ini: elitism is wrong."
    assert str(error.naming(None)) == "the NEAT config: elitism is wrong."


def test_a_checkpoint_that_does_not_record_the_flag_goes_on_as_it_began():
    began = config_with("single_structural_mutation", "True")
    whole, half = run_with(began, 8), run_with(began, 3)
    list(whole), list(half)
    save_checkpoint(half, "run.json")
    data = json.loads(Path("run.json").read_text())
    del data["learner"]["single_structural_mutation"]
    data["settings"]["neat_config"] = ""
    Path("run.json").write_text(json.dumps(data))
    list(resumed := Checkpoint("run.json").resume(5, None, None))
    save_checkpoint(resumed, "run.json")
    list(resumed := Checkpoint("run.json").resume(8, None, None))
    assert resumed.learner.save() == whole.learner.save()

    data["settings"]["neat_config"] = config_with("bias_mutate_rate", "1.5")
    Path("run.json").write_text(json.dumps(data))
    assert Checkpoint("run.json").resume(4, None, None).advance().generation == 4


class Either(Task):
    name = "either"
    inputs = ("a", "b")
    tolerance = 0.4

    def steps(self, rng):
        a, b = rng.integers(0, 2, 2).tolist()
        yield Step([a, b], answer=a | b)


def test_a_network_learns_an_output_within_a_tolerance():
    champion = train(Either(), method="neat", population=60, generations=30)
    assert champion.agent.outputs == {"output": 0}
    assert champion.test(100).success == 100
    assert Network.from_data(champion.agent.to_data(), Either()) == champion.agent


def test_an_answer_that_no_sigmoid_reaches_is_refused():
    class Far(Either):
        def steps(self, rng):
            yield Step([0, 1], answer=7)

    with pytest.raises(InputError, match="the answer 7"):
        train(Far(), method="neat")


def test_a_network_is_limited_by_the_size_that_it_compiles_to(monkeypatch):
    neurons = tuple(Neuron(key, 0.0, aggregation="median") for key in range(6))
    links = tuple(Link(source, target, 1.0) for source in range(6) for target in range(6))
    network = Network({"push": 0}, neurons, links, passes=3)
    size = len(Champion(Recall(), network).agent.compile(Recall()).instructions) - 1  # less the constant 0
    monkeypatch.setattr("memgp.engine.papers.neat.network.MAX_INSTRUCTIONS", size)
    assert Network.from_data(network.to_data(), Recall()) == network
    monkeypatch.setattr("memgp.engine.papers.neat.network.MAX_INSTRUCTIONS", size - 1)
    with pytest.raises(InputError, match=f"compile to {size} instructions"):
        Network.from_data(network.to_data(), Recall())
