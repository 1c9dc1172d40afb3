"""What the search asks of a task. It knows nothing else of one. A loss is a number, and a lower one is better."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from memgp.tasks.episode import Floats, Ints

from ...search.learner import Assignment
from ...search.reviewer import Grade
from ..crew import Brood, Crew
from ..front import Candidate, Front
from ..genomes.coding import Coder
from ..genomes.genome import Genome, Genomes
from ..genomes.primitives import Primitives
from ..restarts import Restart
from ..selection.selection import Selection


class Scores(NamedTuple):
    """A generation's mean losses, and the lexicase selection on its cases, given the programs' sizes and a seed."""

    losses: Floats
    lexicase: Callable[[Ints, int], Selection]


class Scoring(ABC):
    """Whatever it draws comes from the global `random`, or else from the run's seed alone."""

    # The levels of its curriculum.
    levels = 1
    # How many of a generation's best programs are validated.
    finalists = 1
    # How many ordinary generations one of its own counts for, in the waits for a restart and for a larger size limit.
    haste = 1
    # Whether evaluations are cheap enough to be spent on a smaller solution.
    is_cheap = True
    # Whether the best programs of smaller sizes are validated too.
    keeps_whole_front = True
    has_proofs = False
    # Whether a smaller program may be preferred though its loss is larger. Then there is no solution, only a pick.
    trades_loss_for_size = False

    def __init__(self, assignment: Assignment, primitives: Primitives) -> None:
        self.assignment, self.tuning, self.reviewer = assignment, assignment.settings.tuning, assignment.reviewer
        self.primitives, self.coder, self.crew = primitives, Coder(primitives), Crew(primitives)

    @abstractmethod
    def score(self, brood: Brood, restart: Restart) -> Scores:
        """On a new sample of the cases."""

    @abstractmethod
    def validate(self, genomes: Genomes) -> Floats:
        """The losses on the validation set, which never changes."""

    @abstractmethod
    def fitness(self, loss: float) -> float:
        """As people are told it. Higher is better."""

    def is_progress(self, loss: float, record: float | None) -> bool:
        """A patchwork can creep on for ever, by a case at a time."""
        return record is None or loss < record * (1 - self.tuning.progress)

    def guesses(self, restart: Restart) -> Sequence[Genome]:
        """Programs that join this generation without being bred."""
        return ()

    def refine(self, genomes: Genomes) -> None:  # noqa: B027
        """Improve programs in place before they are validated, as by fitting their constants."""

    def pick(self, front: Front, champion: Candidate | None, latest: Candidate) -> Candidate:
        """The champion while there is no solution. The present one and the newcomer may be off the front."""
        return front.rows[-1]

    @property
    def is_unsettled(self) -> bool:
        """Whether the run should go on for a better pick, even if it is solved."""
        return False

    def worth_minimising(self, front: Front, champion: Candidate, restart: Restart) -> Candidate | None:
        """A program that is no solution, and that should be minimised now."""
        return None

    def note_minimised(self, candidate: Candidate) -> None:  # noqa: B027
        """Minimising has ended in this program."""

    def is_flawless(self, loss: float) -> bool:
        """Whether a program with this loss on a sample is worth validating at once."""
        return False

    @abstractmethod
    def seems_solved(self, candidate: Candidate) -> bool:
        """Whether it passes all the quick checks. Later samples learn from a failure."""

    @abstractmethod
    def examine(self, candidate: Candidate, champion: Candidate) -> Grade:
        """The thorough check. Later samples learn from a failure, and the champion may lose its grade by it."""

    @property
    def grade(self) -> Grade:
        """The champion's."""
        return self.reviewer.grade

    def crown(self, champion: Candidate, grade: Grade) -> None:
        self.reviewer.grade = grade

    def resume_with(self, champion: Candidate) -> None:  # noqa: B027
        """The champion of the checkpoint that this scoring goes on from."""

    def check(self, brood: Brood) -> Floats:
        """The losses on a new sample of all the cases, while a solution is minimised."""
        return self.score(brood, Restart(level=self.levels - 1)).losses

    @abstractmethod
    def as_good(self, genomes: Genomes, solution: Genome) -> Sequence[int]:
        """The places of the programs that do as well as the solution on all the quick checks."""

    @abstractmethod
    def save(self) -> Any:
        """Plain data, with the champion's grade. The registry makes a scoring that goes on from it."""


class Superseded(Exception):
    """All that a scoring said is void. The search must begin again with another."""

    def __init__(self, by: Scoring) -> None:
        self.by = by
