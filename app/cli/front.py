"""A champion's front, as the commands print it."""

import shlex
import shutil

from memgp.champions import Champion
from memgp.champions.front import ROW_SIGN

from ..front_words import front_table
from ..words import columns


def front_lines(champion: Champion, name: str) -> list[str]:
    """`name` is what opens the champion. Rules are cut at the terminal's edge."""
    front = champion.front
    if not front:
        return []
    width = max(shutil.get_terminal_size((120, 24)).columns, 60)
    table = [line if len(line) <= width else f"{line[: width - 1]}…" for line in columns(front_table(front), "  ")]
    example = shlex.quote(f"{name}{ROW_SIGN}{front[len(front) // 2].nodes}")
    return ["The best program of each size:", *table, f"Any row opens as a champion: memgp show {example}"]
