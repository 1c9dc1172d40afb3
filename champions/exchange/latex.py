"""A champion's formulas as LaTeX, for the amsmath package."""

from memgp.engine.formulas.latex import escape

from ..champion import Champion

__all__ = ["escape", "write_latex"]


def write_latex(champion: Champion) -> str:
    rows = " \\\\\n".join(f"  {row}" for row in champion.agent.latex(champion.task))
    heading = f"% {escape(champion.name)}: {escape(str(champion.task))}\n% Division is protected: a / 0 = 1.\n"
    if r"\bmod" in rows:
        heading += "% So is the remainder: a mod 0 = a.\n"
    if r"\lfloor" in rows:
        heading += "% Rounded down, a / 0 = 0.\n"
    return f"{heading}\\begin{{align*}}\n{rows}\n\\end{{align*}}\n"
