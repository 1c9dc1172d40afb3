import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from memgp.tasks.strings.automaton import Automaton


@given(st.data(), st.integers(1, 20))
def test_the_ways_are_those_of_a_plain_search(data, count):
    targets = st.lists(st.integers(0, count - 1), min_size=1, max_size=3)
    edges = [list(enumerate(data.draw(targets))) for _ in range(count)]
    answers = [data.draw(st.sampled_from([None, None, 0])) for _ in range(count)]
    automaton, goals = Automaton(edges, answers), {state for state in range(count) if answers[state] is not None}
    for left in range(1, 12):
        ways = [[edge for edge in row if edge[1] in goals] for row in edges]
        assert [automaton.ways(state, left) for state in range(count)] == ways
        goals = {state for state in range(count) if ways[state]}


def test_a_long_string_of_a_large_machine_takes_little_memory():
    count = 2000
    clock = Automaton([[(0, hour), (1, (hour + 1) % count)] for hour in range(count)], [0] + [None] * (count - 1))
    tracemalloc.start()
    string = clock.walk(count, np.random.default_rng(0))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(string), sum(string) % count) == (count, 0)
    assert peak < 5_000_000
