"""Every kind of memory acts alike in plain Python, compiled, and exported. A new one is tested once it is in KINDS."""

import random

import pytest

from memgp.champions.exchange.python import python_module
from memgp.engine import Trace
from memgp.engine.functions.builtin import ADD, MUL, SUB
from memgp.engine.memories import KINDS, Choosable
from memgp.engine.runtime.acting import PlainRun
from memgp.engine.runtime.layout import Layout
from memgp.engine.runtime.program import Builder
from memgp.engine.runtime.rule_program import LOOK_UP
from memgp.tasks import Copy, Parity

# Only for kinds that show the agent nothing by default.
SHOWING = {"list": {"ends": ("head", "tail")}}


def random_program(layout, rng):
    """The output adds up all that is read, so that no memory is dead."""
    builder = Builder(layout)
    total = builder.constant(0)
    for read in range(builder.width):
        total = builder.emit(ADD, total, read)
    if layout.memories[0].function:
        total = builder.emit(ADD, total, builder.emit(LOOK_UP, 0, value=0.0))

    def value():
        scaled = builder.emit(MUL, rng.randrange(builder.width), builder.constant(rng.choice([-1, 0.5, 1])))
        return builder.emit(rng.choice([ADD, SUB]), scaled, rng.randrange(builder.width))

    return builder.finish([total if role in layout.outputs else value() for role in layout.roles], [])


@pytest.mark.parametrize("kind", KINDS)
def test_plain_compiled_and_exported_agree(kind):
    memory = KINDS[kind](name="it", **SHOWING.get(kind, {}))
    task = Copy() if memory.acts else Parity()
    layout, held = Layout(tuple(task.inputs), (memory,), chosen=isinstance(memory, Choosable)), set()
    for seed, episode in enumerate(task.episodes(30)):
        program, module = random_program(layout, random.Random(seed)), {}
        exec(python_module(program, "it", task), module)
        plain, trace, exported = PlainRun(program), Trace(program, task, episode), module["Agent"]()
        for step, (inputs, item) in enumerate(zip(episode.inputs.tolist(), episode.items.tolist(), strict=True)):
            before = list(plain.stores[0].shown())
            assert before == trace.read[step, len(inputs) :].tolist()
            assert plain.step(inputs, item) == trace.role_values[step].tolist()
            if memory.acts:
                assert exported.step(inputs, item) == trace[step].action
                assert exported.memory == trace[step].memory
            else:
                assert exported.step(inputs) == trace[step].answer
            held.add(plain.stores[0].state_key())
    assert len(held) > 2, "the programs never used the memory"
