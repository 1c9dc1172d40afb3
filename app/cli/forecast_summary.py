"""How a forecast's scores are printed."""

from typing import TYPE_CHECKING, Any

from memgp.tasks.series.forecast import Forecast

from ..words import columns, nmse_rows

if TYPE_CHECKING:
    from memgp.champions import Champion


def forecast_summary(champion: "Champion", ahead: int = 5) -> tuple[dict[str, Any], list[str]]:
    """For a forecast, its JSON keys and its lines of text. For any other champion, nothing."""
    from memgp.engine.objectives.forecast import assess
    from memgp.engine.runtime.agent import number

    if not isinstance(task := champion.task, Forecast):
        return {}, []
    assessment = assess(champion.agent.compile(task), task, ahead)
    baselines = {model: scores for model, scores in assessment.nmse.items() if model != "champion"}
    data = {"nmse": assessment.nmse["champion"], "baselines": baselines, "next": assessment.next_values}
    split = task.periods[0].stop
    lines = [
        f"Trained on the first {split:,} values and tested on the last {len(task.series) - split:,}.",
        *columns(nmse_rows(assessment)),
    ]
    if ahead:
        following = ", ".join(number(value, 6) for value in assessment.next_values)
        lines.append(f"The last value is {number(task.series[-1], 6)}. Next values: {following}")
    return data, lines
