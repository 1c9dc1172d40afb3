"""How a run searches. With the task, the settings decide the champion."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

from memgp.tasks import Copy, InputError, Parity, Task, option
from memgp.tasks.checking import require_usable
from memgp.tasks.errors import unknown
from memgp.tasks.options import Option
from memgp.tasks.series import Forecast
from memgp.tasks.task import SEED

METHODS = ("trees", "neat", "linear")
SEARCHES = ("tuned", "paper", "as-published")
OPS = ("div", "mul", "full")
MAX_POPULATION = 10_000

# Settings that one method alone reads.
ONLY_FOR = {"ops": "trees", "mutation": "trees", "passes": "neat", "neat_config": "neat"}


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

    method: str | None = option(None, "The kind of agent", choices=METHODS)
    search: str = option("tuned", "Our search, the paper's, or its scripts'", choices=SEARCHES)
    ops: str = option("div", "The trees' instruction set", choices=OPS)
    seed: int = option(SEED.default, SEED.help, SEED.low, SEED.high)
    generations: int | None = option(None, "The most generations to run", 1, 1_000_000)
    population: int | None = option(None, "Agents in a generation", 4, MAX_POPULATION)
    episodes: int = option(50, "Training episodes", 1, 10_000)
    stop: bool = option(True, "Stop once solved")
    mutation: str = option("subtree", "Replace a subtree, or one node", choices=("subtree", "point"))
    passes: int = option(1, "Passes of the network on each step", 1, 10)
    neat_config: str = option("", "A neat-python config")

    def __post_init__(self) -> None:
        for name, rule in self.rules().items():
            value = getattr(self, name)
            if value is not None or rule.default is not None:
                object.__setattr__(self, name, self.read(name, value))

    @classmethod
    def read(cls, name: str, value: object, called: str = "") -> Any:
        """The checked value of one setting. An error uses the name `called`, if there is one."""
        rule = cls.rules()[name]
        if rule.default is None and not rule.choices:
            rule = replace(rule, default=0)  # a whole number
        return rule.read(called or name, value)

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
        names = [name for name in self.rules() if ONLY_FOR.get(name, self.method) == self.method]
        return {name: getattr(self, name) for name in names}

    def resolved(self, task: Task) -> Self:
        """These settings with the defaults filled in, or the reason why they do not go with the task."""
        method = self.method or ("linear" if isinstance(task, Forecast | Parity) else "trees")
        _check_method(method, task)
        for name, owner in ONLY_FOR.items():
            if owner != method and getattr(self, name) != self.rules()[name].default:
                raise InputError(f"{name} is a setting of method {owner}, not of {method}. Leave it out.")
        if method == "linear" and self.search == "as-published":
            raise InputError("the linear GP paper published no scripts. Use search paper or tuned.")
        long_run = method == "neat" or (method == "trees" and isinstance(task, Copy) and task.full_vector)
        return replace(
            self,
            method=method,
            generations=self.generations or (500 if long_run else 250),
            # NEAT's population comes from its config.
            population=self.population or {"trees": 100, "linear": 125}.get(method),
        )


def check_pairing(method: str, task: Task) -> None:
    """Refuse a task that no agent can be scored on, or none of this method."""
    require_usable(task)
    _check_method(method, task)


def _check_method(method: str, task: Task) -> None:
    if method != "linear" and isinstance(task, Forecast):
        reason = "a team of trees has no state there" if method == "trees" else "its outputs lie within 0 to 1"
        raise InputError(f"method {method} cannot forecast {task.name}: {reason}. Use method linear.")
    if method == "neat" and not task.uses_list and not task.tolerance:
        raise InputError(
            f"method neat cannot learn {task.name}: the answer must be exact, and a sigmoid only comes near it. "
            "Use method linear or trees, or a task with a tolerance."
        )
