"""memgp's tasks, offered to other learners. Gymnasium is imported only when one is asked for."""

from typing import Any

from .environments.catalogue import gymnasium
from .errors import InputError, expect, unknown
from .registry import make_task, task_types
from .task import A_TASK, STREAMS, Purpose, Task


def as_gymnasium(task: Task, purpose: Purpose = "training") -> Any:
    """The task as a `gymnasium.Env`. `reset(seed=s)` and the resets after it give `task.episodes(n, s, purpose)`."""
    expect(task, Task, A_TASK)
    if purpose not in STREAMS:
        raise unknown("purpose", purpose, STREAMS)
    gymnasium()
    from .environments.offered import offered

    environment = offered(task, purpose)
    arguments = {"task": task, "purpose": purpose}
    environment.spec = gymnasium().envs.registration.EnvSpec(_id(task.name), as_gymnasium, kwargs=arguments)
    return environment


def register_with_gymnasium() -> list[str]:
    """Register each known task as `memgp/NAME-v0`, and give those ids. `make` takes `purpose` and a task's options."""
    ids = []
    for name in task_types():
        try:
            make_task(name)
        except InputError:  # it needs data, as `series` does
            continue
        ids.append(_id(name))
        if ids[-1] not in gymnasium().registry:
            gymnasium().register(ids[-1], f"{__name__}:_make", kwargs={"name": name})
    return ids


def _make(name: str, purpose: Purpose = "training", render_mode: str | None = None, **options: Any) -> Any:
    if render_mode is not None:
        gymnasium().logger.warn(f"{_id(name)} draws nothing, so render_mode={render_mode!r} has no effect.")
    return as_gymnasium(make_task(name, **options), purpose)


def _id(name: str) -> str:
    return "memgp/" + "".join(letter if letter.isalnum() else "-" for letter in name) + "-v0"
