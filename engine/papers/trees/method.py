"""Teams of trees, as a method."""

from memgp.tasks import Task

from ...search.method import Method
from .team import Team
from .unsolvable import why_unsolvable


def _refusal(task: Task) -> str | None:
    if task.wants == "forecast":
        return f"cannot forecast {task.name}: a team of trees has no state there. Use method linear."
    return None


METHOD = Method(
    name="trees",
    agent=Team,
    size_unit="nodes",
    listing_title="Tree nodes",
    searches={
        "tuned": f"{__package__}.tuned:TunedSearch",
        "paper": f"{__package__}.paper:PaperSearch",
        "as-published": f"{__package__}.paper:PublishedSearch",
    },
    own_settings=("ops", "mutation", "start"),
    generations=lambda task: 250 * task.budget_factor,
    population=100,
    refusal=_refusal,
    libraries=("deap",),
    named_after="ops",
    why_unsolvable=why_unsolvable,
    provable_with_noise=True,
)
