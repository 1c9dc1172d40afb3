"""A champion in a user's own loop."""

from collections.abc import Sequence
from typing import Any, cast

from memgp.engine.functions.numbers import MOST_NAMES, name_value, wrapped
from memgp.engine.memories.bid_list import ListStore
from memgp.engine.runtime.acting import PlainRun
from memgp.engine.runtime.program import Program
from memgp.tasks import InputError, Task
from memgp.tasks.environments.base import as_reward_task
from memgp.tasks.environments.guarded import checked_reward
from memgp.tasks.errors import quoted
from memgp.tasks.examples.columns import Column
from memgp.tasks.examples.steps import symbols_of
from memgp.tasks.teacher import ACTIONS

from .predicting import as_examples


class Policy:
    """Call `reset` before each episode, and `act` on each step. It runs in plain Python, and compiles nothing."""

    def __init__(self, program: Program, task: Task) -> None:
        self._program, self._classes, self._lexicon = program, task.class_count, task.lexicon
        self.inputs = program.layout.inputs
        self.reset()

    def reset(self) -> None:
        """Empty every memory."""
        self._run = PlainRun(self._program)
        # The item that the last step took from the thesis's list.
        self.popped: float | None = None

    def act(self, inputs: Sequence[Any], item: float | None = None) -> Any:
        """The class on a task with classes, and else the output; or a list of those. An input may be given by name.

        An agent with the thesis's list gives the name of its action. A push stores `item`, or else the last input.
        """
        values = self._numbers(inputs)
        if self._program.layout.bid_list:
            return self._act_on_list(values, values[-1] if item is None else _item(item))
        if item is not None:
            raise InputError(f"this agent has no list, so it takes no item. Give only: {', '.join(self.inputs)}.")
        outputs = self._run.step(values)[: self._program.layout.output_count]
        answers = [self._answer(output or 0.0) for output in outputs]
        return answers if len(answers) > 1 else answers[0]

    def _answer(self, output: float) -> int | float | str:
        return int(wrapped(output, self._classes)) if self._classes else output

    def _value(self, given: Any, column: int) -> float:
        code = self._lexicon.input_code(given, column) if isinstance(given, str) else None
        return float(given if code is None else code)

    def _act_on_list(self, inputs: list[float], item: float) -> str:
        self._run.step(inputs, item)
        store = cast(ListStore, self._run.stores[0])
        self.popped = store.popped
        return ACTIONS[store.action]

    def _numbers(self, inputs: Sequence[Any]) -> list[float]:
        try:
            values = list(map(self._value, inputs, range(len(inputs)))) if len(inputs) == len(self.inputs) else []
        except (TypeError, ValueError, OverflowError):
            values = []
        if len(values) != len(self.inputs) or isinstance(inputs, str):
            each = "a number or a name" if any(each.names for each in self._lexicon.alphabets) else "a number"
            raise InputError(
                f"act takes a list with {each} for each of: {', '.join(self.inputs)}. Not {quoted(inputs)}."
            )
        return values


class ExamplePolicy(Policy):
    """It takes a row's cells and gives an answer, both in the file's own words."""

    def __init__(self, program: Program, task: Task) -> None:
        super().__init__(program, task)
        self._columns = as_examples(task).columns
        self._unseen: dict[str, float] = {}

    def predict(self, string: str | Sequence[Any]) -> Any:
        """The label of a whole string, or of a list of its symbols."""
        if not self._columns.strings:
            raise InputError("this champion reads a row for each step. Give each row to `act`.")
        self.reset()
        for symbol in symbols_of(string, self._columns.has_words) if isinstance(string, str) else string:
            self.act([symbol, 0])
        return self.act([0, 1])

    def _answer(self, output: float) -> int | float | str:
        return self._columns.answer.word_for(output)

    def _numbers(self, inputs: Sequence[Any]) -> list[float]:
        values = super()._numbers(inputs)
        return [0.0, 1.0] if self._columns.strings and values[1] else values

    def _value(self, given: Any, column: int) -> float:
        if column >= len(self._columns.inputs):
            return float(given)
        return self._value_in(self._columns.inputs[column], "" if given is None else str(given).strip())

    def _value_in(self, column: Column, text: str) -> float:
        value, symbol = column.value_of(text), column.symbol_in(text)
        if value is not None:
            return value
        if not isinstance(symbol, str):
            raise ValueError(text)
        # As a program holds a name. One that no rule mentions gets a place of its own, from the end.
        if symbol in self._lexicon.names:
            return name_value(self._lexicon.names.index(symbol))
        return self._unseen.setdefault(symbol, name_value(MOST_NAMES - 1 - len(self._unseen)))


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


_BY_WANT: dict[str, type[Policy]] = {"reward": EnvironmentPolicy, "examples": ExamplePolicy}


def policy_for(program: Program, task: Task) -> Policy:
    return _BY_WANT.get(task.wants, Policy)(program, task)


def _item(item: float) -> float:
    try:
        return float(item)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"the item is one number, not {quoted(item)}.") from None
