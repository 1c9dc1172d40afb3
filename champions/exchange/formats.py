"""`export`: the formats, by name."""

from memgp.tasks.errors import expect, unknown

from ..champion import A_CHAMPION, Champion
from .automaton import write_automaton
from .deap_text import write_deap_text
from .dot import write_dot
from .latex import write_latex
from .python import write_python

WRITERS = {
    "python": write_python,
    "latex": write_latex,
    "dot": write_dot,
    "deap": write_deap_text,
    "automaton": write_automaton,
}
SUFFIXES = {"python": ".py", "latex": ".tex", "dot": ".dot", "deap": ".txt", "automaton": ".dot"}


def export(champion: Champion, format: str = "python") -> str:
    """The champion as python, latex, dot or deap text, or its minimal automaton as DOT."""
    expect(champion, Champion, A_CHAMPION)
    if format not in WRITERS:
        raise unknown("format", format, WRITERS)
    return WRITERS[format](champion)
