"""An agent in a few lines: the memories that it chose, and its formulas."""

from textual.content import Content

from memgp.champions import Champion
from memgp.champions.explanation.chosen import rules_of
from memgp.engine.search.method import method_of

from ... import words

_LONGEST_ROW, _MOST_ROWS = 600, 60


def memories_of_choice(champion: Champion) -> dict[str, str] | None:
    """Each with its summary. None for an agent whose memory is given to it."""
    return champion.agent.memory_notes(champion.task) if method_of(champion.agent).chooses_memory else None


def program_lines(champion: Champion) -> list[Content]:
    lines = []
    if method_of(champion.agent).chooses_memory:
        lines.append(Content.styled(f"Chose {words.chosen_memories(champion)}", "bold $text-accent"))
    if rules := rules_of(champion.agent):
        rows = [("", line) for line in rules.text.splitlines()]
    else:
        rows = [(f"{part} ", text) for part, text in words.program_rows(champion)]
    for part, text in rows[:_MOST_ROWS]:
        shown = text if len(text) <= _LONGEST_ROW else f"{text[:_LONGEST_ROW]} …"
        lines.append(Content.assemble((part, "bold"), shown))
    if len(rows) > _MOST_ROWS:
        lines.append(Content(f"… and {len(rows) - _MOST_ROWS:,} more"))
    return lines
