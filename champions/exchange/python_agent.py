"""The class `Agent` of an exported champion. It calls the module's function `program` on each step."""

from memgp.engine.memories import Choosable
from memgp.engine.runtime.layout import Layout
from memgp.engine.teams.naming import deap_name

_OPENING = '''class Agent:
    """Call `reset` before each episode, and `act` on each step."""

    def __init__(self):
        self.reset()

    def reset(self):
'''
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
_WITH_CHOSEN_MEMORIES = '''\
        self.memories = {{{constructors}}}

    def step(self, inputs):
        """Read INPUTS and the memories as they are, then update every memory, and give the output."""
        shown = [float(value) for memory in self.memories.values() for value in memory.shown()]
        output, updates = program(*map(float, inputs), *shown{look_ups})
        for name, values in updates.items():
            self.memories[name].update(*map(float, values))
        return output
'''
_ACT = '''
    def act(self, inputs):
        """The output, as a float."""
        return float(self.step(inputs))'''
_ACT_WITH_CLASSES = '''
    def act(self, inputs):
        """The answer, as an int from 0 to {last}."""
        return wrapped(self.step(inputs), {classes})'''


def agent_class(layout: Layout, act: str) -> str:
    """`act` is that method's source. An agent with the list has its own."""
    states = [0.0] * (len(layout.reads) - len(layout.inputs) - len(layout.ends))
    if layout.bid_list:
        return _OPENING + _WITH_LIST.format(state=states, ends=[0 if end == "head" else -1 for end in layout.ends])
    if layout.chosen:
        memories = chosen_memories(layout)
        body = _WITH_CHOSEN_MEMORIES.format(
            constructors=", ".join(f'"{memory.name}": {memory.constructor}' for memory in memories),
            look_ups="".join(f', self.memories["{each.name}"].{each.function}' for each in memories if each.function),
        )
    else:
        body = _WITH_STATES.format(state=states, idle_ends="0.0, " * len(layout.idle_ends))
    return _OPENING + body + act


def plain_act(classes: int | None) -> str:
    return _ACT_WITH_CLASSES.format(classes=classes, last=classes - 1) if classes else _ACT


def memory_sources(layout: Layout) -> list[str]:
    """What `Agent` needs defined for its memories."""
    return list(dict.fromkeys(memory.source for memory in layout.memories if memory.source))


def chosen_memories(layout: Layout) -> list[Choosable]:
    return [memory for memory in layout.memories if isinstance(memory, Choosable)]


def look_ups(layout: Layout) -> dict[int, str]:
    """The parameter of `program` that looks into each memory that has a function, by the memory's number."""
    numbered = enumerate(chosen_memories(layout))
    return {number: deap_name(look_up_of(memory)) for number, memory in numbered if memory.function}
