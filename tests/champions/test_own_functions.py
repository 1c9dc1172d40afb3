"""A function of the user's own, from a task file."""

import runpy
from pathlib import Path

import pytest

from memgp.champions import load

TASK_FILE = """
from math import fabs

import memgp.engine
from memgp.tasks import Step, Task

SCALE = 3

@memgp.engine.function
def gap(a, b):
    return {body}

class Gaps(Task):
    name, inputs, classes = "gaps", ("digit",), 100

    def steps(self, rng):
        last = 0
        for digit in rng.integers(0, 10, 8).tolist():
            yield Step([digit], answer=abs(digit - last) * 3 + 1)
            last = digit
"""


@pytest.fixture(autouse=True)
def no_functions_left_known(monkeypatch):
    monkeypatch.setattr("memgp.engine.functions.own._own", {})


def test_it_is_searched_with_stored_by_name_and_exported(memgp):
    Path("gaps.py").write_text(TASK_FILE.format(body="fabs(a - b) * SCALE + 1"))
    assert memgp("train", "gaps.py", "--ops", "gap,add", "--out", "gaps.json", "--json").json["solved"]
    assert "gap(" in load("gaps.json").agent.text and "SCALE" not in Path("gaps.json").read_text()
    memgp("export", "gaps.json", "--task-file", "gaps.py", "--out", "agent.py")
    agent = runpy.run_path("agent.py")["Agent"]()
    assert [agent.act([digit]) for digit in (4, 9, 2)] == [13, 16, 22]


@pytest.mark.parametrize(
    ("body", "words"), [("a / b", "raised at gap("), ("len(repr({a: object()}))", "cannot be compiled")]
)
def test_one_that_raises_or_does_not_compile_is_explained(memgp, body, words):
    Path("gaps.py").write_text(TASK_FILE.format(body=body))
    ran = memgp("train", "gaps.py", "--ops", "gap,add")
    assert ran.status == 2 and words in ran.err
