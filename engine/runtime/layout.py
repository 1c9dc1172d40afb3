"""An agent's shape: its inputs, its memories and its output. It says what each register and tap is for."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

from memgp.tasks import Task
from memgp.tasks.lexicon import Lexicon

from ..memories import BidList, Memory, State
from ..memories.bid_list import Wiring

OUTPUT = "output"


@dataclass(frozen=True)
class Layout:
    """The agent reads the inputs, then what each memory shows. It computes the output, then each memory's roles.

    With a list, which comes first, there is no output: the list gives the answer.
    """

    inputs: tuple[str, ...]
    memories: tuple[Memory, ...] = ()
    # The ends of a list that a task offers though it has no list. They are read after the inputs, and stay 0.
    idle_ends: tuple[str, ...] = ()
    # Whether the agent chose its memories. Such programs run in the lanes kernel, and all others in the thesis's.
    chosen: bool = False
    # With classes, the output's tap holds a class.
    classes: int | None = None
    output_count: int = 1
    # What an agent that chose its memories computes besides its outputs, for a trace to show.
    further_roles: tuple[str, ...] = ()
    # With a lexicon, the agent reads the task's names as names. Without one it reads their codes.
    lexicon: Lexicon | None = None

    @cached_property
    def bid_list(self) -> BidList | None:
        first = self.memories[0] if self.memories else None
        return first if isinstance(first, BidList) else None

    @property
    def is_of_rules(self) -> bool:
        return self.lexicon is not None

    @property
    def outputs(self) -> tuple[str, ...]:
        return () if self.bid_list else output_roles(self.output_count)

    @cached_property
    def reads(self) -> tuple[str, ...]:
        """The name of each register that is filled before a step."""
        return (*self.inputs, *self.idle_ends, *(name for memory in self.memories for name in memory.shows))

    @cached_property
    def roles(self) -> tuple[str, ...]:
        """The name of each tap."""
        return (*self.outputs, *(role for memory in self.memories for role in memory.roles), *self.further_roles)

    def roles_of(self, memory: Memory) -> list[str]:
        return [role for role in self.roles if role.partition(".")[0] == memory.name]

    @cached_property
    def read_ranges(self) -> tuple[range, ...]:
        """For each memory, the registers in which it shows itself."""
        return _ranges(len(self.inputs) + len(self.idle_ends), [len(memory.shows) for memory in self.memories])

    @cached_property
    def tap_ranges(self) -> tuple[range, ...]:
        """For each memory, the places of its roles among the taps."""
        return _ranges(len(self.outputs), [len(memory.roles) for memory in self.memories])

    @property
    def ends(self) -> tuple[str, ...]:
        """The ends of the list that the agent reads."""
        return self.bid_list.ends if self.bid_list else self.idle_ends

    @cached_property
    def deciding_roles(self) -> tuple[str, ...]:
        """The first roles, on which the agent is judged: the bids, or else the output."""
        return self.bid_list.roles if self.bid_list else self.outputs

    @property
    def stateless(self) -> bool:
        """Whether it has no memory but the list."""
        return all(memory.acts for memory in self.memories)

    @property
    def given_kinds(self) -> list[str]:
        """What an agent that did not choose remembers with: the list, or else its states, as one."""
        return [memory.kind for memory in self.memories[:1]]

    @cached_property
    def wiring(self) -> Wiring:
        return self.bid_list.wiring if self.bid_list else Wiring(False, "head" in self.ends, "tail" in self.ends)


def output_roles(count: int) -> tuple[str, ...]:
    """`output`, `output2`, ..."""
    return (OUTPUT, *(f"{OUTPUT}{number}" for number in range(2, count + 1)))


def _ranges(first: int, lengths: list[int]) -> tuple[range, ...]:
    return tuple(range(start, stop) for start, stop in pairwise(accumulate(lengths, initial=first)))


def thesis_layout(task: Task, states: tuple[str, ...] | None = None) -> Layout:
    """The thesis's agent: a list if the task wants one, and the state that it offers, or else these `states`."""
    if states is None:
        states = ("state",) if "state" in task.feedback else ()
    return _thesis_layout(tuple(task.inputs), task.list_ends, task.answer, states)


@lru_cache(maxsize=4096)
def _thesis_layout(inputs: tuple[str, ...], ends: tuple[str, ...], answer: str, states: tuple[str, ...]) -> Layout:
    memories: list[Memory] = [State(name) for name in states]
    if answer == OUTPUT:
        return Layout(inputs, tuple(memories), ends)
    return Layout(inputs, (BidList(ends=ends, answers_by_sign=answer == "head_sign"), *memories))
