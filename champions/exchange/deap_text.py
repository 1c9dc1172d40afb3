"""Trees as DEAP expressions in a text file, the way the thesis prints them."""

import re
from collections.abc import Iterator

from memgp.engine.agent import Agent
from memgp.engine.trees.expr import Expr
from memgp.engine.trees.parse import parse_tree
from memgp.engine.trees.team import Team
from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, unknown

from ..champion import Champion
from .pickles import MAX_CHAMPIONS

# A listing's line number, a label such as `tree1 =` or `push:`, and the start of an expression.
_START = re.compile(
    r"(?:\d+\s+)?(?:([A-Za-z]\w*(?: \d)?)\s*[=:]\s*)?(\w+\(.*|ARG\d.*|-?[\d.]+(?:e[-+]?\d+)?|-?inf|nan)"
)
_LABEL = re.compile(r"(?:\d+\s+)?\w+\s*=.*")
_PIECE_OF_A_TREE = re.compile(r"[(,]\s*ARG\d|ARG\d+\s*\)")


def write_deap_text(champion: Champion) -> str:
    if not isinstance(champion.agent, Team):
        raise InputError(
            f"DEAP text holds trees, and this champion is of method {champion.method}. Use another format."
        )
    return "".join(f"{role} = {tree}\n" for role, tree in champion.agent.trees.items())


def _expressions(text: str) -> Iterator[tuple[int, str | None, str]]:
    """Each expression with its line and label. One goes on over lines while a bracket is open."""
    lines = enumerate((line.partition("#")[0].strip() for line in text.splitlines()), 1)
    for number, line in lines:
        match = _START.fullmatch(line)
        if not match and _LABEL.fullmatch(line):
            yield number, line.partition("=")[0].split()[-1], line.partition("=")[2]
        elif match and not line.isdecimal():  # a bare number is a listing's line number before a comment
            parts, depth = [match[2]], match[2].count("(") - match[2].count(")")
            while depth > 0 and (following := next(lines, None)):
                parts.append(following[1])
                depth += following[1].count("(") - following[1].count(")")
            yield number, match[1], " ".join(parts)
        elif _PIECE_OF_A_TREE.search(line):  # a title is skipped, but a tree never is
            raise InputError(f"line {number}: this is part of a tree. Begin it as in: push = add(ARG0, ARG1)")


def read_deap_text(text: str, task: Task) -> dict[str, Agent]:
    """Unlabelled trees take the roles in order. A role that comes again begins the next champion."""
    labels = {role: role for role in task.roles} | {f"tree{n}": role for n, role in enumerate(task.roles, 1)}
    teams: list[dict[str, Expr]] = [{}]
    for number, label, expression in _expressions(text):
        with about(f"line {number}"):
            role = labels.get(label.lower().replace(" ", "")) if label else task.roles[len(teams[-1]) % len(task.roles)]
            if role is None:
                raise unknown(f"role for {task.name}", label, labels)
            if role in teams[-1]:
                teams.append({})
            if len(teams) > MAX_CHAMPIONS:
                raise InputError(f"a file may hold at most {MAX_CHAMPIONS:,} champions.")
            teams[-1][role] = parse_tree(expression, task.input_names)
    if not teams[0]:
        raise InputError("it holds no DEAP expression. Write one a line, such as: push = add(ARG0, ARG1)")
    if len(teams) > 1 and len(teams[-1]) < len(teams[0]) - 1:
        raise InputError(
            f"{len(teams[-1])} trees are left over after {task.name}'s {len(task.roles)} roles. Is the task right?"
        )
    return {
        f"champion_{number}": Team.from_data({role: str(tree) for role, tree in trees.items()}, task)
        for number, trees in enumerate(teams, 1)
    }
