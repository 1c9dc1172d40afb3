"""`step`."""

from memgp.tasks.reading.sequence import read_sequence
from memgp.tasks.task import SEED

from .flags import ChampionName, Seed, SequenceFile
from .output import need_terminal
from .task_flags import NO_TASK_FLAGS, TaskFlags


def step(
    champion: ChampionName, /, *, seed: Seed = 0, sequence: SequenceFile = None, task: TaskFlags = NO_TASK_FLAGS
) -> int:
    from ..tui.application import MemgpApp

    stored = task.stored_champion(champion)
    viewed = task.applied_to(stored)
    episode = read_sequence(viewed.task, sequence) if sequence else None
    app = MemgpApp(stored, SEED.read("seed", seed), episode, viewed)
    need_terminal()
    return app.run_to_end()
