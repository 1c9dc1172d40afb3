"""What an objective reports besides success, such as a forecast's scores."""

from typing import TYPE_CHECKING, Any

from .words import columns

if TYPE_CHECKING:
    from memgp.champions import Champion


def summary_of(champion: "Champion", ahead: int | None = None) -> tuple[dict[str, Any], list[str]]:
    """Its JSON keys and its lines of text. Most objectives have none."""
    from memgp.engine.objectives import objective_for

    task = champion.task
    summary = objective_for(task).summary(champion.agent.compile(task), ahead)
    if summary is None:
        return {}, []
    data, opening, table, closing = summary
    return data, [opening, *columns(table), *closing]
