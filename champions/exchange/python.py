"""A champion as a Python module with no dependency, which does the same float64 arithmetic."""

import keyword
import math
from collections import Counter
from unicodedata import is_normalized

from memgp.engine.functions import builtin as ops
from memgp.engine.functions import numbers as whole
from memgp.engine.runtime.layout import Layout
from memgp.engine.runtime.program import ABSENT, Program
from memgp.engine.teams.naming import deap_name
from memgp.tasks import Task
from memgp.tasks.environments.base import as_reward_task

from ..champion import Champion
from .python_agent import agent_class, chosen_memories, look_ups, memory_sources, plain_act
from .python_spaces import ACT, space_functions

_MOST_INLINED = 60
_FORMS = {
    ops.ADD: "({0} + {1})",
    ops.SUB: "({0} - {1})",
    ops.MUL: "({0} * {1})",
    ops.DIV: "protected_div({0}, {1})",
    ops.CONST: "{value}",
    ops.WEIGH: "({0} + {1} * {value})",
    ops.IF: "({1} if {0} else {2})",
    ops.AND: "({0} and {1})",
    ops.OR: "({0} or {1})",
    ops.NOT: "(not {0})",
    ops.LT: "({0} < {1})",
    ops.EQ: "({0} == {1})",
    ops.MIN: "min({0}, {1})",
    ops.MAX: "max({0}, {1})",
    ops.SIGMOID: "sigmoid({0})",
    ops.TANH: "math.tanh({0})",
    ops.SIN: "math.sin({0})",
    ops.EXP: "exp({0})",
    ops.LOG: "math.log({0})",
    ops.ABS: "abs({0})",
    ops.SQRT: "math.sqrt({0})",
}
# The trees of an agent that chose its memories have no types, so `and` and `or` may meet any numbers.
_UNTYPED_FORMS = _FORMS | {
    ops.AND: "bool({0} and {1})",
    ops.OR: "bool({0} or {1})",
    ops.MOD: "mod({0}, {1})",
    104: "{look_up}({0})",
    ops.WRAP: "wrapped({0}, {classes})",
}
_HELPERS = {
    ops.DIV: "def protected_div(a, b):\n    return 1.0 if b == 0 else a / b",
    ops.SIGMOID: "def sigmoid(z):\n    return 1.0 / (1.0 + math.exp(-max(-60.0, min(60.0, 5.0 * z))))",
    ops.EXP: "def exp(z):\n    return math.inf if z > 709.78 else math.exp(z)",
}
_RESERVED = {"math", "min", "max", "abs", "exp", "sigmoid", "protected_div", "bids", "output", "next_state"}
_RESERVED |= {"bool", "mod", "wrapped", "updates"}

_MAIN = """if __name__ == "__main__":
    # One step for each line of numbers on standard input.
    agent = Agent()
    for line in filter(str.strip, sys.stdin):
        inputs = [float(value) for value in line.replace(",", " ").split()]
        print({call})"""


def write_python(champion: Champion) -> str:
    return python_module(champion.agent.compile(champion.task), champion.name, champion.task)


def python_module(program: Program, name: str, task: Task) -> str:
    program = program.pruned()
    used = {instruction.op for instruction in program.instructions}
    layout = program.layout
    if task.wants == "reward":
        given, functions, act = "observation", space_functions(as_reward_task(task).spaces), ACT
        call = "action_of(agent.step(inputs))"
    else:
        given, functions, act = "inputs", [], plain_act(task.class_count)
        call = "agent.act(inputs)" if layout.chosen or layout.bid_list else "agent.step(inputs)"
    parts = [
        f'"""A champion exported by memgp. Use it as: agent = Agent(); agent.act({given})."""\n\n'
        "import math\nimport sys\n\n"
        f"NAME = {name!a}\nTASK = {str(task)!a}\nINPUTS = {tuple(task.inputs)!a}",
        *(helper for op, helper in _HELPERS.items() if op in used),
        *([whole.SOURCE] if task.class_count or ops.MOD in used else []),
        *memory_sources(layout),
        _function(program),
        *functions,
        agent_class(layout, act),
        _MAIN.format(call=call),
    ]
    return "\n\n\n".join(parts) + "\n"


def _literal(value: float) -> str:
    return repr(value) if math.isfinite(value) else repr(value).replace("inf", "math.inf").replace("nan", "math.nan")


def _parameters(layout: Layout) -> list[str]:
    names: list[str] = []
    for index, name in enumerate(map(deap_name, layout.reads)):
        usable = name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_" and name not in _RESERVED
        # Python reads a name in its normal form, in which it may be another input's, or a keyword.
        names.append(name if usable and is_normalized("NFKC", name) and name not in names else f"_in{index}")
    return names


def _function(program: Program) -> str:
    """A value that is used once and is short stands in its formula; any other gets a name."""
    layout = program.layout
    texts, functions = _parameters(layout), look_ups(layout)
    forms = _UNTYPED_FORMS if layout.chosen else _FORMS
    lines = [f"def program({', '.join([*texts, *functions.values()])}):"]
    uses = Counter(program.taps)
    uses.update(operand for instruction in program.instructions for operand in instruction.operands)
    for register, (op, operands, value) in enumerate(program.instructions, program.width):
        look_up = functions[int(value)] if op == ops.LOOK_UP else ""
        read = [texts[operand] for operand in operands]
        text = forms[op].format(*read, value=_literal(value), look_up=look_up, classes=layout.classes)
        if op != ops.CONST and (uses[register] > 1 or len(text) > _MOST_INLINED):
            lines.append(f"    _{register} = {text}")
            text = f"_{register}"
        texts.append(text)
    return "\n".join([*lines, *_results(program, texts)])


def _results(program: Program, texts: list[str]) -> list[str]:
    """The function's last lines. `texts` has the expression for each register."""
    if program.layout.chosen:
        outputs = ", ".join(texts[tap] for tap in program.deciding_taps)
        return [f"    output = {outputs}", *_updates(program, texts), "    return output, updates"]
    if program.layout.bid_list:
        decision = "bids"
        bids = zip(program.layout.deciding_roles, program.deciding_taps, strict=True)
        lines = ["    bids = {", *(f'        "{role}": {texts[tap]},' for role, tap in bids if tap != ABSENT), "    }"]
    else:
        decision = "output"
        lines = [f"    output = {texts[program.taps[0]]}"]
    others = ", ".join("0.0" if tap == ABSENT else texts[tap] for tap in program.state_taps)
    return [*lines, f"    next_state = [{others}]", f"    return {decision}, next_state"]


def _updates(program: Program, texts: list[str]) -> list[str]:
    lines = ["    updates = {"]
    for memory, places in zip(chosen_memories(program.layout), program.layout.tap_ranges, strict=True):
        values = ", ".join("0.0" if program.taps[place] == ABSENT else texts[program.taps[place]] for place in places)
        lines.append(f'        "{memory.name}": [{values}],  # {", ".join(memory.roles)}')
    return [*lines, "    }"]
