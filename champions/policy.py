"""A champion in a user's own loop."""

from collections.abc import Sequence
from typing import Any, cast

from memgp.engine.functions.numbers import wrapped
from memgp.engine.memories.bid_list import ListStore
from memgp.engine.runtime.acting import PlainRun
from memgp.engine.runtime.program import Program
from memgp.tasks import InputError, Task
from memgp.tasks.environments.base import as_reward_task
from memgp.tasks.environments.guarded import checked_reward
from memgp.tasks.errors import quoted
from memgp.tasks.teacher import ACTIONS


class Policy:
    """Call `reset` before each episode, and `act` on each step. It runs in plain Python, and compiles nothing."""

    def __init__(self, program: Program, task: Task) -> None:
        self._program, self._classes = program, task.class_count
        self.inputs = program.layout.inputs
        self.reset()

    def reset(self) -> None:
        """Empty every memory."""
        self._run = PlainRun(self._program)
        # The item that the last step took from the thesis's list.
        self.popped: float | None = None

    def act(self, inputs: Sequence[float], item: float | None = None) -> int | float | str:
        """The class on a task with classes, and else the output.

        An agent with the thesis's list gives the name of its action. A push stores `item`, or else the last input.
        """
        values = self._numbers(inputs)
        if self._program.layout.bid_list:
            return self._act_on_list(values, values[-1] if item is None else _item(item))
        if item is not None:
            raise InputError(f"this agent has no list, so it takes no item. Give only: {', '.join(self.inputs)}.")
        output = self._run.step(values)[0] or 0.0
        return int(wrapped(output, self._classes)) if self._classes else output

    def _act_on_list(self, inputs: list[float], item: float) -> str:
        self._run.step(inputs, item)
        store = cast(ListStore, self._run.stores[0])
        self.popped = store.popped
        return ACTIONS[store.action]

    def _numbers(self, inputs: Sequence[float]) -> list[float]:
        try:
            values = [float(value) for value in inputs]
        except (TypeError, ValueError, OverflowError):
            values = []
        if len(values) != len(self.inputs) or isinstance(inputs, str):
            raise InputError(
                f"act takes a list with a number for each of: {', '.join(self.inputs)}. Not {quoted(inputs)}."
            )
        return values


class EnvironmentPolicy(Policy):
    def __init__(self, program: Program, task: Task) -> None:
        super().__init__(program, task)
        self._spaces = as_reward_task(task).spaces

    def act(self, observation: Any, reward: Any = None, action_masks: Any = None) -> Any:
        """The action for an observation, both as the environment has them.

        `reward` is the last step's, for an agent that reads it. `action_masks` are the environment's, if it has any.
        """
        spaces = self._spaces
        row = spaces.checked_row(observation)
        if spaces.reads_reward:
            row.append(0.0 if reward is None else checked_reward(reward))
        outputs = [value or 0.0 for value in self._run.step(row)[: spaces.actions.outputs]]
        if action_masks is not None:
            if not spaces.masked:
                raise InputError("this agent was trained without action masks, so leave them out.")
            outputs = spaces.allowed(outputs, action_masks)
        return spaces.actions.action(outputs)


def _item(item: float) -> float:
    try:
        return float(item)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"the item is one number, not {quoted(item)}.") from None
