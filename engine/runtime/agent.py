"""What trees, networks and linear programs have in common."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from memgp.tasks import InputError, Task

from .equation import Equation
from .graph import Graph
from .program import Program
from .shrinker import Algebra, Shrinker


class Line(NamedTuple):
    """A line of an agent's listing: a tree node, a neuron or an instruction, under the heading `part`."""

    part: str
    text: str


class PythonStep(NamedTuple):
    """An agent's own lines in an exported module. `body` reads the variables `inputs`, and returns the outputs."""

    inputs: list[str]
    # Whether those hold names as text, and not as their codes.
    reads_names: bool
    # By a memory's name, the attribute that holds it.
    memories: dict[str, str]
    definitions: list[str]
    reset: list[str]
    body: list[str]


class Agent(Protocol):
    method: ClassVar[str]
    # The key of the champion file that holds the agent.
    file_key: ClassVar[str]
    # The oldest format of the champion file that can hold it.
    file_format: ClassVar[int]
    # Whether `show` prints the listing unasked.
    lists_lines: ClassVar[bool]
    # Whether `tidied` rewrites formulas, which may round differently, or only removes dead code.
    tidies_by_algebra: ClassVar[bool]

    @property
    def size(self) -> int:
        """Tree nodes; neurons and links; or instructions."""

    @property
    def text(self) -> str | None:
        """The whole agent as people write it, if its `formulas` do not say all."""

    def compile(self, task: Task) -> Program:
        """The program, whose `shown` registers hold the values of `lines`, one for one."""

    def lines(self, task: Task) -> list[Line]: ...

    def formulas(self, task: Task) -> dict[str, str]:
        """Each part in infix form, with the task's input names."""

    def memory_kinds(self, task: Task) -> list[str]:
        """The kind of each memory that it chose. If it chose none: the `list`, or else `state` if it keeps any."""

    def memory_notes(self, task: Task) -> dict[str, str]:
        """The name of each memory that it chose, with a summary such as `queue of capacity 3`."""

    def equations(self, task: Task, program: Program, place: int, registers: Sequence[float]) -> list[Equation]:
        """How the role at that place among its program's taps came by its value. The role's own is the first."""

    def diagram(self, task: Task) -> str | None:
        """A drawing in text, if it has one besides its listing."""

    def editable(self, task: Task) -> dict[str, str] | None:
        """Infix text for each role, empty where it has none, and each memory's gene; or None if it has no text."""

    def edited(self, texts: Mapping[str, str], task: Task) -> Self:
        """The agent that such texts describe."""

    def states_after_line(self, line: int, before: Sequence[float], line_values: Sequence[float]) -> list[float] | None:
        """The states part-way through a step, or None if they all change at its end."""

    def as_rules(self, task: Task) -> "Agent":
        """A program of rules that acts alike. An InputError says why there is none."""

    def renamed_memories(self, names: Mapping[str, str], task: Task) -> "Agent":
        """With new names for some of its memories. An InputError says why it cannot have them."""

    def tidied(self, shrinker: Shrinker) -> "Agent":
        """A smaller agent, by what holds for any input."""

    def pruned(self, shrinker: Shrinker) -> "Agent":
        """One round of cuts, each kept if the shrinker accepts it."""

    def simplified_formulas(self, task: Task, algebra: Algebra) -> dict[str, str]:
        """`formulas`, with the algebra applied to any that `tidied` cannot reach."""

    def graph(self, task: Task) -> Graph:
        """Nodes and edges, for Graphviz."""

    def latex(self, task: Task) -> list[str]:
        """The rows of an align* environment."""

    def deap_text(self) -> str | None:
        """Its trees as DEAP prints them, or None if it has no trees."""

    def python_step(self, task: Task) -> PythonStep | None:
        """Its step as statements, or None if its program's formulas say it as well."""

    def to_data(self) -> Any: ...

    @classmethod
    def from_data(cls, data: Any, task: Task) -> Self:
        """The agent that `to_data` described, checked against the task."""


class WithoutRules:
    """For the papers' agents, which did not choose their memory."""

    def as_rules(self, task: Task) -> Agent:
        raise InputError("only an agent that chose its memory can be read as rules. Train one with --memory auto.")

    def renamed_memories(self, names: Mapping[str, str], task: Task) -> Agent:
        raise InputError("only a program of rules has memories to rename. Train one with --memory auto.")

    def python_step(self, task: Task) -> None:
        return None


def number(value: float, digits: int = 4) -> str:
    """A value for people to read."""
    return f"{value + 0.0:.{digits}g}"
