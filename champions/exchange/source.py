"""What a file to import holds, before a task gives its inputs and roles their meaning."""

from typing import NamedTuple, Protocol

from memgp.engine.runtime.agent import Agent
from memgp.tasks import Task

MAX_CHAMPIONS = 1000


class Reading(NamedTuple):
    """The agents by name, and a sentence for each thing that the file did not say and that was assumed."""

    agents: dict[str, Agent]
    assumptions: tuple[str, ...] = ()


class Source(Protocol):
    @property
    def inputs(self) -> int:
        """How many inputs the agents need, as far as the file shows."""

    def read(self, task: Task) -> Reading:
        """The agents for this task. Raises InputError if they do not fit its inputs and roles."""
