"""Rules, which choose their memory, as a method."""

from dataclasses import replace

from memgp.tasks import Task

from ..rules.agent import Rules
from ..search.method import Method
from ..teams.team import ChoosingTeam


def _refusal(task: Task) -> str | None:
    if task.wants == "forecast":
        return f"cannot forecast {task.name}, whatever its memory. Use method linear."
    return None


METHOD = Method(
    name="trees",
    agent=Rules,
    size_unit="nodes",
    listing_title="Rules",
    searches={"tuned": f"{__package__}.search:Search"},
    reward_learner=f"{__package__}.search:Search",
    own_settings=("ops", "start", "max_nodes", "tuning"),
    chooses_memory=True,
    evaluations=2_000_000,
    population=300,
    refusal=_refusal,
    kernel=f"{__package__}.variation.breeding:breed",
)
# Files of format 2 hold such agents. A search that starts from one reads it as rules.
TEAMS = replace(METHOD, agent=ChoosingTeam, listing_title="Trees")
