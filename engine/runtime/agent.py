"""What trees, networks and linear programs have in common."""

from typing import Any, ClassVar, NamedTuple, Protocol, Self

from memgp.tasks import Task

from .program import Program


class Line(NamedTuple):
    """A line of an agent's listing: a tree node, a neuron or an instruction, under the heading `part`."""

    part: str
    text: str


class Agent(Protocol):
    method: ClassVar[str]
    # The key of the champion file that holds the agent.
    file_key: ClassVar[str]

    @property
    def size(self) -> int:
        """Tree nodes; neurons and links; or instructions."""

    def compile(self, task: Task) -> Program:
        """The program, whose `shown` registers hold the values of `lines`, one for one."""

    def lines(self, task: Task) -> list[Line]: ...

    def formulas(self, task: Task) -> dict[str, str]:
        """Each part in infix form, with the task's input names."""

    def to_data(self) -> Any: ...

    @classmethod
    def from_data(cls, data: Any, task: Task) -> Self:
        """The agent that `to_data` described, checked against the task."""


def number(value: float, digits: int = 4) -> str:
    """A value for people to read."""
    return f"{value + 0.0:.{digits}g}"
