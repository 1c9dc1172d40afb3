"""One agent on one episode, with what the panels ask of it again and again."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from memgp.champions import Champion
from memgp.champions.explanation.blame import Blame, Blamer
from memgp.champions.explanation.chosen import explain, rules_of
from memgp.champions.explanation.readings import shown_value
from memgp.champions.explanation.why import Why
from memgp.champions.returns import running_returns
from memgp.champions.untaught import task_to_trace
from memgp.champions.verifier.cause import cause_at
from memgp.engine import Trace
from memgp.engine.memories.memory import Item
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.plain_trace import PlainTrace, is_short
from memgp.tasks import Episode
from memgp.tasks.environments.base import Rollout, as_reward_task
from memgp.tasks.task import lexicon_of

from .breakpoints import Breakpoint, hits


class Holding(NamedTuple):
    """What a memory holds, what has left it on this step, and whether that was for want of room."""

    items: list[Item]
    removed: list[Item]
    is_lost: bool


class Run:
    """Whatever takes the whole episode to work out is worked out once."""

    def __init__(self, champion: Champion, episode: Episode, *, watching: bool = False) -> None:
        """An agent that is `watching` reads the episode as it stands: its actions change no environment."""
        self.champion, self.rules = champion, rules_of(champion.agent)
        program, episode = champion._program, episode if watching else champion._as_met(episode)
        task = task_to_trace(champion.task, episode)
        self.trace = (PlainTrace if is_short(program, episode) else Trace)(program, task, episode)
        self.rewards, self.returns = self.trace.episode.rewards, running_returns(self.trace.episode)
        self.blamer = Blamer(self.trace)
        self._why: Why | None = None
        self._blame: Blame | None = None
        self._breaks: tuple[Sequence[Breakpoint], frozenset[int], list[int]] = [], frozenset(), []

    def why(self, step: int) -> Why:
        if not self._why or self._why.step != step:
            self._why, self._blame = explain(self.champion.agent, self.trace, step), None
        return self._why

    def blame(self, step: int) -> Blame | None:
        """None where the step is no mistake."""
        why = self.why(step)
        if why.wrong and not self._blame:
            self._blame = self.blamer.blame(why)
        return self._blame

    def breaks(self, breakpoints: Sequence[Breakpoint], rules: frozenset[int]) -> list[int]:
        """The steps at which one of the breakpoints holds, or one of the rules fires."""
        if breakpoints is not self._breaks[0] or rules != self._breaks[1]:
            self._breaks = breakpoints, rules, sorted({*hits(breakpoints, self.trace), *self.steps_firing(rules)})
        return self._breaks[2]

    def holding(self, memory: int, step: int, rule: int | None = None) -> Holding:
        """After that step, or part-way through it, after that rule."""
        history = self.trace.histories[memory]
        store = history.after(step) if rule is None else self.trace.stores_after_rule(step, rule)[memory]
        items = store.items()
        kept = {item.origin for item in items}
        return Holding(
            items, [item for item in history.items(step - 1) if item.origin not in kept], store.lost is not None
        )

    def steps_firing(self, rules: frozenset[int]) -> list[int]:
        return [step for step, fired in enumerate(self.trace.fired) if not rules.isdisjoint(fired)] if rules else []

    def items_read(self, step: int, memory: int) -> list[Item]:
        return [read.item for read in self.why(step).all_readings if read.memory == memory and read.item]

    @cached_property
    def first_cause(self) -> str:
        """Of the first mistake, in the verifier's words."""
        return cause_at(self.trace, self.trace.mistakes[0]).text

    @cached_property
    def size(self) -> int:
        """The episode's depth, length or corridor."""
        episode = self.trace.episode
        return as_reward_task(self.trace.task).size_of(episode) if isinstance(episode, Rollout) else episode.size

    @cached_property
    def is_judged(self) -> bool:
        return bool(self.trace.judged.any())

    @cached_property
    def telling_inputs(self) -> list[int]:
        """The columns worth a row: all of a few, or else those that the agent uses."""
        lexicon = lexicon_of(self.trace.task)
        # The symbol's own row says `ask`.
        columns = [at for at in range(len(self.trace.program.inputs)) if at != lexicon.ask or not lexicon.asks_by_name]
        live = self.trace.program.live_registers()
        return list(columns) if len(columns) <= 3 else [column for column in columns if column in live] or [0]

    @cached_property
    def item_columns(self) -> list[int]:
        """The inputs that hold the item on offer, where 0 is a symbol like any other."""
        episode = self.trace.episode
        return np.flatnonzero((episode.items == episode.inputs.T).all(axis=1)).tolist()

    @cached_property
    def _offered(self) -> set[float]:
        return set(np.unique(self.trace.episode.items).tolist())

    def item_text(self, value: float) -> str:
        """In the task's way if the episode offers such an item. A chosen memory may hold any number, so that stays."""
        plain = number(value, 10 if value.is_integer() else 4)
        if self.rules and self.trace.task.lexicon.names:  # rules hold a name as that, and not as its code
            return shown_value(self.trace, value, 10 if value.is_integer() else 4)
        if value not in self._offered:
            return plain
        lexicon, shown = lexicon_of(self.trace.task), self.trace.task.show_item(value)
        if shown == lexicon.answer_name(value):  # an item is no answer
            shown = plain
        for column in self.item_columns:
            shown = lexicon.alphabets[column].name_of.get(value, shown)
        if self.trace.layout.bid_list:
            return shown
        return plain if shown.lstrip("+") in (plain, number(value, 3), number(value, 6)) else f"{plain} {shown}"

    @cached_property
    def item_width(self) -> int:
        """Of the widest of the first items on offer."""
        return max(len(self.item_text(value)) for value in self.trace.episode.items[:200].tolist())
