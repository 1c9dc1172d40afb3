"""What a NEAT genome does not say about its network, and the config that it was evolved with does."""

import configparser
from pathlib import Path
from typing import NamedTuple

from memgp.engine.runtime.layout import thesis_layout
from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, quoted
from memgp.tasks.files import read_text
from memgp.tasks.options import Option

_SECTION = "DefaultGenome"
_COUNT = Option(1, low=1, high=10_000)


class Layout(NamedTuple):
    inputs: int
    outputs: int
    feed_forward: bool

    def roles(self, task: Task) -> tuple[str, ...]:
        """The role of each output, if such a network fits the task."""
        if self.inputs != len(task.input_names):
            raise InputError(
                f"the network has {self.inputs} inputs, but {task.name} gives {len(task.input_names)}. "
                "Are the task and its options right?"
            )
        if self.outputs > len(thesis_layout(task).roles):
            raise InputError(
                f"the network has {self.outputs} outputs, but {task.name} has {len(thesis_layout(task).roles)} roles. "
                "Is the task right?"
            )
        return thesis_layout(task).roles[: self.outputs]


def read_layout(path: str | Path) -> Layout:
    text = read_text(path, 1)
    config = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    with about(path):
        try:
            config.read_string(text, Path(path).name)
        except configparser.Error as error:
            raise InputError(f"this is not a neat-python config: {' '.join(str(error).split())[:200]}") from None
        inputs = _COUNT.read("num_inputs", _item(config, "num_inputs"))
        outputs = _COUNT.read("num_outputs", _item(config, "num_outputs"))
        feed_forward = _item(config, "feed_forward")
        if feed_forward.lower() not in config.BOOLEAN_STATES:
            raise InputError(f"feed_forward must be True or False, not {quoted(feed_forward)}.")
    return Layout(inputs, outputs, config.getboolean(_SECTION, "feed_forward"))


def _item(config: configparser.ConfigParser, name: str) -> str:
    if not config.has_option(_SECTION, name):
        raise InputError(f"[{_SECTION}] has no {name}. Give the config that the genomes were evolved with.")
    return config.get(_SECTION, name)
