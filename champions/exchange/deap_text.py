"""Trees as DEAP expressions in a text file, the way the thesis and DEAP's tutorials print them."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from memgp.engine.formulas.expr import Expr
from memgp.engine.memories import CHOOSABLE_KINDS
from memgp.engine.papers.trees.team import Team
from memgp.engine.rules.agent import Rules
from memgp.engine.rules.vocabulary import LINE_WORDS, RULES_COMMENT
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.layout import thesis_layout
from memgp.engine.teams.team import MEMORIES_COMMENT, ChoosingTeam
from memgp.tasks import InputError, Task
from memgp.tasks.answers_only import answers_only
from memgp.tasks.errors import about, unknown

from ..champion import Champion
from .deap_names import FUNCTION_NAMES, Translator, inputs_needed
from .source import MAX_CHAMPIONS, Reading

# A listing's line number, a label such as `tree1 =` or `push:`, and the rest.
_LINE = re.compile(
    r"(?:(?P<listed>\d+)\s+)?(?:(?P<label>[A-Za-z]\w*(?: \d)?)\s*(?P<sign>[=:])\s*)?(?P<body>.*)", re.DOTALL
)
_TREE = re.compile(r"\w+\(.*|-?(?:ARG|IN)\d.*|[-+]?(?:[\d.]+(?:[eE][-+]?\d+)?|inf|nan)")
_PIECE_OF_A_TREE = re.compile(rf"\b(?:ARG|IN)\d+\s*\)|[(,]\s*(?:ARG|IN)\d|\b(?:{'|'.join(FUNCTION_NAMES)})\s*\(")
_JSON_KEY = re.compile(r'"\w+"\s*:')
_LINES_NAMED = 5


def write_deap_text(champion: Champion) -> str:
    text = champion.agent.deap_text()
    if text is None:
        raise InputError(
            f"DEAP text holds trees, and this champion is of method {champion.method}. Use another format."
        )
    return text


class _Statement(NamedTuple):
    """A line, or several while a bracket is open. `listed` says that a listing's line number stood in front."""

    line: int
    listed: bool
    label: str | None
    body: str
    is_tree: bool

    @property
    def is_bare_integer(self) -> bool:
        return self.body.isdecimal() and not self.label and not self.listed


@dataclass(frozen=True)
class DeapText:
    text: str

    @property
    def inputs(self) -> int:
        return inputs_needed(line for _, line in _lines(self.text))

    def read(self, task: Task) -> Reading:
        if _lists_memories(self.text):
            return Reading({"champion_1": _choosing_team(self.text, answers_only(task))})
        if _holds_rules(self.text):
            text = self.text.removeprefix(RULES_COMMENT)
            return Reading({"champion_1": Rules.parse(text, answers_only(task))})
        translator = Translator(task.input_names)
        labels = {role: role for role in thesis_layout(task).roles} | {
            f"tree{n}": role for n, role in enumerate(thesis_layout(task).roles, 1)
        }
        statements = _without_line_numbers(list(_statements(self.text, labels, translator.input_positions)))
        trees = [statement for statement in statements if statement.is_tree]
        agents: dict[str, Agent] = {
            f"champion_{number}": Team.from_data({role: str(tree) for role, tree in team.items()}, task)
            for number, team in enumerate(_teams(trees, labels, task, translator), 1)
        }
        assumptions = list(translator.assumptions)
        if not all(tree.label for tree in trees):
            assumptions.append(
                f"Assumed that trees without a label are in the order {', '.join(thesis_layout(task).roles)}."
            )
        if passed_over := [statement.line for statement in statements if not statement.is_tree]:
            assumptions.append(f"Assumed that there is no tree on {_name_lines(passed_over)}.")
        return Reading(agents, tuple(assumptions))


def _holds_rules(text: str) -> bool:
    """As `export` writes them, or as `show` prints them: then each line opens with a word of the rules."""
    openings = {line.split()[0] for _, line in _lines(text)}
    return text.startswith(RULES_COMMENT) or (bool(openings) and openings <= LINE_WORDS | CHOOSABLE_KINDS.keys())


def _lists_memories(text: str) -> bool:
    return text.lstrip().startswith(f"{MEMORIES_COMMENT} [")


def _choosing_team(text: str, task: Task) -> ChoosingTeam:
    """One team, as `export` writes it: its memories in a comment, and then a line for each role."""
    try:
        memories = json.loads(text.lstrip().splitlines()[0].removeprefix(MEMORIES_COMMENT))
    except (ValueError, RecursionError):
        raise InputError(f'list the memories as JSON, as in: {MEMORIES_COMMENT} [{{"kind": "queue"}}]') from None
    trees: dict[str, str] = {}
    for number, line in _lines(text):
        role, sign, tree = (part.strip() for part in line.partition("="))
        if not sign or role in trees:
            raise InputError(f"line {number}: give each role one line, as in: output = queue_top")
        trees[role] = tree
    return ChoosingTeam.from_data({"memories": memories, "trees": trees}, task)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold more than a comment, each with its number."""
    for number, line in enumerate(text.splitlines(), 1):
        if content := line.partition("#")[0].strip():
            yield number, content


def _statements(text: str, labels: Collection[str], inputs: Collection[str]) -> Iterator[_Statement]:
    lines = _lines(text)
    for number, line in lines:
        match = _LINE.fullmatch(line)
        assert match
        label, body = match["label"], match["body"]
        is_assigned = match["sign"] == "=" or _plain(label or "") in labels
        is_tree = is_assigned or body in inputs or bool(_TREE.fullmatch(body))
        if is_tree:
            body = _until_brackets_close(body, lines)
        elif _PIECE_OF_A_TREE.search(line):  # a title is passed over, but a tree never is
            raise InputError(f"line {number}: this is part of a tree. Begin it as in: push = add(ARG0, ARG1)")
        elif _JSON_KEY.search(line):
            raise InputError(f"line {number}: this is JSON, but the file does not begin with {{. Keep the JSON alone.")
        yield _Statement(number, bool(match["listed"]), label, body, is_tree)


def _until_brackets_close(start: str, lines: Iterator[tuple[int, str]]) -> str:
    parts = [start]
    depth = start.count("(") - start.count(")")
    while depth > 0 and (following := next(lines, None)):
        _, line = following
        parts.append(line)
        depth += line.count("(") - line.count(")")
    return " ".join(parts)


def _without_line_numbers(statements: list[_Statement]) -> list[_Statement]:
    """A whole number alone on a line is a tree, unless the other trees all have line numbers or all have labels."""
    others = [statement for statement in statements if statement.is_tree and not statement.is_bare_integer]
    if others and all(tree.listed for tree in others):
        return [statement for statement in statements if not statement.is_bare_integer]
    if others and all(tree.label for tree in others):
        return [each._replace(is_tree=False) if each.is_bare_integer else each for each in statements]
    return statements


def _teams(
    trees: list[_Statement], labels: Mapping[str, str], task: Task, translator: Translator
) -> list[dict[str, Expr]]:
    """Unlabelled trees take the roles in order. A role that comes again begins the next champion."""
    if not trees:
        raise InputError("it holds no DEAP expression. Write one a line, such as: push = add(ARG0, ARG1)")
    teams: list[dict[str, Expr]] = [{}]
    for tree in trees:
        with about(f"line {tree.line}"):
            next_role = thesis_layout(task).roles[len(teams[-1]) % len(thesis_layout(task).roles)]
            role = labels.get(_plain(tree.label)) if tree.label else next_role
            if role is None:
                raise unknown(f"role for {task.name}", tree.label, labels)
            if role in teams[-1]:
                teams.append({})
            if len(teams) > MAX_CHAMPIONS:
                raise InputError(f"a file may hold at most {MAX_CHAMPIONS:,} champions.")
            teams[-1][role] = translator.parse(tree.body)
    if len(teams[-1]) < len(teams[0]) - 1:
        raise InputError(
            f"{len(teams[-1])} trees are left over after {task.name}'s {len(thesis_layout(task).roles)} roles. "
            "Is the task right?"
        )
    return teams


def _plain(label: str) -> str:
    return label.lower().replace(" ", "")


def _name_lines(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"line {numbers[0]}"
    named = ", ".join(map(str, numbers[:_LINES_NAMED]))
    if len(numbers) > _LINES_NAMED:
        return f"lines {named} and {len(numbers) - _LINES_NAMED:,} more"
    return f"lines {named}"
