"""A front as a table, the same on the command line and in the app."""

from collections.abc import Sequence

from memgp.champions.front import Row
from memgp.champions.predicting import as_examples
from memgp.champions.returns import show_return
from memgp.tasks import Task

from .words import percent


def score_headings(task: Task) -> list[str]:
    if task.wants == "reward":
        return ["return"]
    if task.wants == "examples":
        return ["rmse in training" if task.tolerance else "right in training"]
    return ["fitness" if task.has_real_answers else "answers right", "success"]


def scores(row: Row) -> list[str]:
    """Under `score_headings`."""
    task = row.champion.task
    if task.wants == "examples":
        spread = as_examples(task).columns.spread
        return [f"{spread * (1 - row.fitness / 100):.4g}" if spread else percent(row.fitness)]
    if task.wants == "answers":
        return [percent(row.fitness), "" if row.success is None else percent(row.success)]
    return [show_return(row.fitness, 4)]


def one_line(row: Row) -> str:
    champion = row.champion
    return "; ".join(" ".join(line.text.split()) for line in champion.agent.lines(champion.task))


def front_table(front: Sequence[Row]) -> list[list[str]]:
    header = ["nodes", *score_headings(front[0].champion.task), "rules"]
    return [header, *([str(row.nodes), *scores(row), one_line(row)] for row in front)]
