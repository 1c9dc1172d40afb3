"""Environments by name. A name is only ever looked up in a table: it is never a module."""

import inspect
import logging
import sys
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NamedTuple

from ..errors import quoted
from .base import BrokenEnvironment

Maker = Callable[[], Any]

# In Gymnasium's registry, and made by a function that was given to `Environment`.
REGISTERED, GIVEN = "gym:", "env:"
# How the ids of well-known packages begin. Such a package registers its ids when it is imported.
_PACKAGES = {"popgym-": "popgym", "minigrid-": "minigrid", "babyai-": "minigrid"}


class Given(NamedTuple):
    """What `Environment` was called with."""

    make: Maker
    options: dict[str, Any]
    variant: str


# By name, and then by variant with the latest last.
_given: dict[str, dict[str, Given]] = {}


def names_environment(name: str) -> bool:
    return name.lower().startswith((REGISTERED, GIVEN))


@cache
def gymnasium() -> ModuleType:
    """The package, with POPGym's names in its registry if that is installed."""
    try:
        module = import_module("gymnasium")
    except ImportError:
        raise BrokenEnvironment("environments need Gymnasium. Install it with: pip install gymnasium") from None
    if find_spec("popgym"):
        import_module("popgym")
    return module


def known_so_far() -> dict[str, object]:
    """Every name with what it stands for, to tell which ones a task file adds. It imports nothing."""
    registry = getattr(sys.modules.get("gymnasium"), "registry", {})
    return {REGISTERED + name: spec for name, spec in registry.items()} | {name: given_as(name) for name in _given}


def is_users_own(name: str) -> bool:
    """False for the names that come with importing Gymnasium or a well-known package."""
    entry = getattr(known_so_far()[name], "entry_point", None)
    module = entry if isinstance(entry, str) else getattr(entry, "__module__", "")
    return module.partition(".")[0] not in ("gymnasium", *_PACKAGES.values())


def remember(name: str, given: Given) -> None:
    variants = _given.setdefault(name, {})
    variants.pop(given.variant, None)
    variants[given.variant] = given


def given_as(name: str, variant: str = "") -> Given:
    """The one of that variant, or else the latest of that name."""
    if name not in _given:
        raise BrokenEnvironment(
            f"{name} was made by a Python function, which a file does not hold. Call "
            f"Environment(make, name={name[len(GIVEN) :]!r}) first, or name a file that does so with --task-file."
        )
    if variant in _given[name] and variant:
        return _given[name][variant]
    if variant:
        _warn_of_other_variant(name, variant)
    return list(_given[name].values())[-1]


@cache
def _warn_of_other_variant(name: str, variant: str) -> None:
    logging.getLogger("memgp").warning(
        "Warning: %s has other arguments, attributes or wrappers than in training. It is played as it is now.", name
    )


def registered_name(name: str) -> str:
    """The name with the letter case that it has in Gymnasium's registry."""
    wanted, registry = name[len(REGISTERED) :], gymnasium().registry
    package = next((package for start, package in _PACKAGES.items() if wanted.lower().startswith(start)), None)
    if package and find_spec(package):
        import_module(package)
    by_lower_case = {known.lower(): known for known in registry}
    found = wanted if wanted in registry else by_lower_case.get(wanted.lower())
    if found is None:
        raise BrokenEnvironment(f"unknown environment {quoted(wanted)}. {_advice(wanted, package, list(registry))}")
    return REGISTERED + found


def registered_maker(name: str, arguments: Mapping[str, Any]) -> Maker:
    # Given text, `make` would import the module of a `module:Name`. So it gets the registry's own entry.
    return partial(gymnasium().make, _entry(name), disable_env_checker=True, **arguments)


def parameters_of(name: str) -> tuple[list[str], bool]:
    """The arguments that a registered environment names, and whether it may take others too."""
    entry = _entry(name)
    creator = entry.entry_point
    try:
        if isinstance(creator, str):
            creator = gymnasium().envs.registration.load_env_creator(creator)
        parameters = inspect.signature(creator).parameters.values()
    except Exception:  # making it will say what is wrong
        return [], True
    named = [each.name for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
    takes_others = any(each.kind == each.VAR_KEYWORD for each in parameters)
    return list(dict.fromkeys([*named, *entry.kwargs, "max_episode_steps"])), takes_others


def _entry(name: str) -> Any:
    return gymnasium().registry[registered_name(name)[len(REGISTERED) :]]


def _advice(wanted: str, package: str | None, known: list[str]) -> str:
    register = "name a Python file that registers it with --task-file."
    if ":" in wanted:
        return f"A name never imports a module. Leave the module out, and {register}"
    if package and not find_spec(package):
        return f"Install its package with: pip install {package}"
    close = get_close_matches(wanted[:100], known, n=1)
    guess = f"Did you mean {REGISTERED}{close[0]}? " if close else ""
    return f"{guess}For one of your own, {register}"
