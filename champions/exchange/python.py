"""A champion as a Python module with no dependency, which does the same float64 arithmetic."""

import keyword
import math
from collections import Counter

from memgp.engine.runtime import program as ops
from memgp.engine.runtime.program import ABSENT, Program
from memgp.tasks.teacher import ACTIONS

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

_LIST_AGENT = '''class Agent:
    """Make a new one for each episode."""

    def __init__(self):
        self.state = {state}
        self.memory = []
        self.popped = None

    def step(self, inputs, item=0.0):
        """Read INPUTS, act on the list, and give the action's name. `item` is what a push stores."""
        ends = [self.memory[end] if self.memory else 0.0 for end in {ends}]
        self.bids, self.state = program(*map(float, inputs), *map(float, ends), *self.state)
        # The highest bid wins, a tie goes to the earliest, and a NaN beats every number.
        action = max(self.bids, key=lambda name: (math.isnan(self.bids[name]), self.bids[name]))
        self.popped = None
        if action == "push":
            self.memory.append(item)
        elif action != "no_op" and self.memory:
            self.popped = self.memory.pop(0 if action == "pop_head" else -1)
        return action'''
_OUTPUT_AGENT = '''class Agent:
    """Make a new one for each episode."""

    def __init__(self):
        self.state = {state}

    def step(self, inputs):
        """Read INPUTS, and give the output."""
        output, self.state = program(*map(float, inputs), *self.state)
        return output'''
_MAIN = """if __name__ == "__main__":
    # One step for each line of numbers on standard input.
    agent = Agent()
    for line in filter(str.strip, sys.stdin):
        inputs = [float(value) for value in line.replace(",", " ").split()]
        print(agent.step(inputs{item}))"""


def write_python(champion: Champion) -> str:
    task, program = champion.task, champion.agent.compile(champion.task).pruned()
    used = {instruction.op for instruction in program.instructions}
    ends = [0 if name == "head" else -1 for name in task.list_ends]
    agent = (_LIST_AGENT if task.uses_list else _OUTPUT_AGENT).format(state=[0.0] * len(program.states), ends=ends)
    parts = [
        '"""A champion exported by memgp. Use it as: agent = Agent(); agent.step(inputs)."""\n\n'
        "import math\nimport sys\n\n"
        f"NAME = {champion.name!a}\nTASK = {str(task)!a}\nINPUTS = {tuple(task.inputs)!a}",
        *(helper for op, helper in _HELPERS.items() if op in used),
        _function(program, task.uses_list),
        agent,
        _MAIN.format(item=", inputs[-1]" * task.uses_list),
    ]
    return "\n\n\n".join(parts) + "\n"


def _literal(value: float) -> str:
    return repr(value) if math.isfinite(value) else repr(value).replace("inf", "math.inf").replace("nan", "math.nan")


def _function(program: Program, has_bids: bool) -> str:
    """A value that is used once and is short stands in its formula; any other gets a name."""
    texts = []
    for index, name in enumerate((*program.inputs, *program.states)):
        usable = name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_" and name not in _RESERVED
        texts.append(name if usable and name not in texts else f"_in{index}")
    lines = [f"def program({', '.join(texts)}):"]
    uses = Counter(
        [*program.taps, *(operand for instruction in program.instructions for operand in instruction.operands)]
    )
    for op, operands, value in program.instructions:
        text = _FORMS[op].format(*(texts[operand] for operand in operands), value=_literal(value))
        if op != ops.CONST and (uses[len(texts)] > 1 or len(text) > _MOST_INLINED):
            lines.append(f"    _{len(texts)} = {text}")
            text = f"_{len(texts)}"
        texts.append(text)
    if has_bids:
        bids = [(role, tap) for role, tap in zip(ACTIONS, program.taps, strict=False) if tap != ABSENT]
        lines += ["    bids = {", *(f'        "{role}": {texts[tap]},' for role, tap in bids), "    }"]
    else:
        lines.append(f"    output = {texts[program.taps[0]]}")
    lines.append(
        f"    next_state = [{', '.join('0.0' if tap == ABSENT else texts[tap] for tap in program.state_taps)}]"
    )
    return "\n".join([*lines, f"    return {'bids' if has_bids else 'output'}, next_state"])
