"""A test's tally: flawless episodes, right answers, and what the best constant answer would score."""

from collections.abc import Iterable

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ..runtime.batch import Batch, judged_steps
from ..runtime.execution import ConstantScore, Score, judged_counts, mistakes
from ..runtime.program import Program

# So that memory stays flat, the constant answer is scored on the first episodes that have this many answers.
_MOST_KEPT_ANSWERS = 5_000_000


def score_on(program: Program, batches: Iterable[Batch]) -> Score:
    """Under a teacher, the answers are the actions."""
    episodes = flawless = asked = right = 0
    kept_answers, kept_counts, tolerance = list[Floats](), list[Ints](), 0.0
    for batch in batches:
        steps, counts = judged_steps(batch), judged_counts(batch)
        wrong = mistakes(program.packed, batch)[0, steps]
        if asked < _MOST_KEPT_ANSWERS:
            kept_answers.append((batch.actions if batch.judges_actions else batch.answers)[steps].astype(float))
            kept_counts.append(counts)
            tolerance = 0.0 if batch.judges_actions else batch.tolerance
        episodes += len(counts)
        flawless += _flawless(wrong, counts)
        asked += len(wrong)
        right += int((~wrong).sum())
    score = Score(100 * flawless / episodes, episodes)
    if asked:
        score.accuracy = 100 * right / asked
        score.baseline = best_constant(np.concatenate(kept_answers), np.concatenate(kept_counts), tolerance)
    return score


def best_constant(answers: Floats, counts: Ints, tolerance: float) -> ConstantScore:
    """The one answer that is right most often. `counts` says how many of the answers each episode has."""
    ordered = np.sort(answers)
    # An answer is right for a stretch of the ordered ones that is at most twice the tolerance wide.
    ends = np.searchsorted(ordered, ordered + 2 * tolerance, side="right")
    first = int(np.argmax(ends - np.arange(len(ordered))))
    low, high = float(ordered[first]), float(ordered[ends[first] - 1])
    wrong = (answers < low) | (answers > high)
    success = 100 * _flawless(wrong, counts) / len(counts)
    return ConstantScore(low + (high - low) / 2, success, 100 * int((~wrong).sum()) / len(wrong))


def _flawless(wrong: np.ndarray, counts: Ints) -> int:
    episode_of_answer = np.repeat(np.arange(len(counts)), counts)
    return len(counts) - len(np.unique(episode_of_answer[wrong]))
