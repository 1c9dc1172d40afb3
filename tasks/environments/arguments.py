"""Keyword arguments for `gymnasium.make`. They are plain data, which can name no module and no entry point."""

import ast
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..errors import InputError, quoted
from ..options import parse_assignments

_WORDS = {"true": True, "false": False, "none": None, "null": None}
_CHOOSE_CODE = ("id", "entry_point", "vector_entry_point", "disable_env_checker")
_ENTRY_POINT = re.compile(r'"[A-Za-z_][\w.]*:[A-Za-z_]')


def typed_value(given: Any) -> Any:
    """Text as the truth value, number, list or quoted text that it spells. Any other text stays as it is."""
    if not isinstance(given, str):
        return given
    text = given.strip()
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    for read in (json.loads, ast.literal_eval):
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return read(text)
    return text


def read_arguments(given: Any) -> dict[str, Any]:
    """From a dict, from its text, or from text such as `is_slippery=false map_name=8x8`."""
    if isinstance(given, str) and not given.lstrip().startswith("{"):
        pairs = re.split(r",?\s+(?=\w+=)", given.strip()) if given.strip() else []
        return {name: typed_value(value) for name, value in parse_assignments(pairs).items()}
    arguments = typed_value(given)
    if not isinstance(arguments, Mapping):
        raise InputError(f"write the arguments as NAME=VALUE, such as is_slippery=false, not {quoted(given)}.")
    return dict(arguments)


def checked_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """As a file would give them back, so that a saved champion meets the very same environment."""
    checked = {}
    for name, value in arguments.items():
        if not isinstance(name, str) or not name.isidentifier():
            raise InputError(f"{quoted(name)} cannot be the name of an argument.")
        try:
            text = json.dumps(value, allow_nan=False)
        except (TypeError, ValueError, RecursionError):
            raise InputError(
                f"{name} must be plain data: text, a finite number, true, false, or a list of those. For "
                f"{quoted(value)}, register the environment with it in a task file."
            ) from None
        if name in _CHOOSE_CODE or _ENTRY_POINT.search(text):
            raise InputError(
                f"the option {name} could choose code to run, which no option may. "
                "Register the environment with it in a task file."
            )
        checked[name] = json.loads(text)
    return dict(sorted(checked.items()))


def arguments_text(arguments: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={_value_text(value)}" for name, value in arguments.items())


def _value_text(value: Any) -> str:
    is_bare_word = isinstance(value, str) and value.isalnum() and typed_value(value) == value
    return value if is_bare_word else json.dumps(value, separators=(",", ":"))
