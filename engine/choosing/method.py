"""Teams that choose their memory, as a method."""

from memgp.tasks import Task

from ..search.method import Method
from .team import ChoosingTeam


def _refusal(task: Task) -> str | None:
    if task.wants == "forecast":
        return f"cannot forecast {task.name}, whatever its memory. Use method linear."
    return None


METHOD = Method(
    name="trees",
    agent=ChoosingTeam,
    size_unit="nodes",
    listing_title="Trees",
    searches={"tuned": f"{__package__}.search:ChoosingSearch"},
    reward_learner=f"{__package__}.rewards.search:RewardSearch",
    own_settings=("ops", "start"),
    chooses_memory=True,
    evaluations=1_000_000,
    population=300,
    refusal=_refusal,
    kernel=f"{__package__}.scoring:score",
)
