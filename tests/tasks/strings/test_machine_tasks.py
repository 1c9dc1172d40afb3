"""Tasks written as state machines."""

import math

import pytest

from memgp.tasks import InputError, option
from memgp.tasks.strings import STRING_TASKS, MachineTask


class Triples(MachineTask):
    """Strings of whole groups of three, each of which begins with 7."""

    name = "triples"
    symbols = (1, 7, 11)
    classes = 4
    start = (0, 0)
    modulus: int = option(2, "What the sum is divided by", 2, 4)

    def allowed(self, state):
        return (7,) if state[0] == 0 else (1, 11)

    def after(self, state, symbol):
        return (state[0] + 1) % 3, (state[1] + symbol) % self.modulus

    def answer_in(self, state):
        return state[1] if state[0] == 0 else None


MACHINES = [kind() for kind in STRING_TASKS if issubclass(kind, MachineTask)] + [Triples(modulus=3)]


def paths(task, size, place=None):
    """Each path as its inputs and its answer."""
    for move in task.moves(place, size):
        if math.isnan(move.step.answer):
            yield from (((move.step.inputs, *rest), answer) for rest, answer in paths(task, size, move.to))
        else:
            assert not list(task.moves(move.to, size))
            yield (move.step.inputs,), move.step.answer


@pytest.mark.parametrize("task", MACHINES, ids=lambda task: task.name)
@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_the_paths_of_a_size_are_its_episodes(task, size):
    episodes = [(tuple(map(tuple, e.inputs.tolist())), e.answers[-1]) for e in task.every_episode(size)]
    assert sorted(paths(task, size)) == sorted(episodes) != []


@pytest.mark.parametrize("task", MACHINES, ids=lambda task: task.name)
def test_every_drawn_episode_is_a_path(task):
    for episode in task.episodes(10, 1, "training"):
        for size in (None, episode.size):
            place = None
            for inputs in episode.inputs.tolist():
                (move,) = [move for move in task.moves(place, size) if list(move.step.inputs) == inputs]
                place = move.to
            assert move.step.answer == episode.answers[-1]


@pytest.mark.parametrize("task", MACHINES, ids=lambda task: task.name)
def test_without_a_size_the_places_are_few_and_the_first_move_ends_soonest(task):
    places = [None]
    for place in places:
        places += {move.to for move in task.moves(place, None)} - set(places)
    assert len(places) <= 52

    def steps_to_end(place):
        moves = list(task.moves(place, None))
        return 1 + steps_to_end(moves[0].to) if moves else 0

    for place in places:
        assert all(steps_to_end(place) <= 1 + steps_to_end(move.to) for move in task.moves(place, None))


def test_a_length_without_strings_gives_a_shorter_one_or_the_shortest():
    episodes = [next(Triples(length=length).episodes(1)) for length in range(1, 8)]
    assert [len(episode) - 1 for episode in episodes] == [3, 3, 3, 3, 3, 6, 6]
    assert [episode.size for episode in episodes] == [1, 2, 3, 4, 5, 6, 7]


def test_options_change_the_machine():
    assert [Triples(modulus=n).from_words(["7", "1", "11"]).answers[-1] for n in (2, 4)] == [1, 3]


def test_symbols_of_two_digits_are_typed_apart():
    with pytest.raises(InputError, match="place 2: '111' is not a symbol"):
        Triples().from_words(["7", "111"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"after": lambda self, state, symbol: state + 1}, "more than 10,000 states"),
        ({"answer_in": lambda self, state: 2 * state}, "answers 2 in state 1, outside its classes"),
        ({"answer_in": lambda self, state: [0, None][state]}, "state 1 of faulty is a dead end"),
        ({"allowed": lambda self, state: ()}, "has no strings"),
        ({"allowed": lambda self, state: (5,)}, "allows 5 in state 0"),
        ({"after": lambda self, state, symbol: [state]}, "not hashable"),
        ({"after": MachineTask.after}, "must have a method after"),
        ({"symbols": "ab"}, "all whole numbers"),
        ({"classes": None}, "how many answers"),
    ],
)
def test_a_faulty_machine_gets_a_clear_message(change, message):
    sound = {"name": "faulty", "after": lambda self, state, symbol: state | symbol, "answer_in": lambda self, state: 0}
    with pytest.raises(InputError, match=message):
        next(type("Faulty", (MachineTask,), sound | change)().episodes(1))
