import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memgp.tasks import Action, Classification, Copy, InputError, Parity, Recall, Step, Sunspots, make_task

PUSH, POP_HEAD, NO_OP, POP_TAIL = Action
LIST_TASKS = [
    Recall(),
    Recall(left=-1, reverse=True),
    Recall(modified=True, corridor="1-3"),
    Classification(depth=9, gap="0-2"),
    Classification(noise=0.5),
    Copy(),
    Copy(modified=True, reverse=True),
    Copy(full_vector=True, bits=3),
]


def first(task, seed=0):
    return next(task.episodes(1, seed))


def test_recall_counts_down_each_corridor():
    episode = first(Recall(depth=1, corridor=2, left=-1))
    assert episode.inputs[1:].tolist() == [[0, 1], [0, 0.5], [0, 0]]
    assert episode.actions.tolist() == [PUSH, NO_OP, NO_OP, POP_HEAD]
    assert episode.answers[-1] == episode.inputs[0, 1]


def test_modified_recall_has_no_zeros():
    episode = first(Recall(depth=30, corridor=2, modified=True))
    assert set(episode.inputs[:30, 1]) == {1, -1}
    assert episode.inputs[30:33].tolist() == [[-1, 2], [-1, 1.5], [-1, 1]]


def test_classification_pushes_like_signs_and_pops_unlike():
    episode = Classification().from_words(["+", "0", "+", "-", "-", "-"])
    assert episode.actions.tolist() == [PUSH, NO_OP, PUSH, POP_HEAD, POP_HEAD, PUSH]
    np.testing.assert_array_equal(episode.answers, [1, np.nan, 1, 1, 1, -1])


def test_noise_replaces_the_zeros_and_keeps_the_signals():
    clean, noisy = first(Classification()).inputs, first(Classification(noise=0.25)).inputs
    assert (noisy[clean != 0] == clean[clean != 0]).all()
    assert 0 < np.abs(noisy[clean == 0]).min() < np.abs(noisy[clean == 0]).max() <= 0.25


def test_full_vector_bits_are_zero_outside_the_write_phase():
    episode = Copy(full_vector=True, modified=True, bits=3).from_words(["110"])
    assert episode.inputs.tolist() == [[1, -1, 0, 0, 0], [0, 0, 1, 1, 0], [-1, 1, 0, 0, 0], [0, 0, 0, 0, 0]]
    assert episode.items[1] == episode.answers[3] == 6


def test_parity_has_the_papers_two_sets():
    training, test = list(Parity().episodes(50, purpose="training")), list(Parity().episodes(1000))
    assert (len(training), len(test)) == (60, 192)
    assert all(episode.answers[-1] == (episode.inputs.sum() % 2 == 0) for episode in training + test)


def test_sunspots_keep_the_test_years_from_training():
    assert len(next(Sunspots().episodes(1, purpose="training"))) == 1920 - 1700 + 1
    assert len(first(Sunspots())) == 1979 - 1700 + 1


@pytest.mark.parametrize("task", LIST_TASKS, ids=str)
@given(seed=st.integers(0, 10**6))
def test_the_answers_are_those_of_a_real_list_under_the_teacher(task, seed):
    episode = first(task, seed)
    taught = task.teach(map(Step, episode.inputs.tolist(), episode.actions.tolist(), episode.items.tolist()))
    np.testing.assert_array_equal(episode.answers, taught.answers)


@pytest.mark.parametrize("task", [task for task in LIST_TASKS if not task.noise_bound], ids=str)
@pytest.mark.parametrize("exact", [True, False])
def test_every_episode_is_a_path_of_the_automaton(task, exact):
    for episode in task.episodes(5):
        places = {None}
        for inputs, action in zip(episode.inputs.tolist(), episode.actions, strict=True):
            moves = [move for place in places for move in task.moves(place, episode.size if exact else None)]
            places = {move.to for move in moves if list(move.step.inputs) == inputs and move.step.action == action}
            assert places
        assert not exact or any(not list(task.moves(place, episode.size)) for place in places)


def test_training_and_test_episodes_come_from_different_streams():
    training, test = (next(Recall(depth=21).episodes(1, 5, purpose)) for purpose in ("training", "test"))
    assert training.inputs.tolist() != test.inputs.tolist()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("recal", {}, "Did you mean recall"),
        ("recall", {"length": 3}, "unknown option of recall 'length'"),
        ("recall", {"depth": 0}, "depth must be from 1"),
        ("recall", {"depth": 2.5}, "whole number"),
        ("recall", {"depth": True}, "whole number"),
        ("recall", {"depth": 90_000}, "the limit is 1,000,000"),
        ("recall", {"corridor": "20-10"}, "Write 10-20"),
        ("copy", {"length": "ten"}, "range such as 10-20"),
        ("copy", {"modified": "maybe"}, "true or false"),
        ("classification", {"noise": "nan"}, "must be a number"),
        ("sunspots", {"depth": 3}, "has no options"),
    ],
)
def test_bad_options_are_named(name, options, message):
    with pytest.raises(InputError, match=message):
        make_task(name, **options)
