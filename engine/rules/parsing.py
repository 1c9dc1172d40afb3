"""Reading a program of rules from its text. A mistake is named with its line."""

import ast
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, quoted

from ..formulas.expr import MAX_NODES
from ..functions.numbers import wrapped
from ..memories import CHOOSABLE_KINDS, Choosable, Register
from ..memories.choosable import MAX_ITEMS, MAX_MEMORIES, MAX_MODULUS
from ..runtime.layout import output_roles
from .guards import QUOTED, read_guard, split_rule
from .listing import MAX_RULES, Listing, is_output
from .printing import as_float, implied_kind
from .statements import StatementReader, assigned_name
from .syntax import Rule
from .vocabulary import CAPACITY, MODULO, START, check_memory_name, spellings

_MAX_CHARACTERS = 60 * MAX_NODES
_DECLARATION = re.compile(rf"({'|'.join([START, MODULO, CAPACITY, *CHOOSABLE_KINDS])})\s+(\w.*)", re.IGNORECASE)


class _Line(NamedTuple):
    """`above` has the comment lines since the last rule."""

    number: int
    code: str
    comment: str
    above: tuple[str, ...]

    @property
    def place(self) -> str:
        return f"line {self.number}"


def parse_listing(text: str, task: Task) -> Listing:
    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"the program has more than the limit of {MAX_NODES:,} nodes.")
    declarations, rule_lines, header = _sorted_lines(text)
    if len(rule_lines) > MAX_RULES:
        raise InputError(f"the program has {len(rule_lines):,} rules; the limit is {MAX_RULES}.")
    inputs, lexicon = spellings(tuple(task.inputs)), task.lexicon
    memories = _Memories(inputs, output_roles(task.output_count))

    # A line may use a memory that a later line brings in, so the kinds are settled first.
    for line, word, rest in declarations:
        with about(line.place):
            memories.declare(word, rest)
    statements: list[tuple[list[str] | None, ast.stmt]] = []
    for line in rule_lines:
        with about(line.place):
            statements.append(split_rule(line.code))
            memories.note_assignment(assigned_name(statements[-1][1]))

    reader, rules = StatementReader(inputs, lexicon.names, memories.named, memories.known), []
    for line, (words, statement) in zip(rule_lines, statements, strict=True):
        with about(line.place):
            guard = None if words is None else read_guard(words, inputs, lexicon)
            condition, effect = reader.read(statement)
        rules.append(Rule(effect, guard, condition, line.above, line.comment))
    for line, word, rest in declarations:
        with about(line.place):
            memories.set_bound(word, rest)

    listing = Listing(memories.finished(), tuple(rules), header)
    if listing.size > MAX_NODES:
        raise InputError(f"the program has {listing.size:,} nodes; the limit is {MAX_NODES:,}.")
    return listing


def _sorted_lines(text: str) -> tuple[list[tuple[_Line, str, str]], list[_Line], tuple[str, ...]]:
    """The declarations with their first word and the rest; the rules; and the comments that belong to no rule."""
    declarations, rules, header = [], list[_Line](), list[str]()
    waiting: list[str] = []
    for number, code, comment in _without_comments(text):
        if declared := _DECLARATION.fullmatch(code):
            declarations.append((_Line(number, code, "", ()), declared[1].lower(), declared[2]))
            header += [*waiting, *([comment] if comment else [])]
        elif code:
            rules.append(_Line(number, code, comment or "", tuple(waiting)))
        elif comment is not None:
            waiting.append(comment)
        waiting = [] if code else waiting
    return declarations, rules, (*header, *waiting)


def _without_comments(text: str) -> Iterator[tuple[int, str, str | None]]:
    for number, line in enumerate(text.splitlines(), 1):
        mark = next((found for found in re.finditer(f"{QUOTED}|#", line) if found[0] == "#"), None)
        if mark is None:
            yield number, line.strip(), None
        else:
            yield number, line[: mark.start()].strip(), line[mark.end() :].strip()


class _Memories:
    """A name that is assigned to is a register, and one such as `stack2` has the kind that it says, unless declared."""

    def __init__(self, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        self._inputs, self._outputs = inputs, outputs
        self.known: dict[str, Choosable] = {name: Register(name) for name in outputs}
        self._stated: set[tuple[str, str]] = set()

    def named(self, name: str) -> Choosable | None:
        if name not in self.known and name not in self._inputs and implied_kind(name) in CHOOSABLE_KINDS:
            self._add(name, implied_kind(name))
        return self.known.get(name)

    def note_assignment(self, name: str | None) -> None:
        if name is not None and name not in self.known:
            self._add(name, Register.kind)

    def declare(self, word: str, rest: str) -> None:
        if word in CHOOSABLE_KINDS:
            for name in _names_in(rest):
                if name in self.known and self.known[name].kind != word:
                    raise InputError(f"{name} is a {self.known[name].noun} already. Give this one another name.")
                self.known[name] = self.known.get(name) or self._add(name, word)
        elif word == START:
            for name, value in _starts_in(rest):
                self.note_assignment(name)
                self._state(name, START, self.known[name].single, start=value)

    def set_bound(self, word: str, rest: str) -> None:
        if word not in (MODULO, CAPACITY):
            return
        most = MAX_MODULUS if word == MODULO else MAX_ITEMS
        digits, *names = _names_in(rest)
        if not (re.fullmatch("[0-9]{1,9}", digits) and 1 <= int(digits) <= most and names):
            raise InputError(f"after {word} come a whole number from 1 to {most:,} and the memories that it is for.")
        for name in names:
            if name not in self.known:
                raise InputError(f"no rule uses a memory {quoted(name)}. The memories are: {', '.join(self.known)}.")
            if word == MODULO:
                self._state(name, MODULO, True, modulus=int(digits))
            else:
                self._state(name, CAPACITY, self.known[name].has_capacity, capacity=int(digits))

    def finished(self) -> tuple[Choosable, ...]:
        return tuple(with_start_wrapped(memory) for memory in self.known.values())

    def _state(self, name: str, word: str, is_allowed: bool, **stated: float) -> None:
        if not is_allowed:
            raise InputError(f"the {self.known[name].noun} {name} takes no `{word}`. Leave it out of this line.")
        if (name, word) in self._stated:
            raise InputError(f"`{word}` is given twice for {name}. Remove one.")
        self._stated.add((name, word))
        self.known[name] = replace(self.known[name], **stated)  # type: ignore[arg-type]

    def _add(self, name: str, kind: str) -> Choosable:
        check_memory_name(name, self._inputs)
        if is_output(name):
            raise InputError(f"the task has no {name}. Its outputs are: {', '.join(self._outputs)}.")
        if len(self.known) - len(self._outputs) == MAX_MEMORIES:
            raise InputError(f"{name} is one memory more than the limit of {MAX_MEMORIES}.")
        self.known[name] = CHOOSABLE_KINDS[kind](name)
        return self.known[name]


def with_start_wrapped(memory: Choosable) -> Choosable:
    return replace(memory, start=wrapped(memory.start, memory.modulus)) if memory.modulus else memory


def _names_in(text: str) -> list[str]:
    return text.replace(",", " ").replace(":", " ").split()


def _starts_in(text: str) -> Iterator[tuple[str, float]]:
    for part in text.split(","):
        name, _, number = (side.strip() for side in part.partition("="))
        value = as_float(number)
        if value is None or not math.isfinite(value):
            raise InputError(
                f"a register starts at a number, as in `start factor = 1`, and not {quoted(part.strip())}."
            )
        yield name, value + 0.0
