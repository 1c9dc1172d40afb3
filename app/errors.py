"""Any error as one line for the user."""

import os

from memgp.tasks import InputError
from memgp.tasks.registry import blame_task_file


def describe(error: Exception) -> str:
    """With MEMGP_DEBUG set, a fault of ours is raised instead, for its traceback."""
    if isinstance(error, InputError):
        return str(error)
    if blame := blame_task_file(error):
        return blame
    if isinstance(error, MemoryError):
        return "there is not enough memory for this. Use a smaller population, or fewer or shorter episodes."
    if isinstance(error, OSError):
        cause = error.strerror or error
        return f"{error.filename}: {cause}." if error.filename else f"{cause}."
    if os.environ.get("MEMGP_DEBUG"):
        raise error
    return f"a fault in memgp ({type(error).__name__}: {error}). Set MEMGP_DEBUG=1 for a traceback to report."
