import random
from collections import Counter
from itertools import islice, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memgp.champions import Champion, Training, train
from memgp.champions.champion import champion_text
from memgp.engine import Settings
from memgp.engine.choosing import population
from memgp.engine.choosing.course import AnswerCourse
from memgp.engine.choosing.drawing import bags_for, start_stream
from memgp.engine.choosing.genome import numbers_of
from memgp.engine.choosing.population import Nursery, nobody
from memgp.engine.choosing.scoring import AnswerTrial
from memgp.engine.choosing.selection import ranking_of, select
from memgp.engine.choosing.steering import Steering
from memgp.engine.memories import CHOOSABLE_KINDS
from memgp.engine.search.ops import functions_in
from memgp.tasks import make_task
from memgp.tasks.strings.base import StringTask

STACKS = make_task("stack-manipulation")
COURSE = AnswerCourse(STACKS, [], 0, Steering(STACKS, Settings()))


def bred(seed, kinds=tuple(CHOOSABLE_KINDS), most_nodes=60, size=12):
    """A population after some generations."""
    random.seed(seed)
    nursery, bags, teams = Nursery(COURSE.alphabet, size), bags_for(COURSE.alphabet, kinds), nobody(COURSE.alphabet)
    for _ in range(12):
        teams = nursery.generation(teams, teams.genomes[:0], bags, COURSE.draw(), most_nodes)
    return teams


@given(st.integers(0, 10**6))
def test_a_genome_loses_what_its_team_gets_wrong_in_a_trace(seed):
    episodes = list(STACKS.episodes(40, seed, "training"))[:: 1 + seed % 20]
    genomes = bred(seed, size=4).genomes
    for genome, losses in zip(genomes, AnswerTrial(COURSE.alphabet, episodes).losses(genomes), strict=True):
        champion = Champion(STACKS, COURSE.alphabet.team(genome))
        assert losses.sum() == sum(len(champion.trace(episode).mistakes) for episode in episodes)


@given(st.integers(0, 10**6), st.sets(st.sampled_from(list(CHOOSABLE_KINDS)), min_size=1))
def test_children_are_sound_teams_of_the_allowed_kinds(seed, kinds):
    teams = bred(seed, sorted(kinds))
    for genome, size in zip(teams.genomes, teams.sizes, strict=True):
        team = COURSE.alphabet.team(COURSE.alphabet.checked_row(numbers_of(genome)))
        assert set(team.memory_kinds(STACKS)) <= kinds
        assert team == team.without_unused_memories()
        assert size <= 60


def test_selection_gives_the_chances_of_plain_lexicase():
    losses = np.array([[0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 1, 1], [1, 0, 0]], np.float32)
    losses[1, 0] = 0.5
    expected = Counter()
    for order in permutations(range(3)):
        best = min(losses[:, order].tolist())
        expected[tuple(next(row for row in losses.tolist() if [row[case] for case in order] == best))] += 1 / 6
    ranking, stream, chosen = ranking_of(losses, np.ones(5, np.int64)), np.zeros(1, np.uint64), Counter()
    with np.errstate(over="ignore"):
        start_stream(stream, 1, 0)
        for _ in range(1500):
            chosen[tuple(losses[select(ranking, stream, np.zeros(5, int), np.zeros(3, int))].tolist())] += 1 / 1500
    assert chosen == pytest.approx(expected, abs=0.04)


def test_a_seed_gives_the_same_champion_on_any_number_of_cores(monkeypatch):
    texts = set()
    for cores in (1, 2, 5):
        monkeypatch.setattr(population, "core_count", lambda cores=cores: cores)
        texts.add(champion_text(train(make_task("cycle-navigation", length=50), seed=3)))
    assert len(texts) == 1


def test_a_run_that_is_resumed_while_it_polishes_equals_an_unbroken_one():
    task, settings = make_task("duplicate-string", length=50), Settings(seed=1)
    expected, reports = list(Training(task, settings)), []
    assert sum(report.solved for report in expected) > 11
    broken = Training(task, settings, checkpoint="run.json")
    while more := list(islice(broken, 11)):
        reports += more
        broken.save_checkpoint()
        broken = Training.resume("run.json")
    assert reports == expected


def test_polishing_leaves_a_few_nodes_and_stays_within_the_budget():
    task = make_task("reverse-string", length=50)
    champion = train(task, seed=1)
    assert (champion.memories, champion.nodes) == (["stack"], 5)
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
    alphabet = AnswerCourse(STACKS, [], 0, Steering(STACKS, Settings(ops=ops))).alphabet
    nursery, bags, teams = Nursery(alphabet, 300), bags_for(alphabet, ["heap", "register"]), nobody(alphabet)
    episodes = list(STACKS.episodes(4, 0, "training"))
    for _ in range(3):
        teams = nursery.generation(teams, teams.genomes[:0], bags, AnswerTrial(alphabet, episodes), 60)
    trees = [tree for genome in teams.genomes for tree in alphabet.team(genome).trees.values()]
    assert {node.name for tree in trees for _, node in tree.walk() if node.args} == set(functions_in(ops))


def test_a_fault_that_needs_a_rare_coincidence_is_found_in_training():
    """Storing the noisy images too fails about once in 1,000 episodes of 40 images."""
    champion = train(make_task("image-recall", length=41), seed=2)
    assert champion.memories == ["associative"]
    assert champion.agent.trees["associative.write"].value is None
