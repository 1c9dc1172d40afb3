"""Give the answers of stored examples, some of which may be wrong."""

from typing import Any

from memgp.tasks import Episode, InputError
from memgp.tasks.examples.task import Examples

from ...runtime.batch import Batch, batch_of, judged_steps
from ...runtime.execution import Score, mistakes
from ...runtime.program import Program
from ..objective import Objective, Summary
from ..problem import Problem, answer_problem
from .held_out import HeldOut, HeldOutScore
from .report import summary_on

_CURVE_STEPS = 20_000


class Imitation(Objective):
    """Success is the share of right answers. During a run it is that of training: nothing held out is looked at."""

    task: Examples
    continuous = True
    # The rule by which a search picks its champion, if it has one.
    picked_by = ""

    def effort(self) -> dict[str, Any]:
        return {"picked_by": self.picked_by, "settled": self.nothing_better} if self.picked_by else {}

    def training_episodes(self, count: int, seed: int) -> list[Episode]:
        return list(self.task.episodes(count, seed, "training"))

    def curve_batch(self, training: list[Episode], seed: int) -> Batch:
        return batch_of(self.task, list(self.task.training.first(_CURVE_STEPS)))

    def problem(self, training: list[Episode], lessons: list[Episode], tuned: bool) -> Problem:
        return answer_problem(self.task, training + lessons)

    def success(self, program: Program, batch: Batch) -> float:
        wrong = mistakes(program.packed, batch)[0, judged_steps(batch)]
        return 100 * float((~wrong).sum()) / max(len(wrong), 1)

    def test(self, program: Program, count: int | None = None, seed: int = 0) -> Score:
        """All of the held-out part, whatever the seed."""
        if count is not None:
            raise InputError("a test on examples takes all that are held out. Leave episodes out.")
        return HeldOutScore.of(self._held_out(program))

    def summary(self, program: Program, ahead: int | None = None) -> Summary:
        return summary_on(program, self.task)

    def _held_out(self, program: Program) -> HeldOut:
        if not len(self.task.split.held_out.asked):
            raise InputError(
                f"there is no answer to test on. Fill in the column {self.task.columns.answer.title}, "
                "or use `memgp predict`."
            )
        return HeldOut(program, self.task)
