"""Importing: DEAP's other spellings, neat-python's own files, and finding the task."""

import bz2
import gzip
import io
import json
import lzma
import operator
import pickle
import random
import re
import zipfile
from importlib.resources import files
from pathlib import Path

import neat
import numpy as np
import pytest
from deap import gp
from helpers import champion_of, deap_functions
from hypothesis import given, settings
from hypothesis import strategies as st
from neat.export import export_network_json

from memgp.champions import export, import_champions, load
from memgp.champions.exchange.choosing import choose
from memgp.champions.exchange.importing import read_file
from memgp.tasks import Classification, Copy, InputError, Parity, Recall, TMaze


def written(content, name="file"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def only_champion(content, task=None, **more):
    (champion,) = import_champions(written(content), task, **more)
    return champion


@pytest.mark.parametrize(
    "text",
    [
        "ARG0\n7\nARG1\n-2",
        "mode\n7 # pop_head\nvalue\n-2E0",
        "My best team\n\nIN0\n7e0\ny\n-2.",
        "1 # push\n2 ARG0\n3\n4 7\n5 ARG1\n6 -2",
        "push: mode\npop_head: 7\n12\nno_op: value\npop_tail: -2",
    ],
)
def test_a_tree_that_is_only_a_leaf_keeps_its_role(text):
    trees = only_champion(text, Recall()).agent.to_data()
    assert trees == {"push": "ARG0", "pop_head": "7.0", "no_op": "ARG1", "pop_tail": "-2.0"}


def test_the_note_says_what_was_assumed_of_a_text():
    note = only_champion("Run 4\nprotectedDiv(x, value)", Recall()).record["note"]
    for assumed in ("protectedDiv gives 1", "x is the input mode", "order push, pop_head", "no tree on line 1"):
        assert assumed in note
    assert only_champion("push = neg(mode)", Recall()).record["note"] == "Imported from file."


@settings(max_examples=30)
@given(st.integers(0, 10**6))
def test_trees_with_the_tutorials_names_compute_what_deap_computes(seed):
    pset = gp.PrimitiveSet("main", 2)
    pset.addPrimitive(operator.sub, 2)
    pset.addPrimitive(operator.neg, 1)
    pset.addPrimitive(operator.mul, 2, name="vmul")
    pset.addPrimitive(lambda a, b: a / b if b else 1, 2, name="protectedDiv")
    pset.addPrimitive(lambda a, b: a / b if b else 0, 2, name="safeDiv")
    pset.addTerminal(-1)
    pset.renameArguments(ARG0="x", ARG1="value")
    random.seed(seed)
    tree = gp.PrimitiveTree(gp.genHalfAndHalf(pset, 0, 4))
    theirs = gp.compile(tree, pset)
    for content in (str(tree), pickle.dumps([tree] * 4)):
        ours = deap_functions(only_champion(content, Recall()))["push"]
        for inputs in ((0.0, 0.0), (1.0, 0.0), (0.0, -3.0), (0.25, 7.0)):
            assert ours(*inputs) == theirs(*inputs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("add(neg(mode), valeu)", "column 16.*Did you mean value"),
        ("neg(mode, mode)", "neg takes 1"),
        ("neg(cos(x))", "column 5.*unknown function 'cos'"),
        ("safeDiv(x, " * 40 + "x" + ")" * 40, "limit of 5,000 nodes"),
        ("mode\n* sub(mode, value)", "line 2: this is part of a tree"),
        ('{"format": 1}', "memgp show"),
        ('{"nodes": [', "not valid JSON"),
        ('{"bias": NaN}', "holds NaN"),
        ('// saved today\n{\n"output_keys": [\n0,\n1\n]}', "line 3: this is JSON"),
    ],
    ids=range(9),
)
def test_text_that_cannot_be_read_says_why(text, message):
    with pytest.raises(InputError, match=message):
        only_champion(text, Recall())


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("inside", content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("pack", "kind"), [(gzip.compress, "gzip"), (bz2.compress, "bzip2"), (lzma.compress, "xz"), (zipped, "zip")]
)
def test_a_packed_file_is_named_as_such(pack, kind):
    with pytest.raises(InputError, match=f"file: this is an? {kind} .*Unpack it"):
        only_champion(pack(pickle.dumps([])))


def evolved(seed, feed_forward, outputs):
    """A much mutated genome and its network, by neat-python alone. The config is left in neat.ini."""
    text = files("memgp.engine.papers.neat").joinpath("thesis.ini").read_text()
    items = {
        "NEAT": {"pop_size": 2, "no_fitness_termination": True, "fitness_threshold": 1, "fitness_criterion": "max"},
        "DefaultGenome": {
            "num_inputs": 2,
            "num_outputs": outputs,
            "num_hidden": 1,
            "feed_forward": feed_forward,
            "initial_connection": "partial_direct 0.6",
            "activation_options": "sigmoid tanh relu",
            "activation_mutate_rate": 0.3,
        },
    }
    for section, values in items.items():
        for name, value in values.items():
            text = re.sub(rf"(?m)^{name}\s*=.*\n", "", text).replace(f"[{section}]", f"[{section}]\n{name} = {value}")
    kinds = (neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation)
    config = neat.Config(*kinds, written(text, "neat.ini"))
    genome = neat.Population(config, seed=seed).population[1]
    for _ in range(seed % 12):
        genome.mutate(config.genome_config)
    kind = neat.nn.FeedForwardNetwork if feed_forward else neat.nn.RecurrentNetwork
    return genome, kind.create(genome, config)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.booleans(), st.integers(3, 4), st.sampled_from([0, 1, 2, 5]))
def test_an_imported_network_bids_as_neat_pythons_own(seed, feed_forward, outputs, protocol):
    genome, network = evolved(seed, feed_forward, outputs)
    task = Recall(depth=2, corridor=2)
    exported = only_champion(export_network_json(network), task)
    pickled = only_champion(pickle.dumps(genome, protocol), task, neat_config="neat.ini")
    theirs = [network.activate(inputs) for inputs in exported.trace().episode.inputs.tolist()]
    for champion in (exported, pickled):
        ours = [[bid for bid in moment.bids if bid is not None] for moment in champion.trace()]
        np.testing.assert_allclose(ours, theirs, atol=1e-9)


def test_a_genome_without_its_config_carries_the_assumption():
    content = pickle.dumps(evolved(0, True, 3)[0])
    guessed, known = only_champion(content, Recall()), only_champion(content, Recall(), neat_config="neat.ini")
    assert re.search(r"Assumed a recurrent network .* 3 \(pop_tail\)", guessed.record["note"])
    assert (known.agent.feed_forward, list(known.agent.outputs)) == (True, ["push", "pop_head", "no_op"])
    assert "recurrent" not in known.record["note"]
    with pytest.raises(InputError, match="has 2 inputs, but copy gives 3"):
        only_champion(content, Copy(), neat_config="neat.ini")
    with pytest.raises(InputError, match="Leave the config out"):
        only_champion("ARG0", Recall(), neat_config="neat.ini")
    with pytest.raises(InputError, match=r"short.ini: \[DefaultGenome\] has no num_outputs"):
        only_champion(content, Recall(), neat_config=written("[DefaultGenome]\nnum_inputs = 2", "short.ini"))


def test_an_export_that_memgp_cannot_run_is_refused():
    data = json.loads(export_network_json(evolved(0, True, 4)[1]))
    with pytest.raises(InputError, match="ctrnn"):
        only_champion(json.dumps(data | {"network_type": "ctrnn"}))
    data["nodes"][0]["activation"] = {"name": "sigmoid", "custom": True}
    with pytest.raises(InputError, match="custom function 'sigmoid'"):
        only_champion(json.dumps(data))


def as_text(champion):
    return export(champion, "deap")


def full_vector_copier(task):
    """The bundled copier, which reads its state after the word's bits."""
    return as_text(load("copy-example")).replace("ARG2", f"ARG{len(task.input_names) - 1}")


@pytest.mark.parametrize("task", [Copy(full_vector=True), Copy(full_vector=True, bits=3)], ids=str)
def test_the_number_of_inputs_finds_the_width_of_a_word(task):
    assert only_champion(full_vector_copier(task)).task == task


@pytest.mark.parametrize(
    ("task", "formulas"),
    [
        (Recall(modified=True), {"push": "mode * 9", "pop_head": "2.01 - value", "no_op": "1"}),
        (Recall(reverse=True), {"push": "mode * 9", "pop_tail": "0.01", "no_op": "value"}),
        (Recall(left=-1), {"push": "value * value * mode * 9", "pop_head": "0.01", "no_op": "value"}),
        (Classification(), {"push": "signal * (head + signal / 2)", "pop_head": "0 - signal * head", "no_op": "0.1"}),
        (Parity(), {"output": "1 - (bit - state) * (bit - state)", "state": "(bit - state) * (bit - state)"}),
    ],
    ids=range(5),
)
def test_the_task_and_options_that_score_best_are_found(task, formulas):
    champion = only_champion(as_text(champion_of(task, **formulas)))
    assert (champion.task, champion.test(50).success) == (task, 100)


def test_a_champion_with_right_answers_by_other_actions_is_judged_by_the_outcome():
    task = Classification(fitness="outcome")
    pops_an_empty_list = champion_of(
        task, push="signal * (head + signal / 2)", pop_head="0.2 - signal * head - head * head / 2", no_op="0.1"
    )
    assert only_champion(as_text(pops_an_empty_list)).task == task


def test_guessing_is_no_score():
    best, ties = choose(read_file(written("output = 1")).fits({}))
    assert (best.fit.task, best.success, best.scores, ties) == (Parity(), 50, False, [])
    with pytest.raises(InputError, match="score on no task"):
        import_champions("file")


@pytest.mark.parametrize(("name", "success"), [("t-maze-register", 100), ("reverse-stack", 0)])
def test_in_an_environment_a_champion_is_scored_by_playing(name, success):
    opened = read_file(written(export(load(name), "deap")))
    assert choose([opened.fit(TMaze(corridor=5))]).best.successes == [success]
