"""An agent in a few lines: the memories that it chose, and its formulas."""

from textual.content import Content

from memgp.champions import Champion
from memgp.engine.memories import Choosable
from memgp.engine.search.method import method_of

from ... import words

_LONGEST_ROW, _MOST_ROWS = 600, 60


def memories_of_choice(champion: Champion) -> tuple[Choosable, ...] | None:
    """None for an agent whose memory is given to it."""
    if not method_of(champion.agent).chooses_memory:
        return None
    return tuple(getattr(champion.agent, "memories", ()))


def program_lines(champion: Champion) -> list[Content]:
    lines = []
    if method_of(champion.agent).chooses_memory:
        lines.append(Content.styled(f"Chose {words.chosen_memories(champion)}", "bold $text-accent"))
    rows = words.program_rows(champion)
    for part, text in rows[:_MOST_ROWS]:
        shown = text if len(text) <= _LONGEST_ROW else f"{text[:_LONGEST_ROW]} …"
        lines.append(Content.assemble((part, "bold"), f" {shown}"))
    if len(rows) > _MOST_ROWS:
        lines.append(Content(f"… and {len(rows) - _MOST_ROWS:,} more"))
    return lines
