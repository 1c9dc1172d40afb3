"""JSON as our files hold it: strict, versioned, and checked against types."""

import json
import math
import re
from typing import Any, TypeVar

import msgspec

from memgp.tasks.errors import InputError, quoted

T = TypeVar("T")

# Half of a UTF-16 pair is no character: it cannot be printed or saved, though JSON can spell it.
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")
_SPELT_HALF = re.compile(r"\\u[dD][89a-fA-F]")

_HOW_TO_OPEN = {
    "champion": "Open it with `memgp show`.",
    "checkpoint": "Go on with it by `memgp resume`.",
    "study": "Give its folder to `memgp study`.",
}


def typed(data: Any, kind: type[T]) -> T:
    """`data` as that type, or an error that points at the place."""
    try:
        return msgspec.convert(data, kind)
    except (msgspec.ValidationError, OverflowError) as error:
        raise InputError(f"{error}.".replace("`$.", "`").replace("`$", "`")) from None
    except UnicodeEncodeError as error:
        raise _not_a_character(error.object[error.start]) from None


def _not_a_character(half: str) -> InputError:
    return InputError(f"a text holds \\u{ord(half):04x}, which is only half of a character. Remove it.")


def parse_document(text: str, kind: str, newest_format: int) -> dict[str, Any]:
    """The JSON object of a file of this kind, in a format that we can read."""
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
        if _SPELT_HALF.search(text) and (half := _HALF_CHARACTER.search(json.dumps(data, ensure_ascii=False))):
            raise _not_a_character(half[0])
    except json.JSONDecodeError as error:
        if not text.lstrip().startswith("{"):
            raise InputError(f"this is not a {kind} file, which is JSON.{_import_advice(kind)}") from None
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg.lower()}). Is the file cut short?") from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError(f"this is not a {kind} file: it is nested too deeply, or a number is too long.") from None
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(f'this is not a {kind} file: it has no "format" key.')
    found = data.get("kind", "champion")
    if found != kind:
        raise InputError(f"this is a {str(found)[:40]} file, not a {kind}. {_HOW_TO_OPEN.get(str(found), '')}")
    version = data["format"]
    if type(version) is not int or version < 1:
        raise InputError(f'"format" must be a version number such as 1, not {quoted(version)}.')
    if version > newest_format:
        raise InputError(
            f"it has format {version}, newer than the {newest_format} that this memgp reads. Upgrade memgp."
        )
    return data


def _import_advice(kind: str) -> str:
    return " For a pickle or DEAP text, use `memgp import`." if kind == "champion" else ""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise InputError(f"the key {quoted(key)} stands twice. Remove one.")
        data[key] = value
    return data


def to_json(data: Any, indent: int | None = None) -> str:
    """Strict JSON, in which non-finite numbers are the strings "inf", "-inf" and "nan"."""
    try:
        text = json.dumps(data, indent=indent, allow_nan=False, ensure_ascii=False)
    except ValueError:
        text = json.dumps(_finite(data), indent=indent, ensure_ascii=False)
    text = text.encode(errors="replace").decode()  # a file name that is not UTF-8 holds half characters
    if indent is None:
        return text
    # A list of numbers stays on one line. No string matches, as strings hold no raw line breaks.
    return re.sub(r"\[\n[-+\d.e,\s]+\]", lambda match: "".join(match[0].split()).replace(",", ", "), text)


def _finite(data: Any) -> Any:
    if isinstance(data, float) and not math.isfinite(data):
        return str(data)
    if isinstance(data, dict):
        return {key: _finite(value) for key, value in data.items()}
    return [_finite(value) for value in data] if isinstance(data, list | tuple) else data
