"""What a learner is handed: how agents are scored, what a case is, and what counts as solved."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from memgp.tasks import Episode, InputError, Task
from memgp.tasks.episode import Floats

from ..runtime.batch import Batch, batch_of
from ..runtime.execution import MAX_TEST_STEPS, TEST_EPISODES, Score, affordable, chunks, passed, typical_steps
from ..runtime.program import Program
from .accuracy import score_on
from .exam import EpisodeExam, Exam
from .problem import Problem
from .scoring import EpisodeScorer, Scorer
from .smooth import FitnessExam, SmoothExam

MAX_TRAINING_STEPS = 5_000_000
_CURVE_EPISODES, _CURVE_STEPS = 100, 50_000


class Summary(NamedTuple):
    """What an objective adds to a report: JSON keys, and for people a table between an opening and closing lines."""

    data: dict[str, Any]
    opening: str
    table: list[list[str]]
    closing: list[str]


class BlowUpCheck(NamedTuple):
    """`episode` is cut short at the first blow-up, which is at `step`. If there is none, `passed` says so in words."""

    episode: Episode | None = None
    step: int = 0
    passed: str = ""


class Objective:
    """Unless a kind says otherwise, a case is a judged step, and success is the share of flawless episodes."""

    # Whether inputs may be any numbers. Then only exact simplification is sound, and no table of rules fits an agent.
    continuous: ClassVar[bool] = False

    def __init__(self, task: Task) -> None:
        self.task = task
        # What a run has taken in a real environment, and whether it knows that no agent can do better than its own.
        self.environment_steps, self.nothing_better = 0, False

    @property
    def season(self) -> int:
        """After how many steps the right answers tend to come round again, or 0."""
        return 0

    def training_episodes(self, count: int, seed: int) -> list[Episode]:
        if count * typical_steps(self.task) > MAX_TRAINING_STEPS:
            raise InputError(
                f"{count:,} episodes of {self.task} pass the limit of {MAX_TRAINING_STEPS:,} training steps. "
                "Use fewer or shorter episodes."
            )
        return list(self.task.episodes(count, seed, "training"))

    def covering_episodes(self) -> Sequence[Episode]:
        """The task's covering episodes that a search may see. A solution must pass them all."""
        return self.task.covering_episodes(self.task.training_limit)

    def curve_batch(self, training: list[Episode], seed: int) -> Batch:
        """The episodes on which `success` is measured during a run."""
        count = affordable(self.task, _CURVE_EPISODES, _CURVE_STEPS)
        return batch_of(self.task, list(self.task.episodes(count, seed, "curve")))

    def close(self) -> None:
        """Let go of what a run held open. It opens again if the run goes on."""

    def effort(self) -> dict[str, Any]:
        """What a run has spent and found besides evaluations, for the champion's record."""
        return {}

    def as_met_by(self, program: Program, episode: Episode) -> Episode:
        """The episode as this program meets it, which only an environment makes differ."""
        return episode

    def scorer(self, episodes: Sequence[Episode], *, stateless: bool = False) -> Scorer:
        """The thesis's fitness. `stateless` promises that the agents carry no state, which may be quicker to score."""
        return EpisodeScorer(self.task, episodes)

    def exam(self, training: list[Episode], *, stateless: bool = False) -> Exam:
        """The cases for lexicase selection."""
        return EpisodeExam(self.task, training)

    def smooth_exam(self, training: list[Episode], *, stateless: bool = False) -> SmoothExam:
        """The cases for a search that needs credit for a near miss."""
        return FitnessExam(self.task, training)

    def needs_no_state(self, training: list[Episode]) -> bool:
        """Whether these episodes show that what an agent reads on a step is enough to decide it."""
        return False

    def problem(self, training: list[Episode], lessons: list[Episode], tuned: bool) -> Problem:
        """The loss, for a search that scores within its own compiled loop."""
        raise NotImplementedError

    def solves(self, fitness: float) -> bool:
        """Whether that fitness leaves nothing to learn from the training cases."""
        return bool(fitness == 100)

    def success(self, program: Program, batch: Batch) -> float:
        """The percentage that a learning curve shows."""
        return 100 * float(passed(program, batch).mean())

    def test(self, program: Program, count: int | None = None, seed: int = 0) -> Score:
        """Success on fresh episodes: 1,000 of them, or fewer if they are very long."""
        batches = (batch_of(self.task, chunk) for chunk in chunks(self.task.episodes(self._test_count(count), seed)))
        return score_on(program, batches)

    def impact_score(self, scorer: EpisodeScorer, program: Program) -> float:
        """The score, up to 100, by whose loss the impact of a line is measured."""
        return float(scorer.fitness(program.packed)[0])

    def check_blow_up(self, program: Program) -> BlowUpCheck | None:
        """The check that stands in for the verifier where every agent makes mistakes. None where any mistake fails."""
        return None

    def summary(self, program: Program, ahead: int | None = None) -> Summary | None:
        """What there is to report besides success. `ahead` is how many values to forecast past the end."""
        return None

    def errors(self, predicted: Floats) -> dict[str, float]:
        """The NMSE of these forecasts in each period. Only a series has periods."""
        return {}

    def _test_count(self, count: int | None) -> int:
        if count is None:
            return affordable(self.task, TEST_EPISODES.default)
        if TEST_EPISODES.read("episodes", count) * typical_steps(self.task) > MAX_TEST_STEPS:
            raise InputError(f"that test would pass the limit of {MAX_TEST_STEPS:,} steps. Use fewer episodes.")
        return count
