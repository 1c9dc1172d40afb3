"""What to say of a run that ended unsolved: whether it had stalled, and what to try."""

from memgp.champions import Training
from memgp.engine.search.settings import is_read_by


def outlook(training: Training) -> str:
    """Empty where there is nothing to say."""
    stalled, report, settings = training.stalled, training.report, training.settings
    if stalled is None or report is None:
        return ""
    gain = f"its last real gain was in generation {training.last_gain:,} of {report.generation:,}"
    if not stalled:
        return f"It had not stalled: {gain}. Try a larger budget."
    tries = ["another seed"]
    if settings.max_nodes:
        tries.insert(0, f"max nodes above {settings.max_nodes}")
    if settings.chooses_memory and settings.memory != "auto":
        tries.insert(0, "memory auto")
    # The search for rules restarts by itself, so for it more time is as good as more seeds.
    tries.append(
        "a budget ten times as large" if is_read_by(settings.method_record, "tuning") else "a larger population"
    )
    return f"It had stalled: {gain}. Try {', '.join(tries[:-1])}, or {tries[-1]}."
