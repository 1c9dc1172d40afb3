"""A machine's covering strings, and how its random strings are drawn."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.tasks import InputError, Recall
from memgp.tasks.strings import STRING_TASKS, MachineTask
from memgp.tasks.strings.automaton import START, Automaton
from memgp.tasks.strings.covering import MAX_COVERING_SYMBOLS, covering_strings


class NoFourOnes(MachineTask):
    name = "no-four-ones"

    def after(self, state, symbol):
        return 4 if state == 4 else (state + 1) * symbol

    def answer_in(self, state):
        return int(state < 4)


def answer_to(table, answers, string):
    state = START
    for symbol in string:
        state = table[state][symbol]
    return answers[state]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.data())
def test_a_changed_transition_that_changes_any_answer_changes_that_of_a_covering_string(data):
    count = data.draw(st.integers(2, 4))
    states = st.integers(0, count - 1)
    table = [[min(state + 1, count - 1), data.draw(states)] for state in range(count)]
    answers = [data.draw(st.integers(0, 1)) for _ in table]
    strings = covering_strings(Automaton([list(enumerate(row)) for row in table], answers))
    every = [string for length in range(1, 2 * count + 1) for string in product((0, 1), repeat=length)]
    changed = [list(row) for row in table]
    changed[data.draw(states)][data.draw(st.integers(0, 1))] = data.draw(states)

    def differs(string):
        return answer_to(table, answers, string) != answer_to(changed, answers, string)

    assert any(map(differs, strings)) == any(map(differs, every))


@pytest.mark.parametrize("kind", [kind for kind in STRING_TASKS if issubclass(kind, MachineTask)])
def test_a_built_in_machine_is_covered_and_draws_plain_walks(kind):
    task = kind()
    edges, taken = task._automaton.edges, set()
    for episode in task.covering_episodes():
        state = START
        for symbol in episode.inputs[:-1, 0].astype(int).tolist():
            taken.add((state, symbol))
            state = edges[state][symbol]
    assert taken == {(state, symbol) for state, row in enumerate(edges) for symbol in row}
    assert task.draw(41, np.random.default_rng(3)) == task._automaton.walk(41, np.random.default_rng(3))


def test_covering_episodes_keep_to_the_largest_size():
    assert max(episode.size for episode in NoFourOnes().covering_episodes(3)) == 3


def test_a_large_machine_is_covered_within_the_limit():
    ring = Automaton([[(0, state), (1, (state + 1) % 2000)] for state in range(2000)], [0] * 1999 + [1])
    strings = covering_strings(ring)
    assert sum(map(len, strings)) < MAX_COVERING_SYMBOLS + 2500
    assert (1,) * 1999 in strings


def test_a_task_that_does_not_draw_from_a_machine_has_no_covering_episodes():
    class OnlyZeros(NoFourOnes):
        def draw(self, length, rng):
            return [0] * length

    assert not OnlyZeros().covering_episodes() and not Recall().covering_episodes()


def test_a_rare_answer_is_drawn_as_often_as_the_other():
    counts = Counter(episode.answers[-1] for episode in NoFourOnes().episodes(200))
    assert min(counts[0], counts[1]) > 70
    assert {episode.answers[-1] for episode in NoFourOnes(length=3).episodes(20)} == {1}


@pytest.mark.parametrize(
    "change",
    [
        {"after": lambda self, state, symbol: symbol * self.length.low},
        {"answer_in": lambda self, state: int(self.train_length == (1, 40))},
        {"answer_in": lambda self, state: state % max(self.length)},
        {"allowed": lambda self, state: [0] if str(self.length) == "1" else [1]},
    ],
)
def test_a_machine_that_reads_a_length_is_refused(change):
    with pytest.raises(InputError, match=r"reads (train_)?length, but one machine must serve every length"):
        next(type("Peeking", (NoFourOnes,), change)().episodes(1))
