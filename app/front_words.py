"""A front as a table, the same on the command line and in the app."""

from collections.abc import Sequence

from memgp.champions.front import Row
from memgp.champions.returns import show_return
from memgp.tasks import Task

from .words import percent


def score_headings(task: Task) -> list[str]:
    if task.wants == "reward":
        return ["return"]
    return ["answers right", "success"] if task.wants == "answers" else ["fitness"]


def scores(row: Row) -> list[str]:
    """Under `score_headings`."""
    wants = row.champion.task.wants
    if wants == "answers":
        return [percent(row.fitness), "" if row.success is None else percent(row.success)]
    return [show_return(row.fitness, 4)]


def one_line(row: Row) -> str:
    champion = row.champion
    return "; ".join(" ".join(line.text.split()) for line in champion.agent.lines(champion.task))


def front_table(front: Sequence[Row]) -> list[list[str]]:
    header = ["nodes", *score_headings(front[0].champion.task), "rules"]
    return [header, *([str(row.nodes), *scores(row), one_line(row)] for row in front)]
