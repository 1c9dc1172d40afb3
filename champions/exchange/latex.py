"""A champion's formulas as LaTeX, for the amsmath package."""

from memgp.engine.formulas.latex import escape, latex_of_text

from ..champion import Champion

__all__ = ["escape", "write_latex"]


def write_latex(champion: Champion) -> str:
    sides = champion.agent.latex(champion.task)
    notes = champion.agent.memory_notes(champion.task)
    lines = [rf"  {latex_of_text(name)} &: \text{{{escape(note)}}}" for name, note in notes.items() if note != name]
    lines += [f"  {latex_of_text(part)} &= {side}" for part, side in sides.items()]
    rows = " \\\\\n".join(lines)
    heading = f"% {escape(champion.name)}: {escape(str(champion.task))}\n% Division is protected: a / 0 = 1.\n"
    if r"\bmod" in rows:
        heading += "% So is the remainder: a mod 0 = a.\n"
    return f"{heading}\\begin{{align*}}\n{rows}\n\\end{{align*}}\n"
