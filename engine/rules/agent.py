"""Rules as an agent."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from memgp.tasks import InputError, Task
from memgp.tasks.errors import unknown

from ..runtime.agent import Line, PythonStep
from ..runtime.data import typed
from ..runtime.equation import Equation
from ..runtime.graph import Graph
from ..runtime.program import Program
from ..runtime.rule_program import RuleProgram
from ..runtime.shrinker import Algebra, Shrinker
from . import shrinking
from .compiling import compile_listing
from .drawing import deap_lines, graph_of, latex_rows
from .equations import effect_equation, has_fired
from .flow import with_implied_modulus
from .listing import Listing, is_output
from .parsing import parse_listing
from .printing import expression, guard_text, numbered_lines, statement_text, text_lines
from .python import python_step
from .syntax import ASK, Rule
from .vocabulary import check_memory_name, spellings


@dataclass(frozen=True)
class Rules(Listing):
    method: ClassVar[str] = "trees"
    file_key: ClassVar[str] = "rules"
    file_format: ClassVar[int] = 3
    lists_lines: ClassVar[bool] = False
    tidies_by_algebra: ClassVar[bool] = True

    @classmethod
    def parse(cls, text: str, task: Task) -> Self:
        listing = parse_listing(text, task)
        return with_implied_modulus(cls(listing.memories, listing.rules, listing.header), task)

    @property
    def text(self) -> str:
        return "\n".join(text_lines(self))

    def compile(self, task: Task) -> RuleProgram:
        return compile_listing(self, task)

    def lines(self, task: Task) -> list[Line]:
        """A line for each rule, under the memory that it changes."""
        return [Line(self.rules[at].effect.memory, text) for at, text in numbered_lines(self) if at is not None]

    def formulas(self, task: Task) -> dict[str, str]:
        """For each memory, the rules that change it. Only `text` has the order of all the rules."""
        changing = {name: [rule for rule in self.rules if rule.effect.memory == name] for name in self.by_name}
        return {name: "; ".join(map(_formula, rules)) or "0" for name, rules in changing.items()}

    def memory_kinds(self, task: Task) -> list[str]:
        return [self.by_name[name].kind for name in self.memory_notes(task)]

    def memory_notes(self, task: Task) -> dict[str, str]:
        """An output counts as a memory only if a rule reads it."""
        read = {name for rule in self.rules for name in rule.memories_read}
        return {each.name: each.summary for each in self.memories if each.name in read or not is_output(each.name)}

    @property
    def keeps_an_output(self) -> bool:
        """Whether an answer may have been written on an earlier step."""
        sure = [rule for rule in self.rules if not rule.condition and (not rule.guard or ASK in rule.guard.symbols)]
        written, always_written = ({rule.effect.memory for rule in rules} for rules in (self.rules, sure))
        return any(map(is_output, written - always_written))

    def equations(self, task: Task, program: Program, place: int, registers: Sequence[float]) -> list[Equation]:
        """Those of the rules that changed the role's memory on this step, the last one first."""
        assert isinstance(program, RuleProgram)
        writers = [at for at, rule in enumerate(self.rules) if rule.effect.memory == program.layout.roles[place]]
        fired = [at for at in reversed(writers) if has_fired(program, at, registers)]
        return [effect_equation(self.rules[at], program, at, registers) for at in fired]

    def diagram(self, task: Task) -> str | None:
        return None

    def editable(self, task: Task) -> dict[str, str] | None:
        return {self.file_key: self.text}

    def edited(self, texts: Mapping[str, str], task: Task) -> Self:
        for name in texts.keys() - {self.file_key}:
            raise unknown("part", name, [self.file_key])
        return self.parse(texts.get(self.file_key, self.text), task)

    def states_after_line(self, line: int, before: Sequence[float], line_values: Sequence[float]) -> list[float] | None:
        return None

    def as_rules(self, task: Task) -> Self:
        return self

    def renamed_memories(self, names: Mapping[str, str], task: Task) -> Self:
        for old, new in names.items():
            if old not in self.by_name:
                raise unknown("memory", old, self.by_name)
            if is_output(old) or is_output(new):
                raise InputError("an output keeps its name, and no other memory may have such a one.")
            check_memory_name(new, spellings(tuple(task.inputs)))
        for name, count in Counter(names.get(name, name) for name in self.by_name).most_common(1):
            if count > 1:
                raise InputError(f"two memories would be called {name}. Give each a name of its own.")
        return self.renamed(names)

    def tidied(self, shrinker: Shrinker) -> Self:
        return shrinking.tidied(self, shrinker)

    def pruned(self, shrinker: Shrinker) -> Self:
        return shrinking.pruned(self, shrinker)

    def simplified_formulas(self, task: Task, algebra: Algebra) -> dict[str, str]:
        return self.formulas(task)

    def graph(self, task: Task) -> Graph:
        return graph_of(self)

    def latex(self, task: Task) -> list[str]:
        return latex_rows(self)

    def deap_text(self) -> str | None:
        return "".join(f"{line}\n" for line in deap_lines(self))

    def python_step(self, task: Task) -> PythonStep:
        return python_step(self, task)

    def to_data(self) -> list[str]:
        return text_lines(self)

    @classmethod
    def from_data(cls, data: Any, task: Task) -> Self:
        """A list of lines, or one text."""
        return cls.parse(data if isinstance(data, str) else "\n".join(typed(data, list[str])), task)


def _formula(rule: Rule) -> str:
    """Such as `done + symbol on digit`, for the memory that it changes."""
    effect = rule.effect
    text = statement_text(Rule(effect)) if effect.part else expression(effect.args[0])
    guard = f" {guard_text(rule.guard)}" if rule.guard else ""
    return text + guard + ("" if rule.condition is None else f" when {expression(rule.condition)}")
