"""A Gymnasium environment as a task."""

import pickle
from contextlib import closing
from copy import copy
from typing import Any, Self

from ..errors import InputError, about, quoted, unknown
from ..options import Option, option
from .base import MAX_EPISODE_STEPS, BrokenEnvironment, RewardTask, World
from .catalogue import GIVEN, Maker, given_makers, gymnasium, look_up
from .guarded import GuardedWorld, crash_text
from .spaces import Spaces


class Environment(RewardTask):
    """The environment that `make()` returns, as in `Environment(lambda: gymnasium.make("CartPole-v1"))`.

    A saved champion finds it again by `name`, which is the environment's id or class unless you give one.
    """

    max_steps: int = option(0, "Cut an episode after this many steps; 0 never does", 0, MAX_EPISODE_STEPS)

    def __init__(self, make: Maker, *, name: str = "", target: float | None = None, max_steps: int = 0) -> None:
        if not callable(make):
            raise InputError(
                f"Environment takes a function that makes one, not {quoted(make)}. "
                "Write Environment(lambda: gymnasium.make('CartPole-v1')), or Environment(YourClass)."
            )
        own_name = self._examine(make, name or "the environment")
        self._set(name=GIVEN + (name or own_name))
        self._set_options({"target": target, "max_steps": max_steps})
        given_makers[self.name] = make

    @classmethod
    def named(cls, name: str, /, *, spaces: Any = None, threshold: Any = None, **options: Any) -> Self:
        """With the `spaces` that a file holds, the environment is not even looked up until an episode is needed."""
        task = cls.__new__(cls)
        if spaces is None:
            name, make = look_up(name)
            task._examine(make, name)
        else:
            threshold = None if threshold is None else Option(0.0).read("threshold", threshold)
            task._set(_make=None, _spaces=Spaces.from_data(spaces), _threshold=threshold)
        task._set(name=name)
        task._set_options(options)
        return task

    def _set(self, **values: Any) -> None:
        vars(self).update(values)

    def _set_options(self, options: dict[str, Any]) -> None:
        for key in options.keys() - self.rules().keys():
            raise unknown(f"option of {self.name}", key, self.rules())
        self._set(**options)
        self.__post_init__()

    def _examine(self, make: Maker, called: str) -> str:
        """Note the spaces and the threshold, and give the environment's own name."""
        environment, spaces = _made(make, called)
        with closing(GuardedWorld(called, environment, spaces, 0)):
            spec = getattr(environment, "spec", None)
            threshold = getattr(spec, "reward_threshold", None)
            self._set(_make=make, _spaces=spaces, _threshold=None if threshold is None else float(threshold))
            return str(spec.id) if spec else type(getattr(environment, "unwrapped", environment)).__name__

    @property
    def spaces(self) -> Spaces:
        spaces: Spaces = vars(self)["_spaces"]
        return spaces

    @property
    def threshold(self) -> float | None:
        threshold: float | None = vars(self)["_threshold"]
        return threshold

    @property
    def options(self) -> dict[str, Any]:
        return {**super().options, "threshold": self.threshold, "spaces": self.spaces.to_data()}

    @property
    def maker(self) -> Maker:
        return vars(self)["_make"] or look_up(self.name)[1]

    def replace(self, **options: Any) -> Self:
        changed = copy(self)
        changed._set_options(options)
        return changed

    def open(self) -> World:
        environment, spaces = _made(self.maker, self.name)
        world = GuardedWorld(self.name, environment, spaces, self.max_steps)
        if _shape(spaces) != _shape(self.spaces):
            world.close()
            raise BrokenEnvironment(
                f"{self.name} has other observations or actions than when it was trained on. "
                "Use the environment as it was, or train again."
            )
        return world

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Environment) and (self.name, self.options) == (other.name, other.options)

    def __hash__(self) -> int:
        return hash(self.name)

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


def _made(make: Maker, called: str) -> tuple[Any, Spaces]:
    gymnasium()
    from .describing import describe

    try:
        environment = make()
    except Exception as error:
        raise BrokenEnvironment(f"{called} cannot be made: {crash_text(error)}") from None
    with about(called):
        return environment, describe(environment)


def _shape(spaces: Spaces) -> object:
    return [reading.path for reading in spaces.readings], spaces.actions
