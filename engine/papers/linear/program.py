"""A recurrent linear program: instructions on registers that keep their values from step to step."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import msgspec

from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, quoted
from memgp.tasks.teacher import ACTIONS

from ...formulas.expr import FUNCTIONS, Expr, argument, call, constant
from ...formulas.latex import equation_rows, latex_of_text
from ...formulas.notation import formula
from ...functions.builtin import COPY
from ...runtime.agent import Line, WithoutRules, number
from ...runtime.data import typed
from ...runtime.equation import Equation
from ...runtime.graph import Edge, Graph, Node
from ...runtime.layout import thesis_layout
from ...runtime.program import Builder, Program
from ...runtime.shrinker import Algebra, Shrinker
from .equations import instruction_equations
from .readout import Readout

# In the order of their op codes. `/` is protected division, the paper's `%`.
OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "protected_div"}
MAX_INSTRUCTIONS, MAX_REGISTERS, MAX_FORMULA_NODES = 2000, 32, 150

_OPERAND = r"R\d{1,3}|ARG\d{1,3}|[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:E[-+]?\d+)?"
_INSTRUCTION = re.compile(rf"R(\d{{1,3}})=(?:R\1([-+*/%]))?({_OPERAND})", re.ASCII)


class Statement(NamedTuple):
    """`R<target> = R<target> <sign> <operand>`, or with no sign `R<target> = <operand>`."""

    target: int
    sign: str
    operand: str

    def text(self, operand: str) -> str:
        if self.sign:
            return f"R{self.target} = R{self.target} {self.sign} {operand}"
        return f"R{self.target} = {operand}"


class _Stored(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    instructions: list[str]
    registers: int = 4
    readout: Readout | None = None


@dataclass(frozen=True)
class LinearProgram(WithoutRules):
    """The output is R0, or the readout's. On a list task, R0 to R3 are the four bids."""

    method: ClassVar[str] = "linear"
    file_key: ClassVar[str] = "program"
    file_format: ClassVar[int] = 1
    text: ClassVar[None] = None
    lists_lines: ClassVar[bool] = True
    tidies_by_algebra: ClassVar[bool] = False

    statements: tuple[Statement, ...]
    registers: int = 4
    readout: Readout | None = None

    @property
    def size(self) -> int:
        return len(self.statements)

    def read_names(self, task: Task) -> tuple[str, ...]:
        """What the instructions can read: the inputs, then the registers."""
        inputs = tuple(self.readout.input_weights) if self.readout else thesis_layout(task, states=()).reads
        return (*inputs, *self._register_names)

    def _index(self, operand: str, inputs: int) -> int | None:
        if operand.startswith("ARG"):
            return int(operand[3:])
        return inputs + int(operand[1:]) if operand.startswith("R") else None

    @property
    def _register_names(self) -> tuple[str, ...]:
        return tuple(f"R{index}" for index in range(self.registers))

    def compile(self, task: Task) -> Program:
        readout, states = self.readout, self._register_names
        if readout:
            states += readout.states
        builder = Builder(layout := thesis_layout(task, states))
        inputs = builder.width - len(states)
        current = list(range(inputs + self.registers))
        next_kept: list[int] = []
        if readout:
            scaled, next_kept = readout.emit_inputs(builder)
            current[:inputs], inputs = scaled, len(scaled)
        shown = [self._emit(builder, statement, current, inputs) for statement in self.statements]
        registers = current[inputs:]
        if readout:
            registers, output = readout.emit(builder, current[:inputs], registers)
            deciding = [output]
        else:
            deciding = registers[: len(layout.deciding_roles)]
        return builder.finish([*deciding, *registers, *next_kept], shown)

    def _emit(self, builder: Builder, statement: Statement, current: list[int], inputs: int) -> int:
        """`current` says where each input's and register's value is by now, and is kept so."""
        target, index = inputs + statement.target, self._index(statement.operand, inputs)
        source = builder.constant(float(statement.operand)) if index is None else current[index]
        if statement.sign:
            current[target] = builder.emit(FUNCTIONS[OPERATORS[statement.sign]].op, current[target], source)
        else:
            current[target] = builder.emit(COPY, source)
        return current[target]

    def without_dead_code(self, task: Task) -> "LinearProgram":
        program = self.compile(task)
        live = program.live_registers()
        kept = [
            statement for statement, register in zip(self.statements, program.shown, strict=True) if register in live
        ]
        return replace(self, statements=tuple(kept))

    def lines(self, task: Task) -> list[Line]:
        names = self.read_names(task)
        lines = []
        for statement in self.statements:
            index = self._index(statement.operand, len(names) - self.registers)
            operand = number(float(statement.operand)) if index is None else names[index]
            lines.append(Line("program", statement.text(operand)))
        return lines

    def recurrence(self, task: Task) -> dict[int, Expr | None]:
        """The next value of each register that matters, as a tree over `read_names`; None if too large."""
        inputs = len(self.read_names(task)) - self.registers
        trees: list[Expr | None] = [argument(index) for index in range(inputs + self.registers)]
        for target, sign, operand in self.statements:
            index = self._index(operand, inputs)
            left = trees[inputs + target]
            tree = constant(float(operand)) if index is None else trees[index]
            if sign:
                tree = call(OPERATORS[sign], left, tree) if left and tree else None
            trees[inputs + target] = tree if tree and tree.size <= MAX_FORMULA_NODES else None
        written = {statement.target for statement in self.without_dead_code(task).statements}
        return {register: trees[inputs + register] for register in sorted(written)}

    def formulas(self, task: Task) -> dict[str, str]:
        return self._formulas(task, self.recurrence(task))

    def simplified_formulas(self, task: Task, algebra: Algebra) -> dict[str, str]:
        recurrence = {register: algebra(tree) if tree else None for register, tree in self.recurrence(task).items()}
        return self._formulas(task, recurrence)

    def _formulas(self, task: Task, recurrence: dict[int, Expr | None]) -> dict[str, str]:
        names, formulas = self.read_names(task), {}
        for register, tree in recurrence.items():
            text = formula(tree, names) if tree else "(too long: see the instructions)"
            formulas[f"R{register}'"] = self.readout.describe_bounds(register, text) if self.readout else text
        if thesis_layout(task).bid_list:
            return formulas | {action: f"R{register}'" for register, action in enumerate(ACTIONS)}
        if not (readout := self.readout):
            return formulas | {"output": "R0'"}
        before, after = readout.describe(task.inputs[0])
        return before | formulas | after

    def memory_kinds(self, task: Task) -> list[str]:
        return self.compile(task).layout.given_kinds

    def memory_notes(self, task: Task) -> dict[str, str]:
        return {}

    def equations(self, task: Task, program: Program, place: int, registers: Sequence[float]) -> list[Equation]:
        return instruction_equations(self, task, program, place, registers)

    def diagram(self, task: Task) -> str | None:
        return None

    def editable(self, task: Task) -> dict[str, str] | None:
        return None

    def edited(self, texts: Mapping[str, str], task: Task) -> Self:
        raise InputError("only trees are edited as text. A linear program is plain JSON in its file.")

    def states_after_line(self, line: int, before: Sequence[float], line_values: Sequence[float]) -> list[float] | None:
        after = list(before)
        for statement, value in zip(self.statements[: line + 1], line_values, strict=False):
            after[statement.target] = value
        return after

    def tidied(self, shrinker: Shrinker) -> "LinearProgram":
        return self.without_dead_code(shrinker.task)

    def pruned(self, shrinker: Shrinker) -> "LinearProgram":
        """Try it without each instruction, last first."""
        program = self
        for index in reversed(range(self.size)):
            if shrinker.late:
                break
            smaller = replace(program, statements=program.statements[:index] + program.statements[index + 1 :])
            if shrinker.accept(smaller):
                program = smaller
        return program

    def graph(self, task: Task) -> Graph:
        """Which instruction feeds which. A dashed edge carries a register into the next step."""
        names = self.read_names(task)
        reads = {name: f"read{index}" for index, name in enumerate(names)}
        writers = dict(reads)
        parts: list[Node | Edge] = [Node(node, name, "box") for name, node in reads.items()]
        for index, (statement, line) in enumerate(zip(self.statements, self.lines(task), strict=True)):
            node, target, operand = f"line{index}", f"R{statement.target}", statement.operand
            source = names[int(operand[3:])] if operand.startswith("ARG") else operand
            parts.append(Node(node, line.text))
            if statement.sign:
                parts.append(Edge(writers[target], node))
            if source in writers:
                parts.append(Edge(writers[source], node))
            writers[target] = node
        for name, read in reads.items():
            if writers[name] != read:
                parts.append(Edge(writers[name], read, style="dashed", leads_back=True))
        return Graph(parts)

    def latex(self, task: Task) -> list[str]:
        return equation_rows({part: latex_of_text(text) for part, text in self.formulas(task).items()})

    def deap_text(self) -> str | None:
        return None

    def to_data(self) -> Any:
        texts = [statement.text(statement.operand) for statement in self.statements]
        stored = msgspec.json.decode(msgspec.json.encode(_Stored(texts, self.registers, self.readout)))
        return {"registers": self.registers} | stored

    @classmethod
    def from_data(cls, data: Any, task: Task) -> Self:
        stored = typed(data, _Stored)
        layout = thesis_layout(task, states=())
        fewest, readout = len(layout.deciding_roles), stored.readout
        if not fewest <= stored.registers <= MAX_REGISTERS:
            raise InputError(f"registers must be from {fewest} to {MAX_REGISTERS} on {task.name}.")
        if len(stored.instructions) > MAX_INSTRUCTIONS:
            raise InputError(f"the program has more than the limit of {MAX_INSTRUCTIONS:,} instructions.")
        if readout and not _fits(readout, stored.registers, task):
            raise InputError("a readout belongs to a forecast, and has a weight and bounds for each register.")
        counts = {"R": stored.registers, "ARG": len(readout.input_weights if readout else layout.reads)}
        statements = []
        for line, text in enumerate(stored.instructions, 1):
            with about(f"instruction {line}"):
                statements.append(_parse(text, counts))
        return cls(tuple(statements), stored.registers, readout)


def _fits(readout: Readout, registers: int, task: Task) -> bool:
    return task.wants == "forecast" and len(readout.weights) == len(readout.bounds) == registers


def _parse(text: str, counts: dict[str, int]) -> Statement:
    compact = "".join(text.upper().split())
    match = _INSTRUCTION.fullmatch(compact) if len(compact) < 100 else None
    if not match:
        raise InputError(f"{quoted(text)} is not of the form R0 = R0 + R1, R0 = R0 * ARG0 or R0 = 5.")
    for kind, index in re.findall(r"(ARG|R)(\d+)", compact):
        if int(index) >= counts[kind]:
            raise InputError(f"there is no {kind}{index}: the last is {kind}{counts[kind] - 1}.")
    operand = match[3] if match[3][0] in "AR" else match[3].lower()
    return Statement(int(match[1]), (match[2] or "").replace("%", "/"), operand)
