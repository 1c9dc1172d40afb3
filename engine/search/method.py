"""What a method is, and the table of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from memgp.tasks import InputError, Task
from memgp.tasks.answers_only import answers_only, as_written
from memgp.tasks.checking.checks import require_usable
from memgp.tasks.errors import unknown

from ..runtime.agent import Agent

# By name, and by whether the agent chooses its memory. Each module has a METHOD. They are named here and not
# imported, as the methods build on this package.
_MODULES = {
    ("trees", False): "memgp.engine.papers.trees.method",
    ("neat", False): "memgp.engine.papers.neat.method",
    ("linear", False): "memgp.engine.papers.linear.method",
    ("trees", True): "memgp.engine.evolution.method",
}
# By name, the methods whose agents older files hold, and which no search makes.
_FORMER = {"trees": "memgp.engine.evolution.method:TEAMS"}
METHOD_NAMES = tuple(dict.fromkeys(name for name, _ in _MODULES))


@dataclass(frozen=True, kw_only=True)
class Method:
    """Learners and kernels are given as `module:name`, so that opening a champion loads no training code."""

    name: str
    agent: type[Agent]
    # What an agent's size counts, and the heading of its listing.
    size_unit: str
    listing_title: str
    # The learner of each search, and why there is none for another.
    searches: Mapping[str, str]
    missing_searches: Mapping[str, str] = field(default_factory=dict)
    # The learner for tasks with rewards, if it has one.
    reward_learner: str = ""
    # The settings that this method reads and some other does not.
    own_settings: tuple[str, ...] = ()
    chooses_memory: bool = False
    # Its default budget is in generations, or else in evaluations.
    generations: Callable[[Task], int | None] = lambda task: None
    evaluations: int | None = None
    # None where the method's own config gives it.
    population: int | None
    # Why it cannot learn a task, if it cannot.
    refusal: Callable[[Task], str | None] = lambda task: None
    # The kernel whose first compilation is worth a notice.
    kernel: str = "memgp.engine.runtime.kernel:play"
    # The libraries whose versions decide a seed's champion, besides NumPy.
    libraries: tuple[str, ...] = ()
    # The setting whose value stands between the task and the seed in a champion's default name.
    named_after: str = "method"
    # Why no run with these `Settings` can solve a task that it does not refuse, if that is known.
    why_unsolvable: Callable[[Task, Any], str | None] = lambda task, settings: None
    # Whether training holds its agents to a proof on a noisy task. That needs agents that can do without a state.
    provable_with_noise: bool = False

    @property
    def title(self) -> str:
        return f"{self.name} with a chosen memory" if self.chooses_memory else self.name

    def posed(self, task: Task) -> Task:
        """The task as this method's agents meet it."""
        return answers_only(task) if self.chooses_memory else as_written(task)

    def check_task(self, task: Task) -> None:
        """Refuse a task that no agent can be scored on, or none of this method."""
        require_usable(as_written(task))
        self.check_kind_of_task(task)

    def check_kind_of_task(self, task: Task) -> None:
        """The part of `check_task` that holds for any options."""
        if task.wants == "reward" and not self.reward_learner:
            raise InputError(
                f"{task.name} gives rewards, and only trees that choose their memory learn from those. "
                "Use method trees and memory auto, or leave both out."
            )
        if task.answers_per_step != 1 and not self.chooses_memory:
            raise InputError(
                f"{task.name} wants several answers on a step, and only trees that choose their memory give more "
                "than one. Use method trees and memory auto, or leave both out."
            )
        if reason := self.refusal(task):
            raise InputError(f"method {self.name} {reason}")

    def learner(self, search: str, task: Task) -> Any:
        return resolve_name(self.reward_learner if task.wants == "reward" else self.searches[search])

    def must_compile(self) -> bool:
        from ..runtime.jit import is_cached

        return not is_cached(resolve_name(self.kernel))


def method_named(name: object, chooses_memory: bool = False) -> Method:
    if not isinstance(name, str) or name.lower() not in METHOD_NAMES:
        raise unknown("method", name, METHOD_NAMES)
    if (name.lower(), chooses_memory) not in _MODULES:
        raise InputError(f"only trees choose their memory, and method {name} does not. Use memory list.")
    method: Method = import_module(_MODULES[name.lower(), chooses_memory]).METHOD
    return method


def choosing_methods() -> list[str]:
    """The names of the methods that can choose their memory."""
    return [name for name, chooses_memory in _MODULES if chooses_memory]


def methods() -> list[Method]:
    return [method_named(*key) for key in _MODULES]


def methods_called(name: object) -> list[Method]:
    """Those that share this name, in the order of the formats that hold their agents."""
    plain = method_named(name)
    namesakes = [method_named(*key) for key in _MODULES if key[0] == plain.name]
    namesakes += [resolve_name(_FORMER[plain.name])] if plain.name in _FORMER else []
    return sorted(namesakes, key=lambda method: method.agent.file_format)


def read_agent_of(method: Method, version: int, data: Any, task: Task) -> Agent:
    """One of the method's agents from a file of that format. The former kind, in an older file, is translated."""
    if method.agent.file_format <= version or not method.chooses_memory:
        return method.agent.from_data(data, task)
    former: Method = resolve_name(_FORMER[method.name])
    return former.agent.from_data(data, task).as_rules(task)


def method_of(agent: Agent) -> Method:
    return next(method for method in methods_called(agent.method) if method.agent is type(agent))
