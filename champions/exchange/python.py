"""A champion as a Python module with no dependency, which does the same float64 arithmetic."""

import keyword
import math
from collections import Counter

from memgp.engine.runtime import program as ops
from memgp.engine.runtime.layout import Layout
from memgp.engine.runtime.program import ABSENT, Program
from memgp.tasks import Task

from ..champion import Champion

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
_HELPERS = {
    ops.DIV: "def protected_div(a, b):\n    return 1.0 if b == 0 else a / b",
    ops.SIGMOID: "def sigmoid(z):\n    return 1.0 / (1.0 + math.exp(-max(-60.0, min(60.0, 5.0 * z))))",
    ops.EXP: "def exp(z):\n    return math.inf if z > 709.78 else math.exp(z)",
}
_RESERVED = {"math", "min", "max", "abs", "exp", "sigmoid", "protected_div", "bids", "output", "next_state"}

_AGENT = '''class Agent:
    """Make a new one for each episode."""

    def __init__(self):
        self.memories = [
{constructors}        ]

    @property
    def state(self):
        return [value for memory in self.memories[{first_state}:] for value in memory.shown()]

    def _compute(self, inputs):
        shown = [value for memory in self.memories for value in memory.shown()]
        decision, values = program(*map(float, inputs), {idle_ends}*map(float, shown))
{updates}        return decision'''
_LIST_STEP = '''
    @property
    def memory(self):
        return self.memories[0].items

    @property
    def popped(self):
        return self.memories[0].popped

    def step(self, inputs, item=0.0):
        """Read INPUTS, act on the list, and give the action's name. `item` is what a push stores."""
        self.bids = self._compute(inputs)
        self.memories[0].update(self.bids, item)
        return self.memories[0].action'''
_OUTPUT_STEP = '''
    def step(self, inputs):
        """Read INPUTS, and give the output."""
        return self._compute(inputs)'''
_MAIN = """if __name__ == "__main__":
    # One step for each line of numbers on standard input.
    agent = Agent()
    for line in filter(str.strip, sys.stdin):
        inputs = [float(value) for value in line.replace(",", " ").split()]
        print(agent.step(inputs{item}))"""


def write_python(champion: Champion) -> str:
    return python_module(champion.agent.compile(champion.task), champion.name, champion.task)


def python_module(program: Program, name: str, task: Task) -> str:
    program = program.pruned()
    used = {instruction.op for instruction in program.instructions}
    layout = program.layout
    parts = [
        '"""A champion exported by memgp. Use it as: agent = Agent(); agent.step(inputs)."""\n\n'
        "import math\nimport sys\n\n"
        f"NAME = {name!a}\nTASK = {str(task)!a}\nINPUTS = {tuple(task.inputs)!a}",
        *(helper for op, helper in _HELPERS.items() if op in used),
        *dict.fromkeys(memory.source for memory in layout.memories),
        _function(program),
        _agent(layout),
        _MAIN.format(item=", inputs[-1]" if layout.bid_list else ""),
    ]
    return "\n\n\n".join(parts) + "\n"


def _agent(layout: Layout) -> str:
    """`program` gives the decision, and the values of all the other roles, of which each memory takes its share."""
    deciding, updates = len(layout.deciding_roles), []
    for index, (memory, places) in enumerate(zip(layout.memories, layout.tap_ranges, strict=True)):
        if not memory.acts:
            values = ", ".join(f"values[{place - deciding}]" for place in places)
            updates.append(f"        self.memories[{index}].update({values})\n")
    common = _AGENT.format(
        constructors="".join(f"            {memory.constructor},\n" for memory in layout.memories),
        first_state=1 if layout.bid_list else 0,
        idle_ends="".join("0.0, " for _ in layout.idle_ends),
        updates="".join(updates),
    )
    return f"{common}\n{_LIST_STEP if layout.bid_list else _OUTPUT_STEP}"


def _literal(value: float) -> str:
    return repr(value) if math.isfinite(value) else repr(value).replace("inf", "math.inf").replace("nan", "math.nan")


def _parameters(layout: Layout) -> list[str]:
    names: list[str] = []
    for index, name in enumerate(layout.reads):
        usable = name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_" and name not in _RESERVED
        names.append(name if usable and name not in names else f"_in{index}")
    return names


def _function(program: Program) -> str:
    """A value that is used once and is short stands in its formula; any other gets a name."""
    texts = _parameters(program.layout)
    lines = [f"def program({', '.join(texts)}):"]
    uses = Counter(program.taps)
    uses.update(operand for instruction in program.instructions for operand in instruction.operands)
    for register, (op, operands, value) in enumerate(program.instructions, program.width):
        text = _FORMS[op].format(*(texts[operand] for operand in operands), value=_literal(value))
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
