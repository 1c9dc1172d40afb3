"""The papers' agents in an exported module: a function `program` of formulas, which `Agent` calls on each step."""

import keyword
import math
from collections import Counter
from unicodedata import is_normalized

from memgp.engine.functions import builtin as ops
from memgp.engine.functions.function import Function
from memgp.engine.functions.sources import MODULE_NAMES, function_sources
from memgp.engine.runtime.layout import Layout
from memgp.engine.runtime.program import ABSENT, Program

from .python_interface import Interface

_MOST_INLINED = 60
_RESERVED = MODULE_NAMES | {"bids", "output", "next_state"}
# Users read and assign `state`, `memory` and `popped`, so these stay plain attributes.
_WITH_LIST = '''\
        self.state = {state}
        self.memory = []
        self.popped = None

    def step(self, inputs, item=0.0):
        """Read INPUTS, act on the list, and give the action's name. `item` is what a push stores."""
        ends = [self.memory[end] if self.memory else 0.0 for end in {ends}]
        self.bids, self.state = program(*map(float, inputs), *map(float, ends), *self.state)
        action, self.popped = apply_bids(self.memory, self.bids, item)
        return action

    def act(self, inputs, item=None):
        """As `step`, but a push stores the last input unless an item is given."""
        return self.step(inputs, float(inputs[-1] if item is None else item))'''
_WITH_STATES = '''\
        self.state = {state}

    def step(self, inputs):
        """Read INPUTS, and give the output."""
        output, self.state = program(*map(float, inputs), {idle_ends}*self.state)
        return output
'''


def formula_parts(program: Program, interface: Interface) -> tuple[list[str], str, str]:
    """The module's definitions, the members of `Agent` from the body of `reset` on, and what the script prints."""
    program = program.pruned()
    layout, used = program.layout, [ops.FUNCTIONS[instruction.op] for instruction in program.instructions]
    definitions = [source for function in used if function.helpers for source in function_sources(function)]
    definitions += [*(memory.source for memory in layout.memories if memory.source), _function(program)]
    states = [0.0] * (len(layout.reads) - len(layout.inputs) - len(layout.ends))
    if layout.bid_list:
        ends = [0 if end == "head" else -1 for end in layout.ends]
        return definitions, _WITH_LIST.format(state=states, ends=ends), interface.call
    members = _WITH_STATES.format(state=states, idle_ends="0.0, " * len(layout.idle_ends))
    return definitions, members + interface.act, "agent.step(inputs)"


def _form(function: Function) -> str:
    """Python's own sign or word where it means the same, and else the function's meaning."""
    if function.helpers:
        return function.python
    if function.sign:
        return f"({function.sign})"
    form = function.notation if function.word else function.python
    return f"({form})" if " + " in form else form


def _literal(value: float) -> str:
    return repr(value) if math.isfinite(value) else repr(value).replace("inf", "math.inf").replace("nan", "math.nan")


def _parameters(layout: Layout) -> list[str]:
    names: list[str] = []
    for index, name in enumerate(read.replace(".", "_") for read in layout.reads):
        usable = name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_" and name not in _RESERVED
        # Python reads a name in its normal form, in which it may be another input's, or a keyword.
        names.append(name if usable and is_normalized("NFKC", name) and name not in names else f"_in{index}")
    return names


def _function(program: Program) -> str:
    """A value that is used once and is short stands in its formula; any other gets a name."""
    texts = _parameters(program.layout)
    lines = [f"def program({', '.join(texts)}):"]
    uses = Counter(program.taps)
    uses.update(operand for instruction in program.instructions for operand in instruction.operands)
    for register, (op, operands, value) in enumerate(program.instructions, program.width):
        text = _form(ops.FUNCTIONS[op]).format(*[texts[operand] for operand in operands], value=_literal(value))
        if op != ops.CONST and (uses[register] > 1 or len(text) > _MOST_INLINED):
            lines.append(f"    _{register} = {text}")
            text = f"_{register}"
        texts.append(text)
    return "\n".join([*lines, *_results(program, texts)])


def _results(program: Program, texts: list[str]) -> list[str]:
    """The function's last lines. `texts` has the expression for each register."""
    if program.layout.bid_list:
        decision = "bids"
        bids = zip(program.layout.deciding_roles, program.deciding_taps, strict=True)
        lines = ["    bids = {", *(f'        "{role}": {texts[tap]},' for role, tap in bids if tap != ABSENT), "    }"]
    else:
        decision = "output"
        lines = [f"    output = {texts[program.taps[0]]}"]
    others = ", ".join("0.0" if tap == ABSENT else texts[tap] for tap in program.state_taps)
    return [*lines, f"    next_state = [{others}]", f"    return {decision}, next_state"]
