"""The one error that bad input raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the mend."""


class MissingTask(InputError):
    """This needs the code of a task that the process does not know."""


@contextmanager
def about(place: object) -> Iterator[None]:
    """Put the file, role or line in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        kind = MissingTask if isinstance(error, MissingTask) else InputError
        raise kind(f"{place}: {error}") from None


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    choices = list(known)
    close = get_close_matches(str(name)[:100].lower(), choices, n=1)
    guess = f" Did you mean {close[0]}?" if close else ""
    return InputError(f"unknown {kind} {quoted(name)}.{guess} Choose from: {', '.join(choices)}.")


def expect(value: object, kind: type, wanted: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"this takes {wanted}, and not {quoted(value)}.")


def import_advice(error: BaseException) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return ""
    return " Install that module, or if it is your own, put it beside the task file."
