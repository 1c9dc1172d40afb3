"""Environments by name. A name is only ever looked up in a table: it is never a module, and chooses no import."""

import sys
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from ..errors import quoted
from .base import BrokenEnvironment

Maker = Callable[[], Any]

# In Gymnasium's registry, and made by a function that was given to `Environment`.
REGISTERED, GIVEN = "gym:", "env:"

given_makers: dict[str, Maker] = {}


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
    return {REGISTERED + name: spec for name, spec in registry.items()} | given_makers


def is_users_own(name: str) -> bool:
    """False for the names that come with importing Gymnasium or POPGym."""
    entry = getattr(known_so_far()[name], "entry_point", None)
    module = entry if isinstance(entry, str) else getattr(entry, "__module__", "")
    return not module.startswith(("gymnasium.", "popgym."))


def look_up(name: str) -> tuple[str, Maker]:
    """The name as it is registered, and the function that makes the environment."""
    prefix, wanted = name[: len(REGISTERED)].lower(), name[len(REGISTERED) :]
    if prefix == GIVEN:
        if name not in given_makers:
            raise BrokenEnvironment(
                f"{name} was made by a Python function, which a file does not hold. Call "
                f"Environment(make, name={wanted!r}) first, or name a file that does so with --task-file."
            )
        return name, given_makers[name]
    registry = gymnasium().registry
    by_lower_case = {known.lower(): known for known in registry}
    found = wanted if wanted in registry else by_lower_case.get(wanted.lower())
    if found is None:
        raise BrokenEnvironment(f"unknown environment {quoted(wanted)}. {_advice(wanted, list(registry))}")
    # Given text, `make` would import the module of a `module:Name`. So it gets the registry's own entry.
    return REGISTERED + found, partial(gymnasium().make, registry[found], disable_env_checker=True)


def _advice(wanted: str, known: list[str]) -> str:
    register = "name a Python file that registers it with --task-file."
    if ":" in wanted:
        return f"A name never imports a module. Leave the module out, and {register}"
    if wanted.lower().startswith("popgym") and not find_spec("popgym"):
        return "Install POPGym with: pip install popgym"
    close = get_close_matches(wanted[:100], known, n=1)
    guess = f"Did you mean {REGISTERED}{close[0]}? " if close else ""
    return f"{guess}For one of your own, {register}"
