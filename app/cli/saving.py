"""Where commands put the champions that they make."""

import os
from pathlib import Path

from memgp.champions import Champion, Library
from memgp.champions.success import with_stored_success
from memgp.tasks import InputError
from memgp.tasks.files import check_writable
from memgp.tasks.registry import loaded_sources


def check_destination(out: str | None, *inputs: str | Path | None) -> None:
    """Before the work: the result can be saved, and not over a file that the command reads."""
    check_writable(out or Library().folder / "champion.json")
    for path in (*inputs, *loaded_sources()):
        if out and path and os.path.realpath(out) == os.path.realpath(path):
            raise InputError(f"{out}: this command uses that file, so it must be kept. Give --out another name.")


def save(champion: Champion, out: str | None) -> Path:
    champion = with_stored_success(champion)
    if not out:
        return Library().add(champion)
    try:
        champion.save(out)
    except InputError as error:
        raise InputError(f"{error} The champion was saved as {Library().add(champion)} instead.") from None
    return Path(out)
