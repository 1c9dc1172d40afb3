"""How a run searches. With the task, the settings decide the champion."""

from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, Self

from memgp.tasks import InputError, Task, option
from memgp.tasks.errors import unknown
from memgp.tasks.options import Option
from memgp.tasks.task import SEED

from .method import METHOD_NAMES, method_named, methods

SEARCHES = ("tuned", "paper", "as-published")
OPS = ("div", "mul", "full")
MAX_POPULATION = 10_000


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
    """None stands for the default of the method and the task. `neat_config` is a config file's text."""

    method: str | None = option(None, "The kind of agent", choices=METHOD_NAMES)
    search: str = option("tuned", "Our search, the paper's, or its scripts'", choices=SEARCHES)
    ops: str = option("div", "The trees' instruction set", choices=OPS)
    seed: int = option(SEED.default, SEED.help, SEED.low, SEED.high)
    generations: int | None = option(None, "The most generations to run", 1, 1_000_000)
    population: int | None = option(None, "Agents in a generation; a NEAT config gives its own", 4, MAX_POPULATION)
    episodes: int = option(50, "Training episodes", 1, 10_000)
    stop: bool = option(True, "Stop once solved")
    mutation: str = option("subtree", "Replace a subtree, or one node", choices=("subtree", "point"))
    passes: int = option(1, "Passes of the network on each step", 1, 10)
    neat_config: str = Option(
        "", "A neat-python config file, in place of the thesis's", is_file=True, alias="--config"
    ).field()

    def __post_init__(self) -> None:
        for name, rule in self.rules().items():
            value = getattr(self, name)
            if value is not None or rule.default is not None:
                object.__setattr__(self, name, self.read(name, value))

    @classmethod
    def read(cls, name: str, value: object, called: str = "") -> Any:
        """The checked value of one setting. An error uses the name `called`, if there is one."""
        return cls.rules()[name].read_given(called or name, value)

    @classmethod
    def rules(cls) -> dict[str, Option]:
        return {field.name: field.metadata["option"] for field in fields(cls)}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        for name in data.keys() - cls.rules().keys():
            raise unknown("setting", name, cls.rules())
        return cls(**data)

    def to_data(self) -> dict[str, Any]:
        """The settings that this method reads."""
        return {name: getattr(self, name) for name in self.rules() if is_read_by(self.method, name)}

    def resolved(self, task: Task) -> Self:
        """These settings with the defaults filled in, or the reason why they do not go with the task."""
        method = method_named(self.method or task.usual_method)
        method.check_kind_of_task(task)
        for name, rule in self.rules().items():
            if not is_read_by(method.name, name) and getattr(self, name) != rule.default:
                owners = " and ".join(_owners(name))
                raise InputError(f"{name} is a setting of method {owners}, not of {method.name}. Leave it out.")
        if self.search not in method.searches:
            raise InputError(
                f"{method.missing_searches[self.search]} Use search {' or '.join(sorted(method.searches))}."
            )
        return replace(
            self,
            method=method.name,
            generations=self.generations or method.generations(task),
            population=self.population or method.population,
        )


@cache
def _owners(setting: str) -> tuple[str, ...]:
    """The methods that alone read this setting; none if all do."""
    return tuple(method.name for method in methods() if setting in method.own_settings)


def is_read_by(method: str | None, setting: str) -> bool:
    return not _owners(setting) or method in _owners(setting)
