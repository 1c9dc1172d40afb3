"""Why a step went as it did: each role's formula with the step's values, and the rules that had a say."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from memgp.engine import Trace
from memgp.engine.functions.builtin import DIV, WRAP
from memgp.engine.runtime.agent import Agent, number
from memgp.engine.runtime.equation import Equation, used_registers
from memgp.engine.runtime.program import ABSENT
from memgp.tasks.environments.base import as_reward_task
from memgp.tasks.teacher import ACTIONS

from .readings import Reading, readings

WINS, WANTED, LOSES, GIVES, MEMORY = "wins", "wanted", "loses", "gives", "memory"


class Part(NamedTuple):
    """One role. Its own equation is the first; a role that the agent lacks has none, and no value."""

    standing: str
    role: str
    value: float | None
    equations: list[Equation]
    flags: list[str]


class Why:
    """One step of a trace, explained."""

    def __init__(self, agent: Agent, trace: Trace, step: int) -> None:
        self.agent, self.trace, self.step = agent, trace, step
        self.registers = trace.registers(step)
        self.wrong = bool(trace.wrong[step])
        self._parts: dict[int, Part] = {}

    @cached_property
    def wanted_action(self) -> int | None:
        """On a mistake, the teacher's action if the agent took another."""
        if not self.trace.layout.bid_list or not self.wrong:
            return None
        wanted = int(self.trace.episode.actions[self.step])
        return None if wanted == self.trace.actions[self.step] else wanted

    @cached_property
    def deciding_places(self) -> list[int]:
        """The roles that settled the step: the winning bid and the wanted one, or else the outputs."""
        if not self.trace.layout.bid_list:
            return list(range(len(self.trace.layout.outputs)))
        did = int(self.trace.actions[self.step])
        return [did] if self.wanted_action is None else [did, self.wanted_action]

    @cached_property
    def deciding_readings(self) -> list[Reading]:
        return readings(self.trace, self.step, self.registers, self.deciding_places)

    @cached_property
    def all_readings(self) -> list[Reading]:
        return readings(self.trace, self.step, self.registers, range(len(self.trace.program.taps)))

    @property
    def did(self) -> str:
        """The action, with the answer where that is what counts; or else the output."""
        trace, answer = self.trace, float(self.trace.answers[self.step])
        if trace.episode.rewards is not None:
            return f"chose {trace.action(self.step)}"
        if not trace.layout.bid_list:
            return f"gave {self._shown(answer)}"
        action = f"did {ACTIONS[trace.actions[self.step]]}"
        if trace.task.judges_actions or self.wanted is None:
            return action
        return f"{action} and gave {'nothing' if math.isnan(answer) else self._shown(answer)}"

    @property
    def wanted(self) -> str | None:
        """None on a step that asks for nothing."""
        trace = self.trace
        if trace.task.judges_actions:
            return ACTIONS[int(trace.episode.actions[self.step])]
        return self._shown(float(trace.episode.answers[self.step])) if trace.judged[self.step] else None

    def _shown(self, answer: float) -> str:
        trace = self.trace
        if trace.layout.bid_list or trace.layout.classes:
            return trace.task.show_item(answer)
        wanted = float(trace.episode.answers[self.step])
        look_alike = self.wrong and number(float(trace.answers[self.step])) == number(wanted)
        return number(answer, 17 if look_alike else 4)

    def deciding_parts(self) -> list[Part]:
        if not self.trace.layout.bid_list:
            return [self._part(GIVES, place) for place in self.deciding_places]
        return [self._part(*pair) for pair in zip((WINS, WANTED), self.deciding_places, strict=False)]

    def other_parts(self) -> Iterator[Part]:
        """The bids that lost, then the roles that drive the memories."""
        taps, deciding = self.trace.program.taps, len(self.trace.layout.deciding_roles)
        for place, tap in enumerate(taps):
            explained_already = place >= deciding and tap in taps[:deciding]
            unchanged = place >= deciding and tap < self.trace.program.width
            if place not in self.deciding_places and tap != ABSENT and not explained_already and not unchanged:
                yield self._part(LOSES if place < deciding else MEMORY, place)

    def _part(self, standing: str, place: int) -> Part:
        if place not in self._parts:
            self._parts[place] = self._worked_out(standing, place)
        return self._parts[place]

    def _worked_out(self, standing: str, place: int) -> Part:
        program = self.trace.program
        role, tap = program.layout.roles[place], program.taps[place]
        if tap == ABSENT:
            return Part(standing, role, None, [], [])
        equations = self.agent.equations(self.trace.task, program, place, self.registers)
        flags = list(self._arithmetic_flags(tap))
        if standing == GIVES and self.trace.episode.rewards is not None:
            flags += as_reward_task(self.trace.task).action_notes(place, self.registers[tap])
        if standing == WINS:
            flags += self._contest_flags(place)
        if standing == MEMORY:
            flags += self._storing_flags(place)
        return Part(standing, role, self.registers[tap], equations, flags)

    def _arithmetic_flags(self, tap: int) -> list[str]:
        program, flags = self.trace.program, []
        for register in used_registers(program, self.registers, tap):
            if register < program.width:
                continue
            op, operands, classes = program.instructions[register - program.width]
            given, result = [self.registers[operand] for operand in operands], self.registers[register]
            if op == DIV and given[1] == 0:
                flags.append("protected division: dividing by 0 gives 1")
            elif op == WRAP and given[0] != result:
                one, all_ = ("answer", "classes") if self.trace.episode.rewards is None else ("action", "actions")
                flags.append(f"{number(given[0])} is {one} {result:g}: it is rounded, modulo {classes:g} {all_}")
            elif not math.isfinite(result) and operands and all(map(math.isfinite, given)):
                flags.append("the arithmetic overflows here")
        return list(dict.fromkeys(flags))

    def _contest_flags(self, winner: int) -> list[str]:
        bids = self.trace.bids(self.step)
        best = bids[winner]
        if best is not None and math.isnan(best):
            return ["a NaN beats every number, and the earliest NaN wins"]
        tied = [ACTIONS[place] for place, bid in enumerate(bids) if bid == best and place != winner]
        if best is not None and tied:
            return [f"tie with {' and '.join(tied)}: the earliest wins, in the order {', '.join(ACTIONS)}"]
        for place, bid in enumerate(bids):
            if best is not None and bid is not None and place != winner and number(bid) == number(best):
                return [f"no tie: it is {number(best - bid, 2)} above {ACTIONS[place]}"]
        return []

    def _storing_flags(self, place: int) -> list[str]:
        """A single value that is not stored as it was computed; or, under a memory's first role, an item lost."""
        trace, value = self.trace, self.registers[self.trace.program.taps[place]]
        for history, places in zip(trace.histories, trace.layout.tap_ranges, strict=True):
            if place == places.start and (lost := history.after(self.step).lost):
                dropped = f"the {number(lost.value)} of step {lost.written + 1:,}"
                return [f"the {history.memory.summary} is full, so this pushes out {dropped}"]
            if history.memory.single and place in places:
                (stored,) = history.after(self.step).shown()
                if number(stored) != number(value):
                    return [f"a {history.memory.summary} stores that as {number(stored)}"]
        return []
