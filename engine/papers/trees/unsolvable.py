"""The one case in which a team is known to have no chance."""

import numpy as np

from memgp.tasks import Action, Task
from memgp.tasks.teacher import ACTIONS

from ...objectives.scoring import distinct_cases, taught_rows
from ...runtime.layout import thesis_layout
from ...search.settings import Settings


def why_unsolvable(task: Task, settings: Settings) -> str | None:
    layout = thesis_layout(task)
    if settings.ops != "mul" or not layout.bid_list or not layout.stateless:
        return None
    if layout.bid_list.answers_by_sign and not task.judges_actions:
        return None
    cases = distinct_cases([taught_rows(task, episode) for episode in task.episodes(10)])
    harmless = [Action.PUSH] if task.judges_actions else [Action.PUSH, Action.NO_OP]
    all_zero = ~cases.columns.any(axis=0)
    needed = cases.actions[all_zero & ~np.isin(cases.actions, harmless)]
    if not len(needed):
        return None
    return (
        f"{task.name} cannot be solved with ops mul. That set has no constant, so on all-zero inputs every tree "
        f"gives 0 and the tie goes to push, where the task needs {ACTIONS[needed[0]]}. Use ops div or full."
    )
