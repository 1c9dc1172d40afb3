"""Every kind of memory acts alike in plain Python, compiled, and exported. A new one is tested once it is in KINDS."""

import random

import pytest

from memgp.champions.exchange.python import python_module
from memgp.engine import Trace
from memgp.engine.memories import KINDS
from memgp.engine.runtime.layout import Layout
from memgp.engine.runtime.plain import PlainRun
from memgp.engine.runtime.program import ADD, MUL, SUB, Builder
from memgp.tasks import Copy, Parity

# Only for kinds that show the agent nothing by default.
SHOWING = {"list": {"ends": ("head", "tail")}}


def random_program(layout, rng):
    """The output adds up all that is read, so that no memory is dead."""
    builder = Builder(layout)
    total = builder.constant(0)
    for read in range(builder.width):
        total = builder.emit(ADD, total, read)

    def value():
        scaled = builder.emit(MUL, rng.randrange(builder.width), builder.constant(rng.choice([-1, 0.5, 1])))
        return builder.emit(rng.choice([ADD, SUB]), scaled, rng.randrange(builder.width))

    return builder.finish([total if role in layout.outputs else value() for role in layout.roles], [])


@pytest.mark.parametrize("kind", KINDS)
def test_plain_compiled_and_exported_agree(kind):
    memory = KINDS[kind](name="it", **SHOWING.get(kind, {}))
    task = Copy() if memory.acts else Parity()
    layout, shown = Layout(tuple(task.inputs), (memory,)), set()
    for seed, episode in enumerate(task.episodes(30)):
        program, module = random_program(layout, random.Random(seed)), {}
        exec(python_module(program, "it", task), module)
        plain, trace, exported = PlainRun(program), Trace(program, task, episode), module["Agent"]()
        for step, (inputs, item) in enumerate(zip(episode.inputs.tolist(), episode.items.tolist(), strict=True)):
            before = list(plain.stores[0].shown())
            assert before == trace.read[step, len(inputs) :].tolist() == exported.memories[0].shown()
            assert plain.step(inputs, item) == trace.role_values[step].tolist()
            if memory.acts:
                assert exported.step(inputs, item) == trace[step].action
            else:
                assert exported.step(inputs) == trace[step].answer
            shown.add(tuple(before))
    assert len(shown) > 2, "the programs never used the memory"
