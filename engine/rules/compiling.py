"""From rules to the program that the executors run. A rule is worked out in the order in which Python would."""

from dataclasses import replace
from functools import reduce

from memgp.tasks import InputError, Task
from memgp.tasks.errors import quoted

from ..functions.builtin import ADD, AND, AS_NUMBER, COPY, EQ, IF, NOT, OP_OF, OR, WRAP
from ..functions.function import Sort
from ..runtime.layout import Layout
from ..runtime.names import names_of
from ..runtime.program import ABSENT
from ..runtime.rule_program import CALL, LOOK_UP, NO_RULE, TAKE, WHEN, RuleBuilder, RuleProgram
from .flow import NameFlow, function_of
from .listing import Listing, is_output
from .syntax import ASK, Call, Effect, Guard, Input, LookUp, Name, Node, Number, Rule, Shown, Take, Word
from .vocabulary import spellings


def compile_listing(listing: Listing, task: Task) -> RuleProgram:
    """The roles are the outputs, and then the first thing that each other memory shows after the step."""
    return _Compiler(listing, task).program()


class _Compiler:
    def __init__(self, listing: Listing, task: Task) -> None:
        self._listing, self._lexicon, self._flow = listing, task.lexicon, NameFlow(listing, task)
        layout = Layout(
            tuple(task.inputs),
            listing.memories,
            chosen=True,
            classes=task.class_count,
            output_count=task.output_count,
            further_roles=tuple(memory.name for memory in listing.memories if not is_output(memory.name)),
            lexicon=self._lexicon,
        )
        self._builder = RuleBuilder(layout)
        self._inputs = {name: column for column, name in enumerate(spellings(layout.inputs))}
        self._numbers = {memory.name: number for number, memory in enumerate(listing.memories)}
        self._calls: list[str] = []
        # Of the nodes of the rule in hand, by their paths. The condition's begin with 0.
        self._registers: dict[tuple[int, ...], int] = {}

    def program(self) -> RuleProgram:
        effects, node_registers = [], []
        for number, rule in enumerate(self._listing.rules):
            self._registers = {}
            effects.append(self._rule(number, rule))
            node_registers.append(tuple(self._registers[path] for path in sorted(self._registers)))
        self._builder.begin_rule(NO_RULE)
        taps = [self._role(number) for number in range(len(self._listing.memories))]
        program = self._builder.finish(taps, effects)
        return replace(program, calls=tuple(self._calls), node_registers=tuple(node_registers))

    def _role(self, number: int) -> int:
        memory, builder = self._listing.memories[number], self._builder
        if not memory.shows:
            return ABSENT
        value = builder.read(number)
        if not is_output(memory.name):
            return value
        if memory.name in self._flow.memories:
            value = builder.emit(AS_NUMBER, value, value=float(len(self._lexicon.answers)))
        return builder.emit(WRAP, value, value=float(builder.layout.classes)) if builder.layout.classes else value

    def _rule(self, number: int, rule: Rule) -> int:
        """Gives the register of its effect."""
        self._builder.begin_rule(number)
        if rule.guard:
            self._builder.emit(WHEN, self._guard(rule.guard))
        if rule.condition is not None:
            self._builder.emit(WHEN, self._node(rule.condition, (0,)))
        return self._effect(rule.effect)

    def _guard(self, guard: Guard) -> int:
        builder, ask = self._builder, None if guard.input else self._lexicon.ask
        symbol = self._input(guard.input) if guard.input else 0
        tests = [self._symbol_test(symbol, wanted) for wanted in guard.symbols if wanted != ASK]
        if tests:
            tests = [reduce(lambda a, b: builder.emit(OR, a, b), tests)]
        if tests and ask is not None:
            tests = [builder.emit(AND, tests[0], builder.emit(NOT, ask))]
        if ASK in guard.symbols and ask is not None:
            tests.append(ask)
        return reduce(lambda a, b: builder.emit(OR, a, b), tests)

    def _symbol_test(self, symbol: int, wanted: Number | Name | Word) -> int:
        if isinstance(wanted, Word):
            return self._builder.emit(EQ, symbol, self._builder.emit(AS_NUMBER, symbol))
        return self._builder.emit(EQ, symbol, self._constant(wanted))

    def _effect(self, effect: Effect) -> int:
        builder, number = self._builder, self._numbers[effect.memory]
        memory = self._listing.memories[number]
        if not effect.args:
            return builder.emit(TAKE, value=float(number))
        sort = Sort.ANY if memory.holds_names else Sort.NUMBER
        if not memory.is_keyed:
            return builder.write(number, self._operand(effect.args[0], sort, (1,)))
        if not effect.adds:
            value = self._operand(effect.args[1], sort, (2,))
            return builder.write(number, self._operand(effect.args[0], sort, (1,)), value)
        key = self._operand(effect.args[0], sort, (1,))
        held = builder.emit(LOOK_UP, key, value=float(number))
        if memory.name in self._flow.memories:
            held = builder.emit(AS_NUMBER, held)
        return builder.write(number, key, builder.emit(ADD, held, self._operand(effect.args[1], Sort.NUMBER, (2,))))

    def _operand(self, node: Node, sort: Sort, path: tuple[int, ...], taken: int | None = None) -> int:
        register = self._node(node, path, taken)
        is_converted = sort is Sort.NUMBER and self._flow.may_be_name(node)
        return self._builder.emit(AS_NUMBER, register) if is_converted else register

    def _node(self, node: Node, path: tuple[int, ...], taken: int | None = None) -> int:
        """`taken` is true when the branch that holds this node is the one taken. Only then may it pop."""
        builder = self._builder
        match node:
            case Number() | Name():
                register = self._constant(node)
            case Input(name):
                register = builder.emit(COPY, self._input(name))
            case Shown(name, part):
                register = builder.read(self._numbers[name], self._listing.by_name[name].shown_parts.index(part))
            case Take(name):
                register = builder.emit(TAKE, *([] if taken is None else [taken]), value=float(self._numbers[name]))
            case LookUp(name):
                sort = Sort.ANY if self._listing.by_name[name].holds_names else Sort.NUMBER
                cue = self._operand(node.args[0], sort, (*path, 0), taken)
                register = builder.emit(LOOK_UP, cue, value=float(self._numbers[name]))
            case _:
                assert isinstance(node, Call)
                register = self._call(node, path, taken)
        self._registers[path] = register
        return register

    def _call(self, node: Call, path: tuple[int, ...], taken: int | None) -> int:
        function, operands = function_of(node), list[int]()
        for place, (arg, sort) in enumerate(zip(node.args, function.takes, strict=True)):
            is_branch = place > 0 and function.is_lazy and any(isinstance(part, Take) for _, part in arg.walk())
            arg_taken = self._branch(OP_OF[function.name], place, operands[0], taken) if is_branch else taken
            operands.append(self._operand(arg, sort, (*path, place), arg_taken))
        if function.name in OP_OF:
            return self._builder.emit(OP_OF[function.name], *operands)
        self._calls += [] if function.name in self._calls else [function.name]
        return self._builder.emit(CALL, *operands, value=float(self._calls.index(function.name)))

    def _branch(self, op: int, place: int, condition: int, taken: int | None) -> int:
        """What is true when that operand of `if`, `and` or `or` is needed."""
        if (op, place) in ((IF, 2), (OR, 1)):
            condition = self._builder.emit(NOT, condition)
        return condition if taken is None else self._builder.emit(AND, taken, condition)

    def _input(self, name: str) -> int:
        if name not in self._inputs:
            raise InputError(f"the rules read {name}, and the task's inputs are: {', '.join(self._inputs)}.")
        return self._inputs[name]

    def _constant(self, node: Number | Name) -> int:
        if isinstance(node, Number):
            return self._builder.constant(node.value)
        values = names_of(self._lexicon).value_of
        if node.text not in values:
            raise InputError(f"the rules use the symbol {quoted(node.text)}, which this task lacks. Keep its options.")
        return self._builder.constant(values[node.text])
