"""The counterexamples that a search keeps."""

import json

import numpy as np

from memgp.engine.objectives.lessons import StoredEpisode, with_lesson
from memgp.tasks import Copy


def test_a_lesson_comes_back_whole_from_a_checkpoint():
    task = Copy()
    lesson = task.episode(np.random.default_rng(0))
    text = json.dumps(StoredEpisode.of(lesson), allow_nan=False)
    restored = StoredEpisode(*json.loads(text)).episode(task)
    for part in ("inputs", "items", "actions", "answers"):
        np.testing.assert_array_equal(getattr(restored, part), getattr(lesson, part))


def test_the_oldest_lesson_goes_first():
    assert with_lesson(list(range(40)), 40) == list(range(1, 41))
