"""NEAT, as a method."""

from memgp.tasks import Task

from ...search.method import Method
from .network import Network


def _refusal(task: Task) -> str | None:
    if task.wants == "forecast":
        return f"cannot forecast {task.name}: its outputs lie within 0 to 1. Use method linear."
    if not task.uses_list and not task.tolerance:
        return (
            f"cannot learn {task.name}: the answer must be exact, and a sigmoid only comes near it. "
            "Use method linear or trees, or a task with a tolerance."
        )
    return None


METHOD = Method(
    name="neat",
    agent=Network,
    size_unit="neurons and links",
    listing_title="Neurons",
    searches={
        "tuned": f"{__package__}.tuned:TunedNeat",
        "paper": f"{__package__}.search:NeatSearch",
        "as-published": f"{__package__}.search:NeatSearch",
    },
    own_settings=("passes", "neat_config"),
    generations=lambda task: 500,
    population=None,
    refusal=_refusal,
    libraries=("neat-python",),
)
