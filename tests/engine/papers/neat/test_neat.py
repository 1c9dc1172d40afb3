import random
from importlib.resources import files

import neat
import numpy as np
import pytest

from memgp.champions import Champion, simplify, train, verify
from memgp.engine import Settings
from memgp.engine.papers.neat.functions import ACTIVATIONS, AGGREGATIONS
from memgp.engine.papers.neat.network import Link, Network, Neuron
from memgp.engine.papers.neat.search import network_of
from memgp.engine.papers.neat.species import Distances
from memgp.engine.search.run import Run
from memgp.tasks import Classification, Copy, InputError, Recall

THESIS = files("memgp.engine.papers.neat").joinpath("thesis.ini").read_text()
TAME = sorted(ACTIVATIONS.keys() - {"square", "cube", "inv"})
VARIED = (
    THESIS.replace("options      = sigmoid", f"options = {' '.join(TAME)}")
    .replace("options     = sum", f"options = {' '.join(AGGREGATIONS)}")
    .replace("aggregation_mutate_rate = 0.0", "aggregation_mutate_rate = 0.5")
    .replace("activation_mutate_rate  = 0.1", "activation_mutate_rate = 0.5")
    .replace("conn_add_prob    = 0.1", "conn_add_prob = 0.6")
)


@pytest.mark.parametrize(
    ("task", "config", "passes"),
    [
        (Copy(length=3), "", 1),
        (Copy(length=3), THESIS, 1),
        (Classification(gap=2), "", 1),
        (Classification(noise=0.5, gap=2), "", 3),
        (Recall(corridor=2, depth=1), VARIED, 1),
        (Recall(corridor=2, depth=1), VARIED.replace("feed_forward       = False", "feed_forward = True"), 1),
    ],
    ids=["state", "recurrent", "products and bells", "passes", "every function", "feed forward"],
)
def test_the_executor_agrees_with_neat_python_on_evolved_genomes(task, config, passes):
    run = Run(
        task, Settings(method="neat", population=40, generations=12, passes=passes, neat_config=config, stop=False)
    )
    list(run)
    search = run.learner.search
    kind = neat.nn.FeedForwardNetwork if search.config.genome_config.feed_forward else neat.nn.RecurrentNetwork
    for genome in search.population.population.values():
        theirs, state = kind.create(genome, search.config), [0.0] * (task.name == "copy")
        for moment in Champion(task, network_of(genome, search.config, task, run.settings)).trace():
            inputs = moment.inputs[: len(task.input_names) - len(state)] + state
            outputs = [theirs.activate(inputs) for _ in range(passes)][-1]
            np.testing.assert_allclose(moment.bids, outputs[:4], rtol=1e-9, atol=1e-12)
            state = outputs[4:]


@pytest.mark.parametrize(
    "config",
    [
        "",
        VARIED.replace("30.0", "1.5"),
        VARIED.replace("threshold = 3.0", "threshold = 2.2"),
    ],
    ids=["thesis", "varied and bounded", "many species"],
)
def test_the_fast_genes_and_species_evolve_draw_for_draw_as_neat_pythons_own(config, monkeypatch):
    def evolved():
        settings = Settings(
            method="neat", search="paper", population=60, generations=15, neat_config=config, stop=False
        )
        list(run := Run(Copy(length=3), settings))
        return run.learner

    ours = evolved()
    monkeypatch.setattr("memgp.engine.papers.neat.config._speed_up", lambda config: None)
    theirs = evolved()
    assert type(ours.population.species) is not type(theirs.population.species) is neat.DefaultSpeciesSet
    assert ours.save() == theirs.save()
    assert ours.population.species.genome_to_species == theirs.population.species.genome_to_species
    genomes, rules = list(theirs.population.population.values()), theirs.config.genome_config
    for first in genomes[::10]:
        assert Distances(genomes, rules).to(first).tolist() == [first.distance(other, rules) for other in genomes]


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_each_activation_is_neat_pythons(name):
    task, theirs = Classification(), neat.activations.ActivationFunctionSet().get(name)
    network = Network({"push": 0}, (Neuron(0, 0.0, 1.0, name),), (Link(-1, 0, 20.0),))
    trace = Champion(task, network).trace(task.from_rows(np.array([[-1], [-0.01], [0], [0.02], [1]])))
    assert [moment.bids[0] for moment in trace] == pytest.approx([theirs(20 * m.inputs[0]) for m in trace], rel=1e-14)


def test_a_neuron_with_no_input_stays_0_whatever_its_bias():
    assert Champion(Recall(), Network({"push": 0}, (Neuron(0, 9.0),), ())).trace()[0].bids[0] == 0


def sign_comparing_network(passes):
    """Two hidden neurons see that signal and head disagree; two more see any signal at all."""
    hidden = [(10, -1.5, 1, -1), (11, -1.5, -1, 1), (12, -0.5, 1, 0), (13, -0.5, -1, 0)]
    neurons = [
        Neuron(0, -0.5),
        Neuron(1, -1.0),
        Neuron(2, 0.0),
        *(Neuron(key, 10 * bias) for key, bias, _, _ in hidden),
    ]
    links = [Link(source, key, 10.0 * w) for key, _, *ws in hidden for source, w in zip((-1, -2), ws, strict=True)]
    links += [Link(12, 0, 1.0), Link(13, 0, 1.0), Link(10, 1, 3.0), Link(11, 1, 3.0), Link(-1, 2, 0.0)]
    return Network({"push": 0, "pop_head": 1, "no_op": 2}, tuple(neurons), tuple(links), passes)


def test_a_network_that_is_proven_with_two_passes_fails_with_the_delay_of_one():
    assert verify(Champion(Classification(), sign_comparing_network(2))).status == "proven"
    assert verify(Champion(Classification(), sign_comparing_network(1))).status == "fails"


def test_simplify_removes_what_cannot_reach_an_output():
    network = Network({"push": 0}, (Neuron(0, 0.0), Neuron(7, 0.0)), (Link(-1, 0, 1.0), Link(0, 7, 1.0)))
    result = simplify(Champion(Recall(), network), exact=True)
    assert (result.nodes_before, result.nodes_after) == (4, 2)


def test_a_config_for_0_92_works_and_neither_prints_nor_reseeds(capsys):
    old = THESIS.replace("weight_mutate_power", "weight_replace_power").replace("partial_direct", "partial")
    old = old.replace("[DefaultGenome]", "seed = 5\n[DefaultGenome]\nnum_inputs = 9\nnum_outputs = 1")
    before = random.getstate()
    first, second = (
        train(Recall(), method="neat", neat_config=old, population=8, generations=2, seed=s) for s in (1, 2)
    )
    assert first.agent != second.agent
    assert random.getstate() == before
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("just words", "no section headers"),
        (THESIS.replace("[DefaultStagnation]", "[Other]"), r"\[DefaultStagnation\] is missing"),
        (THESIS.replace("bias_init_mean ", "#"), "bias_init_mean"),
        (THESIS.replace("= 400", "= 99999999"), "pop_size must be from"),
        (THESIS.replace("options      = sigmoid", "options = sigmod"), "Did you mean sigmoid"),
        (THESIS.replace("species_fitness_func = max", "species_fitness_func = most"), "most"),
    ],
    ids=range(6),
)
def test_a_bad_config_names_the_item(config, message):
    with pytest.raises(InputError, match=message):
        train(Recall(), method="neat", neat_config=config, generations=1)


def test_species_that_multiply_without_end_are_refused():
    config = THESIS.replace("threshold = 3.0", "threshold = 0.01")
    with pytest.raises(InputError, match="Raise compatibility_threshold"):
        train(Classification(), method="neat", neat_config=config, population=300, generations=8, episodes=1)
