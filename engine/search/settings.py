"""How a run searches. With the task, the settings decide the champion."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

from memgp.tasks import InputError, Task, option
from memgp.tasks.errors import unknown
from memgp.tasks.options import Option
from memgp.tasks.task import SEED

from ..memories import CHOOSABLE_KINDS, BidList
from .method import METHOD_NAMES, Method, method_named, methods
from .ops import read_ops
from .start import SUBJECT, read_start, starting_method
from .tuning import Tuning, read_tuning

SEARCHES = ("tuned", "paper", "as-published")
MAX_POPULATION, MAX_NODES = 10_000, 300
# A few minutes on one core, in an environment as quick as Gymnasium's cart-pole.
USUAL_STEPS = 10_000_000
LIST, AUTO = BidList.kind, "auto"
CHOOSABLE = tuple(CHOOSABLE_KINDS)
_TUNING = Option(Tuning(), "A choice of the search for rules, as NAME=VALUE", alias="--set")


class ConfigError(InputError):
    """A fault in a NEAT config. The settings hold only its text, so whoever read the file can name it."""

    def __init__(self, problem: str, subject: str = "the NEAT config") -> None:
        super().__init__(problem, subject)
        self.problem, self.subject = problem, subject

    def __str__(self) -> str:
        return f"{self.subject}: {self.problem}"

    def naming(self, path: object) -> "ConfigError":
        """The same error about this file, if there is one."""
        return ConfigError(self.problem, str(path or self.subject))


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None stands for the default of the method and the task. `neat_config` and `start` hold a file's text."""

    method: str | None = option(None, "The kind of agent", choices=METHOD_NAMES)
    memory: str | None = option(None, "list, auto, or the kinds to choose from, such as stack,register")
    search: str = option("tuned", "Our search, the paper's, or its scripts'", choices=SEARCHES)
    ops: str = option(
        "div", "The trees' functions: div, mul, full, or a list such as add,lt,if. A chosen memory has its own default"
    )
    seed: int = option(SEED.default, SEED.help, SEED.low, SEED.high)
    generations: int | None = option(None, "The most generations to run", 1, 1_000_000)
    evaluations: int | None = option(None, "The most agents to score", 4, 10**12)
    steps: int | None = option(None, "Steps in an environment after which no generation begins", 1, 10**15)
    seconds: float | None = option(None, "Seconds of search after which no generation begins", 0.001, 10**9)
    population: int | None = option(None, "Agents in a generation; a NEAT config gives its own", 4, MAX_POPULATION)
    episodes: int = option(50, "Training episodes", 1, 10_000)
    stop: bool = option(True, "Stop once solved")
    mutation: str = option("subtree", "Replace a subtree, or one node", choices=("subtree", "point"))
    passes: int = option(1, "Passes of the network on each step", 1, 10)
    neat_config: str = Option(
        "", "A neat-python config file, in place of the search's own", is_file=True, alias="--config"
    ).field()
    max_nodes: int | None = option(None, "The most nodes in a program of rules", 2, MAX_NODES)
    tuning: Tuning = _TUNING.field()  # noqa: RUF009
    start: str = Option("", "A champion to start the search from", is_file=True, alias="--from").field()

    def __post_init__(self) -> None:
        for name, rule in self.rules().items():
            value = getattr(self, name)
            if value is not None or rule.default is not None:
                object.__setattr__(self, name, self.read(name, value))

    @classmethod
    def read(cls, name: str, value: object, called: str = "") -> Any:
        """The checked value of one setting. An error uses the name `called`, if there is one."""
        if name in _READERS:
            return _READERS[name](value)
        return cls.rules()[name].read_given(called or name, value)

    @classmethod
    def rules(cls) -> dict[str, Option]:
        return {field.name: field.metadata["option"] for field in fields(cls)}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        for name in data.keys() - cls.rules().keys():
            raise unknown("setting", name, cls.rules())
        return cls(**data)

    @classmethod
    def from_stored(cls, data: dict[str, Any]) -> Self:
        """The settings that `to_data` gave."""
        return cls.from_data({"memory": LIST} | data)

    def to_data(self) -> dict[str, Any]:
        """The settings that this method reads. Those that format 1 lacks are left out while they change nothing."""
        data = {name: getattr(self, name) for name in self.rules() if is_read_by(self.method_record, name)}
        if not self.chooses_memory:
            del data["memory"]
        for name in (
            "evaluations",
            "steps",
            "seconds",
            "start",
            "max_nodes",
            *(["ops"] if self.chooses_memory else []),
        ):
            if getattr(self, name) == self.rules()[name].default:
                data.pop(name, None)
        if "tuning" in data:
            data["tuning"] = asdict(self.tuning)
        return data

    @property
    def chooses_memory(self) -> bool:
        return self.memory not in (None, LIST)

    @property
    def memory_kinds(self) -> tuple[str, ...]:
        """The kinds that an agent may choose from."""
        return CHOOSABLE if self.memory == AUTO else tuple(str(self.memory).split(","))

    @property
    def method_record(self) -> Method:
        """Ask resolved settings."""
        return method_named(self.method, self.chooses_memory)

    def resolved(self, task: Task) -> Self:
        """These settings with the defaults filled in, or the reason why they do not go with the task."""
        named = self.with_method_for(task)
        method = named.method_record
        method.check_kind_of_task(task)
        named._refuse_unfit_start(method)
        named._refuse_unread(method)
        generations, evaluations, steps = self.generations, self.evaluations, self.steps
        if steps and task.wants != "reward":
            raise InputError(f"steps limits the steps in an environment, and {task.name} is none. Use evaluations.")
        if task.wants == "reward" and self.episodes != self.rules()["episodes"].default:
            raise InputError(f"in {task.name} the search chooses how many episodes to play. Leave episodes out.")
        if generations is None and evaluations is None and self.seconds is None:
            generations, evaluations = method.generations(task), method.evaluations
            if task.wants == "reward":
                steps = steps or USUAL_STEPS
        population = self.population or method.population
        return replace(named, generations=generations, evaluations=evaluations, steps=steps, population=population)

    def with_method_for(self, task: Task) -> Self:
        """These settings with the method and the memory filled in."""
        if self.start:
            origin = starting_method(self.start)
            memory = self.memory or (AUTO if origin.chooses_memory and self.method in (None, origin.name) else LIST)
            return replace(self, method=self.method or origin.name, memory=memory)
        method = self.method or ("trees" if self.chooses_memory else task.usual_method)
        # On real answers, what only the thesis's trees read asks for those.
        wants_list = task.has_real_answers and (self.search, self.mutation) != (Settings.search, Settings.mutation)
        return replace(
            self,
            method=method,
            memory=self.memory or (task.usual_memory if method == "trees" and not wants_list else LIST),
        )

    def _refuse_unfit_start(self, method: Method) -> None:
        if not self.start:
            return
        origin = starting_method(self.start)
        if not is_read_by(origin, "start"):
            raise InputError(f"{SUBJECT} is of method {origin.name}, and only trees can start from one. Leave it out.")
        if origin.title != method.title:
            raise InputError(
                f"{SUBJECT} is of method {origin.title}, and the search of {method.title}. Leave method and memory out."
            )

    def _refuse_unread(self, method: Method) -> None:
        for name, rule in self.rules().items():
            if not is_read_by(method, name) and getattr(self, name) != rule.default:
                raise not_a_setting_of(method, name)
        if self.search not in method.searches:
            reason = method.missing_searches.get(self.search, f"method {method.title} has no search {self.search}.")
            raise InputError(f"{reason} Use search {' or '.join(sorted(method.searches))}.")


def _read_memory(value: object) -> str:
    """`list`, `auto`, or kinds with commas between them, in the registry's order."""
    words = value if isinstance(value, list | tuple) else str(value).replace(",", " ").split()
    names = {str(word).lower() for word in words}
    if names in ({LIST}, {AUTO}):
        return names.pop()
    if names & {LIST, AUTO}:
        raise InputError(f"memory {LIST} and memory {AUTO} stand alone. Or name kinds from: {', '.join(CHOOSABLE)}.")
    for name in sorted(names - set(CHOOSABLE)) if names else [""]:
        raise unknown("memory", name, (AUTO, LIST, *CHOOSABLE))
    return ",".join(kind for kind in CHOOSABLE if kind in names)


_READERS = {"memory": _read_memory, "ops": read_ops, "start": read_start, "tuning": read_tuning}


def _owners(setting: str) -> list[Method]:
    """The methods that alone read this setting; none if all do."""
    return [method for method in methods() if setting in method.own_settings]


def not_a_setting_of(method: Method, setting: str) -> InputError:
    owners = " and ".join(owner.title for owner in _owners(setting))
    subject = "set is for the settings" if setting == "tuning" else f"{setting} is a setting"
    return InputError(f"{subject} of method {owners}, not of {method.title}. Leave it out.")


def is_read_by(method: Method, setting: str) -> bool:
    return setting in method.own_settings or not _owners(setting)
