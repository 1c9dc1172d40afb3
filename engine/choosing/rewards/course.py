"""What the search for rewards learns from."""

from typing import Annotated, Any, Protocol

import msgspec

from memgp.tasks.episode import Floats, Ints

from ..alphabet import Alphabet
from ..course import Trial
from ..genome import Genome, Genomes
from ..polishing import Polish
from ..population import Nursery, Population
from ..selection import Losses

# As a checkpoint holds them.
Seeds = list[Annotated[int, msgspec.Meta(ge=0, lt=2**31)]]


class Disagreement(Exception):
    """The real environment did not do what its recording says."""


class RewardTrial(Trial, Protocol):
    def mean_returns(self, losses: Losses) -> Floats:
        """For each row of this trial's losses."""


class RewardCourse(Protocol):
    alphabet: Alphabet
    nursery: Nursery
    # How many of a generation's best teams are measured on the yardstick.
    finalists: int
    # A recorded generation is some hundred times as quick as a live one, so each has its own patience: the generations
    # without progress before a restart, those for a team to be allowed one more node, and those that each failed
    # examination adds to the wait for the next.
    idle_limit: int
    generations_per_node: int
    wait_per_failure: int

    def draw(self) -> RewardTrial:
        """A generation's trial, drawn from the global `random`."""

    def measure(self, genomes: Genomes) -> Floats:
        """A row for each team, of its returns on the yardstick: fixed episodes, by which generations are compared."""

    def confirm(self, genome: Genome) -> None:
        """Raise a Disagreement if the real environment treats this team otherwise than the course does."""

    def allows_no_better(self, genome: Genome) -> bool:
        """Whether the team takes the best action at every step, on fresh episodes too."""

    def learn(self, genome: Genome, seed: int) -> None:
        """Later trials hold the episode of this seed, on which the team fell short."""

    def polish(self, polish: Polish, last: Population, bags: Ints) -> tuple[Population, int, bool]:
        """One generation of making a team cheaper at no loss of return, its evaluations, and whether it is the last."""

    def save(self) -> Any: ...

    def load(self, data: Any) -> None: ...
