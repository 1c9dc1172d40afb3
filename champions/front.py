"""A champion's front: the best program of each size that its search found. The champion's file keeps it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.data import typed
from memgp.tasks import InputError
from memgp.tasks.errors import about

if TYPE_CHECKING:
    from .champion import Champion

KEY = "front"
# NAME@12 stands for the row of 12 nodes in the front of the champion NAME.
ROW_SIGN = "@"
# In an older file, the key is a user's own.
_FIRST_FORMAT = 3


class Row(NamedTuple):
    """`fitness` is on the search's validation set: the percentage of right answers, or the mean return.

    `success` is on the episodes of the learning curve. In an environment it is None.
    """

    nodes: int
    fitness: float
    success: float | None
    champion: "Champion"


@dataclass(frozen=True)
class _Scores:
    fitness: float | None
    success: float | None = None


def row_data(agent: Agent, fitness: float, success: float | None) -> dict[str, Any]:
    return {
        "nodes": agent.size,
        "fitness": round(fitness, 6) if math.isfinite(fitness) else None,
        "success": success if success is None else round(success, 3),
        agent.file_key: agent.to_data(),
    }


def front_of(champion: "Champion") -> tuple[Row, ...]:
    if champion.agent.file_format < _FIRST_FORMAT:
        return ()
    with about(f"{champion.name}: {KEY}"):
        return tuple(_row(champion, data) for data in typed(champion.record.get(KEY, []), list[dict[str, Any]]))


def _row(source: "Champion", data: dict[str, Any]) -> Row:
    scores = typed(data, _Scores)
    agent = source.agent.from_data(data.get(source.agent.file_key), source.task)
    note = f"From the front of {source.name}."
    champion = replace(source, agent=agent, name=f"{source.name}{ROW_SIGN}{agent.size}", record={"note": note})
    return Row(agent.size, -math.inf if scores.fitness is None else scores.fitness, scores.success, champion)


def split_row(name: str) -> tuple[str, int | None]:
    """The champion's name, and the nodes of the row that it names, if it names one."""
    source, sign, nodes = name.rpartition(ROW_SIGN)
    is_row = source and sign and nodes.isascii() and nodes.isdecimal() and len(nodes) < 10
    return (source, int(nodes)) if is_row else (name, None)


def row_with(nodes: int, front: Sequence[Row], name: str) -> Row:
    for row in front:
        if row.nodes == nodes:
            return row
    if not front:
        raise InputError(f"{name} has no front. Only a search for rules keeps one.")
    sizes = ", ".join(str(row.nodes) for row in front)
    raise InputError(f"the front of {name} has no program of {nodes} nodes. Its sizes: {sizes}.")
