from collections import Counter
from itertools import islice, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.champions import Champion, Training, train
from memgp.champions.champion import champion_text
from memgp.engine import Settings
from memgp.engine.evolution import crew, population
from memgp.engine.evolution.genomes.coding import stored
from memgp.engine.evolution.restarts import Restart, ruler_sequence
from memgp.engine.evolution.selection.graded import graded_lexicase
from memgp.engine.evolution.selection.lexicase import lexicase
from memgp.engine.memories import CHOOSABLE_KINDS
from memgp.engine.rules.syntax import Call
from memgp.engine.runtime.lanes.blocks import Steps, block_of
from memgp.engine.search.ops import functions_in
from memgp.engine.search.run import Run
from memgp.engine.search.tuning import Tuning
from memgp.tasks import make_task
from memgp.tasks.strings.base import StringTask

STACKS = make_task("stack-manipulation")


def bred(task=STACKS, generations=8, **settings):
    """The scoring of a run, and its population after some generations."""
    run = Run(
        task, Settings(generations=generations, stop=False, tuning={"minimise": 0}, **{"population": 30} | settings)
    )
    list(run)
    return run.learner._scoring, run.learner._state.parents.genomes


@pytest.mark.parametrize("name", ["stack-manipulation", "modular-brackets", "solve-equation", "dyck"])
def test_a_genome_is_wrong_where_its_rules_are_wrong_in_a_trace(name):
    scoring, genomes = bred(make_task(name))
    task, block = scoring.primitives.task, scoring._sample(0)
    owners = np.searchsorted(scoring._steps.starts, block.cases["row"], side="right") - 1
    wrong = scoring.crew.play(crew.Brood.of(genomes), block).wrong
    for place, genome in enumerate(genomes):
        champion = Champion(task, scoring.coder.exact_rules(genome))
        for owner, case in list(zip(owners, block.cases, strict=True))[:6]:
            example, step = scoring._examples[owner], case["row"] - scoring._steps.starts[owner]
            answer = champion.trace(task.from_rows(example.inputs)).answers[step]
            assert (answer != example.answers[step, 0]) == bool(wrong[case["step"], place] >> case["lane"] & 1)


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sets(st.sampled_from(list(CHOOSABLE_KINDS)), min_size=1))
def test_children_are_sound_programs_of_the_allowed_kinds_and_sizes(seed, kinds):
    scoring, genomes = bred(
        make_task("binary-addition", train_length="1-4"), seed=seed, memory=kinds_text(kinds), max_nodes=14
    )
    for genome in genomes:
        rules = scoring.coder.exact_rules(scoring.coder.restored(stored(genome)))
        assert set(rules.memory_kinds(STACKS)) <= kinds
        assert rules == rules.without_dead_rules()
        assert rules.size == genome["node_count"] <= 14


def kinds_text(kinds):
    return ",".join(sorted(kinds))


def chances_of_plain_lexicase(losses):
    chances, orders = Counter(), list(permutations(range(losses.shape[1])))
    for order in orders:
        chances[tuple(min(losses.tolist(), key=lambda row, order=order: [row[case] for case in order]))] += 1 / len(
            orders
        )
    return chances


def by_passes(losses, sizes, tuning):
    cases = losses.shape[1]
    steps = Steps(
        np.zeros((cases, 1)),
        np.zeros((cases, 1)),
        np.full(cases, True),
        np.zeros((cases, 0), np.int8),
        np.array([0, cases]),
        0.0,
    )
    return lexicase(np.ascontiguousarray(losses.T, np.uint64), block_of(steps, np.array([0])), sizes, tuning, 1)


@pytest.mark.parametrize("graded", [False, True])
def test_selection_gives_the_chances_of_plain_lexicase(graded):
    losses = np.array([[0, 0, 1], [0.5 * graded, 1, 0], [1, 0, 0], [0, 1, 1], [1, 0, 0]], np.float32)
    sizes, tuning, chosen = np.ones(5, np.int64), Tuning(size_cut=0), np.empty(3000, np.int64)
    selection = graded_lexicase(losses, sizes, tuning, 1) if graded else by_passes(losses, sizes, tuning)
    selection.choose(chosen, 0, len(chosen))
    shares = {row: count / len(chosen) for row, count in Counter(map(tuple, losses[chosen].tolist())).items()}
    assert shares == pytest.approx(chances_of_plain_lexicase(losses), abs=0.04)


def test_the_size_cut_keeps_a_niche_for_a_small_program_that_is_worse():
    losses, sizes, chosen = np.array([[0, 0], [1, 1]], np.float32), np.array([9, 3]), np.empty(500, np.int64)
    for size_cut, is_chosen in ((0, False), (0.5, True)):
        by_passes(losses, sizes, Tuning(size_cut=size_cut)).choose(chosen, 0, len(chosen))
        assert (1 in chosen) == is_chosen


def test_restarts_wait_by_the_ruler_sequence():
    assert [ruler_sequence(turn) for turn in range(1, 9)] == [1, 2, 1, 4, 1, 2, 1, 8]
    assert Restart(1, idle=20).is_over(Tuning(patience=10)) and not Restart(1, idle=19).is_over(Tuning(patience=10))


def test_a_seed_gives_the_same_champion_on_any_number_of_cores(monkeypatch):
    texts = set()
    for cores in (1, 2, 5):
        for module in (crew, population):
            monkeypatch.setattr(module, "core_count", lambda cores=cores: cores)
        texts.add(champion_text(train(make_task("cycle-navigation", length=50), seed=3)))
    assert len(texts) == 1


def test_a_run_that_is_resumed_while_it_minimises_equals_an_unbroken_one():
    task, settings = make_task("duplicate-string", length=50), Settings(seed=1)
    expected, reports = list(Training(task, settings)), []
    assert sum(report.solved for report in expected) > 11
    broken = Training(task, settings, checkpoint="run.json")
    while more := list(islice(broken, 11)):
        reports += more
        broken.save_checkpoint()
        broken = Training.resume("run.json")
    assert reports == expected


def test_minimising_leaves_a_few_nodes_and_stays_within_the_budget():
    task = make_task("reverse-string", length=50)
    champion = train(task, seed=1)
    assert (champion.memories, champion.nodes) == (["stack"], 4)
    budget = champion.record["training"]["solved_after"] + 700
    cut_short = train(task, seed=1, evaluations=budget).record["training"]
    assert cut_short["solved_after"] and budget - 300 < cut_short["evaluations"] <= budget


@pytest.mark.parametrize("name", ["even-pairs", "bucket-sort"])
def test_no_string_longer_than_the_training_limit_is_made_during_a_search(name, monkeypatch):
    training = Training(make_task(name, train_length="1-17"), Settings(seed=0))
    lengths, episode_of = set(), StringTask.episode_of

    def noting(task, string, size):
        lengths.add(len(string))
        return episode_of(task, string, size)

    monkeypatch.setattr(StringTask, "episode_of", noting)
    assert list(training)[-1].solved
    assert max(lengths) == 17


def test_a_heap_is_found_for_sorting_downwards_too():
    class SortDown(type(make_task("bucket-sort"))):
        def answers_to(self, string):
            return sorted(string, reverse=True)

    champion = train(SortDown(length=50), seed=0, evaluations=60_000)
    assert "heap" in champion.memories and champion.test(20).passes


@pytest.mark.parametrize("ops", ["add,mul", "add,if,lt"])
def test_no_change_writes_a_function_that_the_search_was_not_given(ops):
    scoring, genomes = bred(generations=3, population=300, ops=ops, memory="heap,register")
    nodes = [node for genome in genomes for rule in scoring.coder.exact_rules(genome).rules for node in rule.nodes]
    assert {node.function for node in nodes if isinstance(node, Call)} == set(functions_in(ops))


def test_a_fault_that_needs_a_rare_coincidence_is_found_in_training():
    """Storing the noisy images too fails about once in 1,000 episodes of 40 images."""
    champion = train(make_task("image-recall", length=41), seed=2)
    assert champion.memories == ["associative"]
    assert champion.with_options(length=300).test(50).passes
