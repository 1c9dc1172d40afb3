"""A champion as a Python module with no dependency, which does the same float64 arithmetic."""

from memgp.engine.runtime.agent import PythonStep
from memgp.tasks import Task

from ..champion import Champion
from .python_formulas import formula_parts
from .python_interface import Interface, interface_of

_OPENING = '''class Agent:
    """Call `reset` before each episode, and `act` on each step."""

    def __init__(self):
        self.reset()

    def reset(self):
'''
_STATEMENTS = '''\
{reset}

    def step(self, inputs):
        """Read INPUTS, run the program once, and give the output."""
{body}

    @property
    def memories(self):
        return {{{memories}}}
'''
_MAIN = """if __name__ == "__main__":
    # One step for each line of standard input.
    agent = Agent()
    for line in filter(str.strip, sys.stdin):
        inputs = {inputs}
        print({call})"""


def write_python(champion: Champion) -> str:
    task, step = champion.task, champion.agent.python_step(champion.task)
    interface = interface_of(task, reads_names=step is not None and step.reads_names)
    if step:
        definitions, members, call = step.definitions, _members(step, interface) + interface.act, interface.call
    else:
        definitions, members, call = formula_parts(champion.agent.compile(task), interface)
    definitions = list(dict.fromkeys([*definitions, *interface.definitions]))
    parts = [
        _heading(champion.name, task, interface, needs_deque=any("deque()" in each for each in definitions)),
        *definitions,
        _OPENING + members,
        _MAIN.format(inputs=interface.typed_inputs, call=call),
    ]
    return "\n\n\n".join(parts) + "\n"


def _heading(name: str, task: Task, interface: Interface, needs_deque: bool) -> str:
    imports = ["import math", "import sys", *(["from collections import deque"] if needs_deque else [])]
    constants = [f"NAME = {name!a}", f"TASK = {str(task)!a}", f"INPUTS = {tuple(task.inputs)!a}", *interface.constants]
    use = f'"""A champion exported by memgp. Use it as: agent = Agent(); agent.act({interface.given})."""'
    return "\n\n".join([use, "\n".join(imports), "\n".join(constants)])


def _members(step: PythonStep, interface: Interface) -> str:
    variables = ", ".join(step.inputs) if len(step.inputs) > 1 else f"[{step.inputs[0]}]"
    return _STATEMENTS.format(
        reset=_in_method(step.reset or ["pass"]),
        body=_in_method([f"{variables} = {interface.reading}", *step.body]),
        memories=", ".join(f"{name!a}: {attribute}" for name, attribute in step.memories.items()),
    )


def _in_method(lines: list[str]) -> str:
    return "\n".join(f"        {line}" for line in lines)
