"""`step`."""

from memgp.tasks.reading.sequence import read_sequence
from memgp.tasks.task import SEED

from .examples import NO_DATA_FLAGS, DataFlags, Row, place_in_examples
from .flags import ChampionName, Seed, SequenceFile
from .output import need_terminal
from .task_flags import NO_TASK_FLAGS, TaskFlags


def step(
    champion: ChampionName,
    /,
    *,
    seed: Seed = 0,
    sequence: SequenceFile = None,
    row: Row = None,
    examples: DataFlags = NO_DATA_FLAGS,
    task: TaskFlags = NO_TASK_FLAGS,
) -> int:
    from ..tui.application import MemgpApp

    stored = task.stored_champion(champion)
    viewed = examples.applied_to(task.applied_to(stored))
    episode = read_sequence(viewed.task, sequence) if sequence else None
    first_step = 0
    if (row is not None or examples.data) and (place := place_in_examples(viewed, row, seed, sequence)):
        episode, first_step = place
    app = MemgpApp(stored, SEED.read("seed", seed), episode, viewed, first_step)
    need_terminal()
    return app.run_to_end()
