"""Declarations that no agent or file can work with are refused with their cause."""

from pathlib import Path

import numpy as np
import pytest

from memgp.champions import load, train
from memgp.tasks import InputError, load_task_file

MACHINE = """
import numpy as np
from memgp.tasks import MachineTask, option

class Last(MachineTask):
    name = "last"
    def after(self, state, symbol):
        return symbol % 2
    def answer_in(self, state):
        return state
"""


def machine_with(line):
    Path("last.py").write_text(f"{MACHINE}    {line}\n")
    return load_task_file("last.py")[0]()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("name = 7", "name of Last must be text"),
        ("name = ['last']", "name of Last must be text"),
        ("size_option = ['length']", "size_option of Last must be text"),
        ("classes = 2**64", "classes of last is 18446744073709551616, and the limit"),
        ("symbols = (0, -(2**60) - 1)", "cannot read it exactly. Number the symbols from 0"),
        ("symbols = 2**70", "from 1 to 256 symbols"),
        ("weights: object = option(frozenset())", "option weights of last .* cannot hold"),
    ],
)
def test_the_cause_is_named(line, message):
    with pytest.raises(InputError, match=message):
        machine_with(line)


def test_an_option_that_is_a_numpy_number_is_saved():
    task = machine_with("level_of_noise: int = option(np.int64(3))").replace(length=5)
    train(task, evaluations=40, population=20).save("c.json")
    assert load("c.json").task.level_of_noise == np.int64(3)
