"""Checking a task: in full on request, and once for each task that is put to use."""

import logging
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ..errors import InputError, expect
from ..task import A_TASK, Task, is_built_in
from .faults import OF_DECLARATIONS, OF_EPISODES, Fault
from .sample import Sample

# Held by whoever borrows the global generators, so that threads do not disturb each other.
global_random = threading.RLock()

_MOST_REMEMBERED = 1000
_remembered: dict[tuple[type, str], list[Fault]] = {}
_warned: set[str] = set()


def check_task(task: Task | type[Task]) -> None:
    """Raise an InputError that says all that is wrong with a task, and how to mend it.

    A class is checked with its default options. This is stricter than training, which only warns of a fault
    that leaves its scores true.
    """
    if isinstance(task, type) and issubclass(task, Task):
        task = task()
    expect(task, Task, A_TASK)
    faults = _find_faults(task)
    _refuse([fault for fault in faults if fault.certain])
    _warn_once(faults)


def require_usable(task: Task) -> None:
    """Refuse a task that cannot be run, or whose scores would not mean what they say."""
    _refuse(_fatal(_known_faults(task)))


def require_trainable(task: Task) -> None:
    """As `require_usable`, with a warning, once, for each lesser fault."""
    require_usable(task)
    _warn_once(_known_faults(task))


def _warn_once(faults: list[Fault]) -> None:
    for fault in faults:
        if fault.message not in _warned:
            _warned.add(fault.message)
            logging.getLogger("memgp").warning("Warning: %s", fault.message)


def require_loadable(kinds: list[type[Task]]) -> None:
    """Refuse the classes of a file or a package if one cannot be drawn from, or if none can be put to use."""
    tasks = [kind() for kind in kinds]
    for task in tasks:
        _refuse(_fatal(_declared_faults(task)))
        _known_faults(task)  # draws episodes, and so meets any crash
    if tasks and all(map(_is_hopeless, tasks)):
        require_usable(tasks[0])


def _is_hopeless(task: Task) -> bool:
    """Whether no choice of options would mend the task. If one may, it is judged when its options are known."""
    if not _fatal(_known_faults(task)) or task.rules().keys() - {"fitness", task.size_option}:
        return False
    choices = task.rules()["fitness"].choices if "fitness" in task.rules() else ()
    return all(_fatal(_known_faults(task.replace(fitness=choice))) for choice in choices)


def _fatal(faults: list[Fault]) -> list[Fault]:
    return [fault for fault in faults if fault.fatal]


def _refuse(faults: list[Fault]) -> None:
    if faults:
        raise InputError("\n".join(fault.message for fault in faults))


def _known_faults(task: Task) -> list[Fault]:
    if is_built_in(type(task)):
        return []
    if task.why_no_episodes:
        return _declared_faults(task)
    key = (type(task), repr(task.options))  # an option need not be hashable
    faults = _remembered.get(key)
    if faults is None:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        faults = _remembered[key] = _find_faults(task)
    return faults


def _declared_faults(task: Task) -> list[Fault]:
    faults = []
    for check in OF_DECLARATIONS:
        if fault := check(task):
            faults.append(fault)
            if fault.fatal:  # the later checks rely on the earlier
                break
    return faults


def _find_faults(task: Task) -> list[Fault]:
    faults = _declared_faults(task)
    if _fatal(faults):
        return faults
    with _keeping_global_draws():
        sample = Sample(task)
        return faults + [fault for check in OF_EPISODES if (fault := check(sample))]


@contextmanager
def _keeping_global_draws() -> Iterator[None]:
    """A program may seed the global generators for its task, and a check must not use up those draws."""
    with global_random:
        pythons, numpys = random.getstate(), np.random.get_state()
        try:
            yield
        finally:
            random.setstate(pythons)
            np.random.set_state(numpys)
