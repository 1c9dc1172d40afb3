"""Reading one statement of a rule: `effect` or `if condition: effect`. The text is parsed by `ast` and never run."""

import ast
import math
import warnings
from collections.abc import Callable, Collection, Sequence
from functools import reduce

from memgp.tasks.errors import InputError, quoted, unknown

from ..formulas.expr import MAX_DEPTH
from ..functions.function import Function
from ..functions.own import rule_functions
from ..memories import Choosable
from .printing import INDEXING
from .syntax import Call, Effect, Input, LookUp, Name, Node, Number, Shown, Take, call
from .vocabulary import GET

EXAMPLES = "such as `output = symbol`, `stack.push(symbol)`, `stack.pop()` or `table[symbol] += 1`"
_TOO_DEEP = f"this is nested deeper than the limit of {MAX_DEPTH} levels."


def parse_python(text: str) -> ast.stmt:
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text).body
    except SyntaxError as error:
        problem = _TOO_DEEP if "too many nested" in error.msg else f"{error.msg}, in {quoted(text)}."
        raise InputError(problem) from None
    except (RecursionError, MemoryError):
        raise InputError(_TOO_DEEP) from None
    except ValueError:
        raise InputError("this holds a character that is not text.") from None
    if len(statements) != 1:
        raise InputError(f"a rule has one effect, {EXAMPLES}.")
    return statements[0]


def effect_of(statement: ast.stmt) -> ast.stmt | None:
    """The effect, if the statement has the form of a rule's."""
    if isinstance(statement, ast.If) and len(statement.body) == 1 and not statement.orelse:
        statement = statement.body[0]
    match statement:
        case ast.Assign([ast.Name() | ast.Subscript()]) | ast.AugAssign(ast.Name() | ast.Subscript()):
            return statement
        case ast.Expr(ast.Call(ast.Attribute(ast.Name()))):
            return statement
    return None


def assigned_name(statement: ast.stmt) -> str | None:
    match effect_of(statement):
        case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)):
            return name
    return None


def _form(node: ast.expr) -> tuple[object, Sequence[ast.expr]] | None:
    """What tells the function of this node from all others, and its operands."""
    match node:
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return type(op), (left, right)
        case ast.UnaryOp(op, operand):
            return type(op), (operand,)
        case ast.BoolOp(op, [*first, last]):
            return type(op), (reduce(lambda a, b: ast.BoolOp(op, [a, b]), first), last)
        case ast.IfExp(condition, then, otherwise):
            return ast.IfExp, (condition, then, otherwise)
        case ast.Call(ast.Name(name), args, []):
            return name, args
    return None


def _functions_by_form() -> dict[object, Function]:
    """Each function's own notation says how to know it. It may also be called by its name, as in DEAP's text."""
    by_form: dict[object, Function] = {}
    for function in rule_functions().values():
        form = _form(ast.parse(function.notation.format(*"abc"), mode="eval").body)
        assert form, function
        by_form[form[0]] = by_form[function.name] = function
    return by_form


class StatementReader:
    """`memory_named` gives the memory of a name, or None. `memories` are the names to suggest."""

    def __init__(
        self,
        inputs: Sequence[str],
        names: Collection[str],
        memory_named: Callable[[str], Choosable | None],
        memories: Collection[str],
    ) -> None:
        self._inputs, self._names, self._memory_named, self._memories = inputs, names, memory_named, memories
        self._functions = _functions_by_form()

    def read(self, statement: ast.stmt) -> tuple[Node | None, Effect]:
        """The condition, and the effect."""
        effect = effect_of(statement)
        if effect is None:
            raise InputError(f"a rule has one effect, {EXAMPLES}. It may follow `if condition:`.")
        return self._node(statement.test) if isinstance(statement, ast.If) else None, self._effect(effect)

    def _effect(self, statement: ast.stmt) -> Effect:
        match statement:
            case ast.AugAssign(ast.Name(name) as target, op, value):
                return self._assignment(name, ast.BinOp(target, op, value))
            case ast.Assign([ast.Name(name)], value):
                return self._assignment(name, value)
            case ast.Assign([ast.Subscript(ast.Name(name), key)], value):
                return self._keyed_write(name, key, value, adds=False)
            case ast.AugAssign(ast.Subscript(ast.Name(name), key), ast.Add(), value):
                return self._keyed_write(name, key, value, adds=True)
            case ast.AugAssign(ast.Subscript(ast.Name(name), key), ast.Sub(), value):
                return self._keyed_write(name, key, ast.UnaryOp(ast.USub(), value), adds=True)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), part), args, [])):
                memory = self._memory(name)
                if (part, len(args)) in ((memory.writes, 1), (memory.takes, 0)) and part not in INDEXING:
                    return Effect(name, part, tuple([self._node(arg) for arg in args]))
                raise _misused(memory)
        raise InputError(f"write the effect plainly, {EXAMPLES}.")

    def _assignment(self, name: str, value: ast.expr) -> Effect:
        if not self._memory(name).single:
            raise _misused(self._memory(name))
        return Effect(name, "", (self._node(value),))

    def _keyed_write(self, name: str, key: ast.expr, value: ast.expr, *, adds: bool) -> Effect:
        memory = self._memory(name)
        if not memory.is_keyed:
            raise _misused(memory)
        return Effect(name, memory.writes, (self._node(key), self._node(value)), adds)

    def _memory(self, name: str) -> Choosable:
        if memory := self._memory_named(name):
            return memory
        raise InputError(f"{quoted(name)} is no memory. Declare it in a line of its own, such as `stack {name}`.")

    def _node(self, node: ast.expr, depth: int = 0) -> Node:
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP)
        if (value := number_in(node)) is not None:
            return Number(value)
        match node:
            case ast.Constant(str() as text):
                if text not in self._names:
                    raise unknown_name(text, self._names)
                return Name(text)
            case ast.Name(name):
                return self._word(name)
            case ast.Attribute(ast.Name(name), part):
                if part not in self._memory(name).shown_parts:
                    raise _misused(self._memory(name))
                return Shown(name, part)
            case ast.Subscript(ast.Name(name), cue):
                return self._use(self._memory(name), INDEXING[0], [cue], depth)
            case ast.Call(ast.Attribute(ast.Name(name), part), args, []):
                return self._use(self._memory(name), part, args, depth)
        return self._call(node, depth)

    def _word(self, name: str) -> Node:
        if name in self._inputs:
            return Input(name)
        memory = self._memory_named(name)
        if memory is None:
            advice = f" A symbol stands in quotes: {name!r}." if name in self._names else ""
            raise InputError(f"{unknown('input or memory', name, [*self._inputs, *self._memories])}{advice}")
        if not memory.single:
            raise _misused(memory)
        return Shown(name)

    def _use(self, memory: Choosable, part: str, args: Sequence[ast.expr], depth: int) -> Node:
        if (part, len(args)) == (memory.takes, 0):
            return Take(memory.name, part)
        if len(args) == 1 and (part == memory.looks_up or (part == GET and memory.is_keyed)):
            return LookUp(memory.name, memory.looks_up, args=(self._node(args[0], depth + 1),))
        raise _misused(memory)

    def _call(self, node: ast.expr, depth: int) -> Call:
        form, operands = _form(node) or (None, ())
        if form not in self._functions:
            words = [function.word for function in rule_functions().values() if not function.sign]
            if isinstance(form, str):
                mend = "For a function of your own, name the file that marks it with --task-file."
                raise InputError(f"{unknown('function', form, words)} {mend}")
            signs = " ".join(dict.fromkeys(each.symbol for each in self._functions.values() if each.sign))
            raise InputError(f"rules cannot hold {quoted(ast.unparse(node))}. Use {signs}, or {', '.join(words)}.")
        function = self._functions[form]
        if len(operands) != function.arity:
            raise InputError(f"{function.word} takes {function.arity} numbers, not {len(operands)}.")
        return call(function.name, *[self._node(operand, depth + 1) for operand in operands])


def number_in(node: ast.expr) -> float | None:
    """A plain number, which may have a minus before it."""
    sign = 1.0
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        sign, node = -1.0, node.operand
    match node:
        case ast.Name("inf" | "nan" as word):
            return sign * float(word)
        case ast.Constant(int() | float() as value):
            try:
                return sign * value + 0.0
            except OverflowError:
                return sign * math.inf
    return None


def unknown_name(text: str, names: Collection[str]) -> InputError:
    if not names:
        return InputError(f"{quoted(text)} is no number, and the task has no symbols with names.")
    return unknown("symbol", text, names)


def _misused(memory: Choosable) -> InputError:
    name = memory.name
    uses = [*memory.shows, *([f"{name} = value"] if memory.single else [])]
    if memory.is_keyed:
        uses += [f"{name}[key]", f"{name}[key] = value", f"{name}[key] += value"]
    else:
        forms = ((memory.writes, "value"), (memory.takes, ""), (memory.looks_up, "cue"))
        uses += [f"{name}.{part}({operand})" for part, operand in forms if part]
    return InputError(f"{name} is used as one of: {', '.join(uses)}.")
