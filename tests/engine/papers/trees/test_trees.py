import random
from contextlib import suppress

import numpy as np
import pytest
from deap import base, gp, tools
from helpers import trees
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.engine import Settings
from memgp.engine.formulas.notation import formula
from memgp.engine.formulas.parse import parse_tree
from memgp.engine.objectives.scoring import EpisodeScorer
from memgp.engine.papers.trees.assemble import height
from memgp.engine.papers.trees.breeding import MAX_HEIGHT, Breeder
from memgp.engine.papers.trees.paper import UNSCORED
from memgp.engine.runtime.execution import mistakes
from memgp.engine.runtime.layout import thesis_layout
from memgp.engine.runtime.program import pack
from memgp.engine.search.lexicase import select
from memgp.engine.search.run import Run
from memgp.tasks import Classification, Copy, InputError, Parity, Recall

NAMES = ("start", "recall", "state")


@given(trees(3, constants=(0.1, -1e-300, 92.26174280394346, float("inf"), -0.0)))
def test_text_and_formula_both_round_trip(text):
    tree = parse_tree(text, NAMES)
    assert str(tree) == text
    assert parse_tree(formula(tree, NAMES, exact=True), NAMES, infix=True) == tree


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("add(ARG0)", "column 1.*add takes 2 arguments, not 1"),
        ("add(ARG0, ARG1, ARG1)", "takes 2 arguments, not 3"),
        ("add(ARG0, ARG3)", "column 11.*unknown input 'ARG3'"),
        ("sub(ARG0, ad(ARG0, ARG1))", "column 11.*Did you mean add"),
        ("add(ARG0, ARG1", "never closed"),
        ("add(True, ARG1)", "column 5.*a condition, where a number belongs"),
        ("ARG0 + ARG1", "only calls"),
        ("__import__('os').system('true')", "only calls"),
        ("", "empty"),
        ("add(1, " * 190 + "1" + ")" * 190, "deeper than the limit"),
        ("add(1, " * 5000 + "1" + ")" * 5000, "deeper than the limit"),
        ("-" * 100_000 + "1", "deeper than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_the_parser_points_at_the_place(text, message):
    with pytest.raises(InputError, match=message):
        parse_tree(text, NAMES)


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"()(),,-+*/<. é\0'", "add", "not_", "lt", "ARG0", "1e999", "True", "if", "else"])))
def test_any_text_gives_a_tree_or_a_message(tokens):
    with suppress(InputError):
        tree = parse_tree("".join(tokens), NAMES, infix=True)
        assert parse_tree(str(tree), NAMES) == tree


def test_variation_is_draw_for_draw_that_of_a_real_primitive_set():
    pset = gp.PrimitiveSet("main", 3)
    for name in ("add", "sub", "protected_div"):
        pset.addPrimitive(max, 2, name=name)
    breeder = Breeder(thesis_layout(Copy()), "div")
    for seed in range(50):
        random.seed(seed)
        first, second = gp.cxOnePoint(*(gp.PrimitiveTree(gp.genHalfAndHalf(pset, 1, 2)) for _ in range(2)))
        (first,) = gp.mutUniform(first, lambda pset, type_: gp.genFull(pset, 0, 2, type_), pset)
        random.seed(seed)
        ours = breeder.crossover(breeder.new_tree(), breeder.new_tree())
        assert breeder.write([breeder.mutate(ours[0]), ours[1]]) == [str(first), str(second)]


@pytest.mark.parametrize("mutation", ["subtree", "point"])
def test_variation_keeps_types_and_the_height_limit_and_never_changes_a_parent(mutation):
    random.seed(0)
    breeder = Breeder(thesis_layout(Copy()), "full", mutation)
    tree = breeder.new_tree()
    for _ in range(400):
        before = str(tree)
        child = max([tree, breeder.mutate(tree), *breeder.crossover(tree, tree)], key=lambda t: (t.height, -len(t)))
        assert str(tree) == before
        assert height(child.symbols) == child.height <= MAX_HEIGHT
        tree = child
    assert breeder.write(breeder.read([str(tree)])) == [str(tree)]


@pytest.mark.parametrize("task", [Copy(), Classification(), Parity()], ids=str)
def test_a_population_compiles_to_what_its_teams_do_one_by_one(task):
    random.seed(1)
    breeder = Breeder(thesis_layout(task), "full")
    teams = [[breeder.mutate(breeder.new_tree()) for _ in thesis_layout(task).roles] for _ in range(200)]
    batch = EpisodeScorer(task, list(task.episodes(5))).batch
    one_by_one = pack([breeder.team(team).compile(task) for team in teams])
    np.testing.assert_array_equal(mistakes(breeder.programs(teams), batch), mistakes(one_by_one, batch))


def test_lexicase_picks_specialists_and_never_the_dominated():
    wrong = np.array([[0, 1, 1, 1], [1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 0, 0]], bool)
    counts = np.bincount(select(wrong, np.array([5, 9, 1, 3]), 3000, np.random.default_rng(0)), minlength=4)
    assert counts[2] == 0
    assert counts[0] == pytest.approx(1000, abs=100)  # one of three distinct cases
    assert counts[3] > 2 * counts[1] > 0


def test_as_published_keeps_deaps_hall_of_fame_and_leaves_a_surplus_unscored():
    class Fitness(base.Fitness):
        weights = (1.0,)

    class Scored(str):
        pass

    random.seed(2)
    task = Recall(modified=True)
    search = Run(task, Settings(search="as-published")).learner
    halls, evaluations = [tools.HallOfFame(1) for _ in thesis_layout(task).roles], []
    for _ in range(8):
        progress = search.advance()
        evaluations.append(progress.evaluations)
        for hall, population, scores in zip(halls, search._populations, search._fitness, strict=True):
            members = [Scored(tree) for tree in population]
            for member, score in zip(members, scores, strict=True):
                member.fitness = Fitness((score,))
            hall.update(members)
        assert list(progress.champion.to_data().values()) == [hall[0] for hall in halls]
    assert evaluations[0] == 100 > max(evaluations[1:])
    assert (search._fitness == UNSCORED).any()
