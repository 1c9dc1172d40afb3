"""A champion's success figure in words, the same wherever it is shown."""

from typing import TYPE_CHECKING

from .words import percent, plural

if TYPE_CHECKING:
    from memgp.champions import Champion
    from memgp.engine import Score


def success_text(champion: "Champion", score: "Score") -> str:
    """Such as `39.4% of 1,000 episodes`."""
    if champion.task.wants == "forecast":  # its one episode is scored value by value
        return f"{percent(score.success)} of the test values"
    return f"{percent(score.success)} of {plural(score.episodes, 'episode')}"
