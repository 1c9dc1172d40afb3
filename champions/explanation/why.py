"""Why a step went as it did: each role's formula with the step's values, and the rules that had a say."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from memgp.engine import Trace
from memgp.engine.functions.builtin import DIV, WRAP
from memgp.engine.memories import Memory
from memgp.engine.memories.bid_list import winner
from memgp.engine.memories.memory import NEVER, Item
from memgp.engine.runtime.agent import Agent, number
from memgp.engine.runtime.equation import Equation, used_registers
from memgp.engine.runtime.plain import compute_from
from memgp.engine.runtime.program import ABSENT
from memgp.tasks.environments.base import as_reward_task
from memgp.tasks.teacher import ACTIONS

from .readings import Reading, readings_of_roles, shown_value

WINS, WANTED, LOSES, GIVES, MEMORY = "wins", "wanted", "loses", "gives", "memory"


class Part(NamedTuple):
    """One role, or one rule. A role's own equation is the first; one that the agent lacks has none, and no value."""

    standing: str
    role: str
    value: float | None
    equations: list[Equation]
    flags: list[str]
    # What it is called, if not by its standing; and a remark after its last equation.
    label: str = ""
    note: str = ""


class Why:
    """One step of a trace, explained. `chosen.explain` gives the one that suits an agent."""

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
        """The roles that settled the step: the winning bid and the wanted one, or else the wrong outputs, or all."""
        if not self.trace.layout.bid_list:
            outputs = range(len(self.trace.layout.outputs))
            return [place for place in outputs if self.wrong and self._is_off(place, self.registers)] or list(outputs)
        did = int(self.trace.actions[self.step])
        return [did] if self.wanted_action is None else [did, self.wanted_action]

    def _is_off(self, output: int, registers: list[float]) -> bool:
        tap, wanted = self.trace.program.taps[output], self.trace.episode.all_answers[self.step, output]
        return not abs((0.0 if tap == ABSENT else registers[tap]) - float(wanted)) <= self.trace.task.tolerance

    @cached_property
    def deciding_readings(self) -> list[Reading]:
        return self._readings(self._used_by_roles(self.deciding_places))

    @cached_property
    def all_readings(self) -> list[Reading]:
        return self._readings(self._used_by_roles(range(len(self.trace.program.taps))))

    def _used_by_roles(self, places: Iterable[int]) -> set[int]:
        program = self.trace.program
        return {used for place in places for used in used_registers(program, self.registers, program.taps[place])}

    def _readings(self, used: set[int]) -> list[Reading]:
        return readings_of_roles(self.trace, self.step, used)

    def is_right_with(self, reading: Reading, value: float) -> bool:
        """Whether the step would be no mistake, had that one reading given this value."""
        trace, registers = self.trace, self._registers_with(reading, value)
        if not trace.layout.bid_list:
            return not any(self._is_off(place, registers) for place in range(len(trace.layout.outputs)))
        bids = [None if tap == ABSENT else registers[tap] for tap in trace.program.deciding_taps]
        return trace.task.judges_actions and winner(bids) == self.wanted_action

    def _registers_with(self, reading: Reading, value: float) -> list[float]:
        reads = self.trace.read[self.step].tolist()
        reads[reading.registers[0]] = value
        return compute_from(self.trace.program, reads)

    def rule_behind(self, item: Item) -> int | None:
        """The rule that wrote the item, if the agent has rules."""
        return None

    def writer(self, item: Item) -> str:
        """Such as `step 3`, or `rule 2 on step 3`."""
        rule = self.rule_behind(item)
        return f"step {item.written + 1:,}" if rule is None else f"rule {rule + 1} on step {item.written + 1:,}"

    def since(self, item: Item) -> str:
        return "from the start" if item.written == NEVER else f"from {self.writer(item)}"

    @property
    def did(self) -> str:
        """The action, with the answer where that is what counts; or else the outputs."""
        trace, answer = self.trace, float(self.trace.answers[self.step])
        if trace.episode.rewards is not None:
            return f"chose {trace.action(self.step)}"
        if not trace.layout.bid_list:
            return f"gave {self._shown(self._given)}"
        action = f"did {ACTIONS[trace.actions[self.step]]}"
        if trace.task.judges_actions or self.wanted is None:
            return action
        return f"{action} and gave {'nothing' if math.isnan(answer) else self._shown([answer])}"

    @property
    def wanted(self) -> str | None:
        """None on a step that asks for nothing."""
        trace = self.trace
        if trace.task.judges_actions:
            return ACTIONS[int(trace.episode.actions[self.step])]
        return self._shown(self._answers) if trace.judged[self.step] else None

    @cached_property
    def _given(self) -> list[float]:
        given: list[float] = self.trace.outputs[self.step].tolist()
        return given

    @cached_property
    def _answers(self) -> list[float]:
        answers: list[float] = self.trace.episode.all_answers[self.step].tolist()
        return answers

    def _shown(self, answers: list[float]) -> str:
        if self.trace.layout.bid_list or self.trace.layout.classes:
            texts = list(map(self.trace.task.show_item, answers))
        else:
            look_alike = self.wrong and list(map(number, self._given)) == list(map(number, self._answers))
            texts = [number(answer, 17 if look_alike else 4) for answer in answers]
        return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"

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
        flags = self._arithmetic_flags(used_registers(program, self.registers, tap))
        if standing == GIVES and self.trace.episode.rewards is not None:
            flags += as_reward_task(self.trace.task).action_notes(place, self.registers[tap])
        if standing == WINS:
            flags += self._contest_flags(place)
        if standing == MEMORY:
            flags += self._storing_flags(place)
        return Part(standing, role, self.registers[tap], equations, flags)

    def _arithmetic_flags(self, used: Iterable[int]) -> list[str]:
        program, flags = self.trace.program, []
        for register in used:
            if register < program.width:
                continue
            op, operands, classes = program.instructions[register - program.width]
            given, result = [self.registers[operand] for operand in operands], self.registers[register]
            if op == DIV and given[1] == 0:
                flags.append("protected division: dividing by 0 gives 1")
            elif op == WRAP and given[0] != result:
                one, all_ = ("answer", "classes") if self.trace.episode.rewards is None else ("action", "actions")
                computed = shown_value(self.trace, given[0])
                flags.append(f"{computed} is {one} {result:g}: it is rounded, modulo {classes:g} {all_}")
            elif not math.isfinite(result) and operands and all(map(math.isfinite, given)):
                flags.append("the arithmetic overflows here")
        return list(dict.fromkeys(flags))

    def _contest_flags(self, won: int) -> list[str]:
        bids = self.trace.bids(self.step)
        best = bids[won]
        if best is not None and math.isnan(best):
            return ["a NaN beats every number, and the earliest NaN wins"]
        tied = [ACTIONS[place] for place, bid in enumerate(bids) if bid == best and place != won]
        if best is not None and tied:
            return [f"tie with {' and '.join(tied)}: the earliest wins, in the order {', '.join(ACTIONS)}"]
        for place, bid in enumerate(bids):
            if best is not None and bid is not None and place != won and number(bid) == number(best):
                return [f"no tie: it is {number(best - bid, 2)} above {ACTIONS[place]}"]
        return []

    def _storing_flags(self, place: int) -> list[str]:
        """A single value that is not stored as it was computed; or, under a memory's first role, an item lost."""
        roles, value = self.trace.layout.roles, self.registers[self.trace.program.taps[place]]
        for history in self.trace.histories:
            memory = history.memory
            own = [role for role in roles if role == memory.name or role.startswith(f"{memory.name}.")]
            if roles[place] in own[:1] and (lost := history.after(self.step).lost):
                return [self._loss_flag(memory, lost)]
            if memory.single and roles[place] in own:
                (stored,) = history.after(self.step).shown()
                if number(stored) != number(value):
                    return [f"a {memory.summary} stores that as {number(stored)}"]
        return []

    def _loss_flag(self, memory: Memory, lost: Item) -> str:
        dropped = f"the {shown_value(self.trace, lost.value)} of step {lost.written + 1:,}"
        return f"the {memory.summary} is full, so this pushes out {dropped}"
