"""An agent in a few lines: the memories that it chose, and its formulas."""

from textual.content import Content

from memgp.champions import Champion
from memgp.engine.memories import Choosable
from memgp.engine.search.method import method_of

_LONGEST_FORMULA, _MOST_FORMULAS = 600, 60


def chosen_memories(champion: Champion) -> tuple[Choosable, ...] | None:
    """None for an agent whose memory is given to it."""
    if not method_of(champion.agent).chooses_memory:
        return None
    return tuple(getattr(champion.agent, "memories", ()))


def program_lines(champion: Champion) -> list[Content]:
    lines = []
    if (memories := chosen_memories(champion)) is not None:
        chosen = ", ".join(memory.summary for memory in memories) or "no memory"
        lines.append(Content.styled(f"Chose: {chosen}", "bold $text-accent"))
    formulas = list(champion.formulas().items())
    for part, formula in formulas[:_MOST_FORMULAS]:
        shown = formula if len(formula) <= _LONGEST_FORMULA else f"{formula[:_LONGEST_FORMULA]} …"
        lines.append(Content.assemble((part, "bold"), f" = {shown}"))
    if len(formulas) > _MOST_FORMULAS:
        lines.append(Content(f"… and {len(formulas) - _MOST_FORMULAS:,} more"))
    return lines
