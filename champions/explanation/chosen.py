"""Why a step went as it did, for the agents that chose their memories: a program of rules, and a released team."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, cast

from memgp.engine import Trace
from memgp.engine.memories import Choosable
from memgp.engine.memories.memory import NEVER, Item
from memgp.engine.rules.agent import Rules
from memgp.engine.rules.equations import condition_equation, effect_equation
from memgp.engine.rules.printing import INDEXING
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.equation import Equation, used_registers
from memgp.engine.runtime.plain import work_out
from memgp.engine.runtime.rule_program import RuleProgram
from memgp.engine.teams.naming import FORMS

from .readings import Reading, readings_of_rules, shown_value
from .why import GIVES, MEMORY, Part, Why


def rules_of(agent: Agent) -> Rules | None:
    """The agent, if it is a program of rules."""
    return agent if isinstance(agent, Rules) else None


def explain(agent: Agent, trace: Trace, step: int) -> Why:
    if rules := rules_of(agent):
        return RulesWhy(rules, trace, step)
    return (TeamWhy if trace.layout.chosen else Why)(agent, trace, step)


class TeamWhy(Why):
    """Its program reads and changes the memories by instructions of its own."""

    @property
    def program(self) -> RuleProgram:
        return cast(RuleProgram, self.trace.program)

    def _readings(self, used: set[int]) -> list[Reading]:
        return readings_of_rules(self.trace, self.step, used, self._look_up_name)

    def _look_up_name(self, memory: Choosable, cue: str) -> str:
        return f"{memory.name}.{FORMS[memory.kind].function}({cue})"

    def _registers_with(self, reading: Reading, value: float) -> list[float]:
        stores = [history.after(self.step - 1).copy() for history in self.trace.histories]
        inputs, planted = self.trace.episode.inputs[self.step].tolist(), dict.fromkeys(reading.registers, value)
        return work_out(self.program, inputs, stores, self.step, planted).registers


class Turn(NamedTuple):
    """What became of one rule on one step. It has a `condition` if its guard held, and an `effect` if it fired."""

    condition: Equation | None
    effect: Equation | None
    # What it wrote, after any modulus, or what it took.
    stored: float | None


def rule_label(place: int) -> str:
    """Six characters at most."""
    return f"rule {place + 1}" if place < 9 else f"rule{place + 1}"


class RulesWhy(TeamWhy):
    """A rule sees what the earlier ones wrote, so an answer goes back through them to what earlier steps left."""

    def __init__(self, agent: Rules, trace: Trace, step: int) -> None:
        super().__init__(agent, trace, step)
        self.rules, self.fired = agent.rules, trace.worked(step).fired

    @cached_property
    def turns(self) -> list[Turn]:
        return [self._turn(place) for place in range(len(self.rules))]

    def _turn(self, place: int) -> Turn:
        rule, program, registers = self.rules[place], self.program, self.registers
        condition = condition_equation(rule, program, place, registers) if self._tests_its_condition(place) else None
        if place not in self.fired:
            return Turn(condition, None, None)
        return Turn(condition, effect_equation(rule, program, place, registers), registers[program.shown[place]])

    def _tests_its_condition(self, place: int) -> bool:
        guards = self.program.rule_tests[place][:-1]
        return self.rules[place].condition is not None and all(self.registers[guard] != 0 for guard in guards)

    def _look_up_name(self, memory: Choosable, cue: str) -> str:
        return f"{memory.name}[{cue}]" if memory.looks_up in INDEXING else f"{memory.name}.{memory.looks_up}({cue})"

    def _used_by(self, place: int) -> set[int]:
        """The registers that had a say in whether the rule fired, and in its effect."""
        roots = [self.program.shown[place]] if place in self.fired else []
        roots += self.program.rule_tests[place][-1:] if self._tests_its_condition(place) else ()
        return {register for root in roots for register in used_registers(self.program, self.registers, root)}

    def readings_of(self, places: Iterable[int]) -> list[Reading]:
        return self._readings({register for place in places for register in self._used_by(place)})

    @cached_property
    def all_readings(self) -> list[Reading]:
        return self.readings_of(range(len(self.rules)))

    @cached_property
    def _decision(self) -> tuple[list[int], list[Reading]]:
        """The rules that had a say in the outputs, and what those took from earlier steps."""
        deciding: set[int] = set()
        earlier: set[int] = set()
        for tap in (self.program.taps[place] for place in self.deciding_places):
            pending = self._readings(set(used_registers(self.program, self.registers, tap)))
            while pending:
                reading = pending.pop()
                for register in reading.registers:
                    writers = self._writers_before(register, reading)
                    if not any(place in self.fired for place in writers):
                        earlier.add(register)
                    pending += self.readings_of(set(writers) - deciding)
                    deciding.update(writers)
        return sorted(deciding), self._readings(earlier)

    def _writers_before(self, register: int, reading: Reading) -> list[int]:
        """The rule that wrote on this step what was read, and later ones that only their conditions kept from it."""
        memory = self.program.memories[reading.memory]
        if not memory.single:
            return [reading.item.rule] if reading.item and reading.item.written == self.step else []
        writers: list[int] = []
        for place in reversed(range(len(self.rules))):
            if self.rules[place].effect.memory != memory.name or self.program.shown[place] > register:
                continue
            if place in self.fired:
                return [*writers, place]
            if self._tests_its_condition(place):
                writers.append(place)
        return writers

    @property
    def deciding_rules(self) -> list[int]:
        return self._decision[0]

    @cached_property
    def deciding_readings(self) -> list[Reading]:
        return self._decision[1]

    def deciding_parts(self) -> list[Part]:
        """The rules that had a say, in order. An output that none of them wrote comes last."""
        parts = [self.part_of_rule(place, GIVES) for place in self.deciding_rules]
        for place in self.deciding_places:
            output = self._part(GIVES, place)
            if not output.equations:
                (item,) = self.trace.histories[place].items(self.step)
                kept = Equation(output.role, "", "", item.value)
                parts.append(output._replace(equations=[kept], note=f"kept {self.since(item)}"))
            elif parts:
                parts[-1] = parts[-1]._replace(flags=list(dict.fromkeys([*parts[-1].flags, *output.flags])))
        return parts

    def other_parts(self) -> Iterator[Part]:
        return (self.part_of_rule(place, MEMORY) for place in self.fired if place not in self.deciding_rules)

    def part_of_rule(self, place: int, standing: str) -> Part:
        """For a rule whose guard held."""
        turn = self.turns[place]
        equations = [equation for equation in (turn.condition, turn.effect) if equation]
        flags = self._arithmetic_flags(self._nodes_used_by(place))
        if turn.effect:
            flags += self._flags_of_effect(place, turn.effect.value, cast(float, turn.stored))
        note = "" if turn.effect else "so it does not fire"
        return Part(standing, self.rules[place].effect.memory, turn.stored, equations, flags, rule_label(place), note)

    def _nodes_used_by(self, place: int) -> list[int]:
        return sorted(self._used_by(place).intersection(self.program.node_registers[place]))

    def _flags_of_effect(self, place: int, computed: float, stored: float) -> list[str]:
        effect = self.rules[place].effect
        index = [memory.name for memory in self.program.memories].index(effect.memory)
        memory, store = self.program.memories[index], self.trace.histories[index].after(self.step)
        if not effect.args:
            return []
        if effect.adds:
            return [f"that makes {shown_value(self.trace, stored)}"]
        flags = [self._loss_flag(memory, store.lost)] if store.lost else []
        if memory.modulus and computed != stored:
            flags.append(f"modulo {memory.modulus}, that is stored as {shown_value(self.trace, stored)}")
        return flags

    def rule_behind(self, item: Item) -> int | None:
        return None if item.rule == NEVER else item.rule
