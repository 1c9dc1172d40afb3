"""A claim says how strong it is, a score has its baseline, and sizes and causes are called what they are."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgp.champions import Champion, load, verify
from memgp.champions.diagnosis import failure_groups
from memgp.engine.objectives.accuracy import best_constant
from memgp.engine.teams.team import ChoosingTeam
from memgp.tasks import Step, Task, make_task, option
from memgp.tasks.options import Span

THREE_BITS = """
from memgp.tasks.strings import StringTask

class LastOfThree(StringTask):
    name = "last-of-three"

    def draw(self, length, rng):
        return rng.integers(0, 2, 3).tolist()

    def answers_to(self, string):
        return [string[-1]]
"""

RARELY_ONE = """
from memgp.tasks import MachineTask

class LastUnlessZeros(MachineTask):
    name = "last-unless-zeros"

    def after(self, zeros, symbol):
        return 0 if symbol else min(zeros + 1, 30)

    def answer_in(self, zeros):
        return int(zeros in (0, 30))
"""


class Pairs(Task):
    """Twice `pairs` steps, and then a question whose answer is 1 from 9 pairs on."""

    name = "pairs"
    inputs = ("ask",)
    classes = 2
    size_option = "pairs"
    pairs: Span = option(Span(1, 12), "Pairs of steps", 1, 50)

    def steps(self, rng):
        pairs = self.pairs.draw(rng)
        return [*[Step([0])] * (2 * pairs), Step([1], answer=int(pairs >= 9))]


class PairsWithoutOption(Pairs):
    size_option = None


def team(task, memories=(), **trees):
    trees = {role.replace("_", "."): text for role, text in trees.items()}
    return Champion(task, ChoosingTeam.from_data({"memories": list(memories), "trees": trees}, task))


def test_a_failure_is_given_at_its_size_and_steps_are_called_steps():
    assert verify(team(Pairs(), output="0")).message.startswith("Fails at pairs 9, step 19:")
    assert "of an episode of" in verify(team(PairsWithoutOption(), output="0")).message


def test_what_was_checked_is_given_in_sizes_too():
    counter = {"memories": [{"kind": "register"}], "output": "17 < register", "register": "register + 1"}
    assert verify(team(Pairs(), **counter)).checked == "random episodes up to pairs 50"
    assert verify(team(PairsWithoutOption(), **counter)).checked == "200 random episodes of 3 to 25 steps"


def test_a_run_without_a_proof_says_so_first_and_one_length_gets_no_word_about_others(memgp, tmp_path):
    (tmp_path / "three.py").write_text(THREE_BITS)
    out = memgp("train", tmp_path / "three.py", "--population", 60).out
    first = out.splitlines()[0]
    assert first.startswith("Solved without a proof after") and first.endswith("random episodes of 4 steps.")
    assert "length" not in out and "Always answering" in out


def test_a_flawless_test_beside_a_failing_verdict_is_explained(memgp, tmp_path):
    (tmp_path / "rare.py").write_text(RARELY_ONE)
    out = memgp("train", tmp_path / "rare.py", "--generations", 5, "--population", 60).out
    assert out.startswith("Ended") and "Success 100%" in out and "that the test did not draw" in out


def test_a_score_has_the_share_of_right_answers_and_the_best_constant(memgp):
    champion = load("duplicate-short-queue")
    score, episodes = champion.test(40), list(champion.task.episodes(40))
    answers = np.concatenate([episode.answers[~np.isnan(episode.answers)] for episode in episodes])
    wrong = sum(len(champion.trace(episode).mistakes) for episode in episodes)
    assert score.accuracy == pytest.approx(100 - 100 * wrong / len(answers))
    assert score.baseline.accuracy == pytest.approx(100 * max(answers.mean(), 1 - answers.mean()))
    data = memgp("test", champion.name, "--episodes", 40, "--json").json
    assert (data["accuracy"], data["baseline"]) == (score.accuracy, score.baseline._asdict())


def test_the_baseline_is_what_the_constant_agent_scores():
    score = team(Pairs(), output="0").test()
    assert score.baseline == (0, score.success, score.accuracy) and 60 < score.success < 75


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 9), min_size=1, max_size=12), st.sampled_from([0, 0.5, 1]))
def test_no_constant_is_right_more_often_than_the_best(values, tolerance):
    answers = np.array(values, float)
    best = best_constant(answers, np.ones(len(values), int), tolerance)

    def accuracy(constant):
        return 100 * (abs(answers - constant) <= tolerance).mean()

    assert best.accuracy == pytest.approx(accuracy(best.answer))
    assert best.accuracy == pytest.approx(max(map(accuracy, np.arange(0, 10, 0.5))))


def test_a_delay_line_is_not_blamed_for_dropping_items():
    queue = {"queue_item": "symbol", "queue_push": "1", "queue_pop": "0"}
    delayed = team(make_task("parity-check"), [{"kind": "queue", "capacity": 2}], output="queue.top", **queue)
    assert [group.cause for group in failure_groups(delayed, 30, 0)] == ["wrong answer"]
    assert [group.cause for group in failure_groups(load("duplicate-short-queue"), 30, 0)] == ["full memory"]


def test_an_empty_memory_is_not_blamed_where_no_item_would_help():
    stack = {"stack_item": "symbol", "stack_push": "not ask and symbol == 7", "stack_pop": "0"}
    idle = team(make_task("parity-check"), [{"kind": "stack"}], output="0 if ask else stack.top", **stack)
    assert [group.cause for group in failure_groups(idle, 30, 0)] == ["wrong answer"]
