"""A Gymnasium environment as a task."""

import dataclasses
import pickle
from collections.abc import Sequence
from contextlib import closing
from copy import copy
from typing import Any, Self

from ..collecting import collect_as_usual
from ..errors import InputError, about, quoted, unknown
from ..options import Option, option
from .arguments import arguments_text, checked_arguments, read_arguments, typed_value
from .base import MAX_EPISODE_STEPS, BrokenEnvironment, RewardTask, World
from .catalogue import (
    GIVEN,
    Given,
    Maker,
    given_as,
    gymnasium,
    parameters_of,
    registered_maker,
    registered_name,
    remember,
)
from .guarded import GuardedWorld, crash_text
from .spaces import Spaces
from .variants import traits_of, variant_of

# A file holds these only where they are set, so that one without them keeps its digest.
_STORED_IF_SET = ("read_reward", "observe", "arguments", "variant")


class Environment(RewardTask):
    """The environment that `make()` returns, as in `Environment(lambda: gymnasium.make("CartPole-v1"))`.

    A saved champion finds it again by `name`, which is the environment's id or class unless you give one.
    """

    max_steps: int = option(0, "Cut an episode after this many steps; 0 never does", 0, MAX_EPISODE_STEPS)
    read_reward: bool = option(False, "Give the agent the last step's reward as an input")
    observe: str = option("", "The keys of a Dict observation to read, such as image,direction; all by default")
    arguments: str = option("", "Arguments for gymnasium.make, such as is_slippery=false")

    def __init__(
        self,
        make: Maker,
        *,
        name: str = "",
        target: float | None = None,
        max_steps: int = 0,
        read_reward: bool = False,
        observe: str | Sequence[str] = "",
    ) -> None:
        if not callable(make):
            raise InputError(
                f"Environment takes a function that makes one, not {quoted(make)}. "
                "Write Environment(lambda: gymnasium.make('CartPole-v1')), or Environment(YourClass)."
            )
        options = {"target": target, "max_steps": max_steps, "read_reward": read_reward, "observe": observe}
        self._set(name=name or "the environment", _make=make, _arguments={}, _variant="")
        self._set_options(options)
        own_name, traits = self._examine()
        if not isinstance(make, type):  # a class is given no arguments, so its name says all
            # What differs between two that are made alike, such as a clock's reading, is no trait.
            self._set(_variant=variant_of(traits & self._examine()[1]))
        self._set(name=GIVEN + (name or own_name))
        remember(self.name, Given(make, options, self._variant))

    @classmethod
    def named(
        cls, name: str, /, *, spaces: Any = None, threshold: Any = None, variant: Any = "", **options: Any
    ) -> Self:
        """With the `spaces` that a file holds, the environment is not even looked up until an episode is needed."""
        task = cls.__new__(cls)
        task._set(name=name, _make=None, _arguments={}, _variant=Option("").read("variant", variant))
        if spaces is not None:
            for key in options.keys() - cls.rules().keys():
                raise unknown(f"option of {name}", key, cls.rules())
            threshold = None if threshold is None else Option(0.0).read("threshold", threshold)
            task._set(_spaces=Spaces.from_data(spaces), _threshold=threshold)
            task._set_options(options)
            return task
        if task._is_registered:
            task._set(name=registered_name(name))
        else:
            given = given_as(name, variant)
            task._set(_make=given.make)
            options = given.options | options
        task._set_options(options)
        task._examine()
        return task

    def _set(self, **values: Any) -> None:
        vars(self).update(values)

    @property
    def _is_registered(self) -> bool:
        return vars(self)["_make"] is None and not self.name.lower().startswith(GIVEN)

    @property
    def _variant(self) -> str:
        variant: str = vars(self)["_variant"]
        return variant

    def _set_options(self, options: dict[str, Any]) -> None:
        """An option that is not one of ours is an argument of the environment's."""
        ours = {key: value for key, value in options.items() if key in self.rules()}
        arguments = read_arguments(ours["arguments"]) if "arguments" in ours else dict(vars(self)["_arguments"])
        for key in options.keys() - ours.keys():
            arguments[self._parameter_called(key)] = typed_value(options[key])
        if arguments != vars(self)["_arguments"] and not self._is_registered:
            raise InputError(f"{self.name} is made by a Python function, so give it its arguments there.")
        arguments = checked_arguments(arguments)
        if isinstance(ours.get("observe"), list | tuple):
            ours["observe"] = ",".join(map(str, ours["observe"]))
        self._set(**ours | {"arguments": arguments_text(arguments), "_arguments": arguments})
        self.__post_init__()

    def _parameter_called(self, key: str) -> str:
        """The command line gives names in lower case."""
        names, takes_others = parameters_of(self.name) if self._is_registered else ([], False)
        found = key if key in names else {name.lower(): name for name in names}.get(key)
        if found is None and not takes_others:
            raise unknown(f"option of {self.name}", key, [*self.rules(), *names])
        return found or key

    def _examine(self) -> tuple[str, set[str]]:
        """Note the spaces and the threshold, and give the environment's own name and its traits."""
        environment, spaces = self._made()
        with closing(GuardedWorld(self.name, environment, spaces, 0)):
            spec = getattr(environment, "spec", None)
            threshold = getattr(spec, "reward_threshold", None)
            self._set(_spaces=spaces, _threshold=None if threshold is None else float(threshold))
            name = str(spec.id) if spec else type(getattr(environment, "unwrapped", environment)).__name__
            return name, traits_of(environment)

    def _made(self) -> tuple[Any, Spaces]:
        gymnasium()
        from .describing import describe

        make = self.maker
        collect_as_usual()
        try:
            environment = make()
        except (Exception, SystemExit) as error:
            raise BrokenEnvironment(f"{self.name} cannot be made: {crash_text(error)}") from None
        with about(self.name):
            return environment, describe(environment, [key.strip() for key in self.observe.split(",") if key.strip()])

    @property
    def spaces(self) -> Spaces:
        spaces: Spaces = vars(self)["_spaces"]
        return dataclasses.replace(spaces, reads_reward=True) if self.read_reward else spaces

    @property
    def threshold(self) -> float | None:
        threshold: float | None = vars(self)["_threshold"]
        return threshold

    @property
    def options(self) -> dict[str, Any]:
        options = super().options | {"arguments": dict(vars(self)["_arguments"]), "variant": self._variant}
        options = {key: value for key, value in options.items() if value or key not in _STORED_IF_SET}
        return options | {"threshold": self.threshold, "spaces": self.spaces.to_data()}

    @property
    def maker(self) -> Maker:
        if self._is_registered:
            return registered_maker(self.name, vars(self)["_arguments"])
        return vars(self)["_make"] or given_as(self.name, self._variant).make

    def replace(self, **options: Any) -> Self:
        changed = copy(self)
        changed._set_options(options)
        if changed.observe != self.observe or changed.arguments != self.arguments:
            changed._examine()
        return changed

    def open(self) -> World:
        environment, spaces = self._made()
        world = GuardedWorld(self.name, environment, self.spaces, self.max_steps)
        if _shape(spaces) != _shape(self.spaces):
            world.close()
            raise BrokenEnvironment(
                f"{self.name} has other observations or actions than when it was trained on. "
                "Use the environment as it was, or train again."
            )
        return world

    def __eq__(self, other: object) -> bool:
        """A task that was asked for by its name alone has no variant, and stands for any."""
        if not isinstance(other, Environment):
            return False
        unknown_variant = {} if self._variant and other._variant else {"variant": ""}
        return (self.name, self.options | unknown_variant) == (other.name, other.options | unknown_variant)

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return super().__str__().replace(f", arguments {self.arguments}", f", {self.arguments}")

    def __repr__(self) -> str:
        return f"<Environment {self}>"

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        twin._set(**vars(self))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """For our own worker processes. Gymnasium installs cloudpickle, which can send a lambda."""
        import cloudpickle

        return vars(self) | {"_make": cloudpickle.dumps(self.maker)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._set(**state | {"_make": pickle.loads(state["_make"])})


def _shape(spaces: Spaces) -> object:
    return [reading.path for reading in spaces.readings], spaces.actions
