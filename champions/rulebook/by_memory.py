"""The rules of a team that chose its memory: what each memory does on each kind of input, and what is answered."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from memgp.engine.memories import Memory
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.layout import OUTPUT
from memgp.engine.runtime.program import ABSENT
from memgp.tasks.episode import Floats

from .steps import Steps
from .table import Case, Rule, either, rule_at, table

# The roles that say whether a memory acts, in the order in which it does. Its other roles say with what.
_SWITCHES = ("pop", "push", "write")
# A read with more values is data, and no kind of step.
_MOST_VALUES = 12
_MOST_MOVES, _LONGEST_FORMULA = 5, 40


class MemoryRules:
    def __init__(self, steps: Steps, formulas: Mapping[str, str]) -> None:
        self._steps, self._layout, self._formulas = steps, steps.program.layout, formulas

    def rules(self) -> list[Rule]:
        found = [rule for memory in self._layout.memories for rule in self._rules_of(memory)]
        if asked := np.flatnonzero(self._steps.asked).tolist():
            found.append(rule_at(self._steps, asked, OUTPUT, "asked", f"answer {self._term(OUTPUT)}"))
        return found

    def note(self) -> str:
        return ""

    def _rules_of(self, memory: Memory) -> list[Rule]:
        if self._steps.program.taps[self._layout.roles.index(self._layout.roles_of(memory)[0])] == ABSENT:
            return [Rule(memory.name, "always", "no answer depends on it")]
        names, by_case = self._deciding_reads(memory), defaultdict[Case, list[int]](list)
        for row, values in enumerate(self._steps.read[:, [self._layout.reads.index(name) for name in names]].tolist()):
            by_case[tuple(map(number, values))].append(row)
        outcomes = {case: self._outcome(memory, rows) for case, rows in by_case.items()}
        found = []
        for line in table(names, {case: outcome for case, outcome in outcomes.items() if outcome}):
            rows = (row for case in line.cases for row in by_case[case])
            found.append(rule_at(self._steps, rows, memory.name, line.when, line.then, judged=False))
        return found + self._loss_rules(memory)

    def _deciding_reads(self, memory: Memory) -> list[str]:
        """What the memory's switches read, or else its one formula, if that takes few values."""
        if switches := [role for role in self._layout.roles_of(memory) if role.rpartition(".")[2] in _SWITCHES]:
            names = self._reads_of(switches)
        elif self._formulas[self._layout.roles_of(memory)[0]] in self._layout.reads:
            names = []
        else:
            names = [name for name in self._reads_of(self._layout.roles_of(memory)) if name not in memory.shows]
        return [name for name in names if len(np.unique(self._values_of(name))) <= _MOST_VALUES]

    def _reads_of(self, roles: Sequence[str]) -> list[str]:
        words = {word for role in roles for word in re.findall(r"[\w.]+", self._formulas[role])}
        return [name for name in self._layout.reads if name in words]

    def _values_of(self, read: str) -> Floats:
        return self._steps.read[:, self._layout.reads.index(read)]

    def _loss_rules(self, memory: Memory) -> list[Rule]:
        """Losing items is a fault only if no episode survives it: a short queue may be a delay line."""
        steps, rows = self._steps, self._steps.losses.get(memory.name)
        if not rows:
            return []
        failed = {steps.places[row].episode for row in steps.blamed}
        is_fatal = all(steps.places[row].episode in failed for row in rows)
        size = number(self._values_of(f"{memory.name}.size")[rows[0]])
        mistakes = len(rows) if is_fatal else 0
        return [Rule(memory.name, f"full, with {size}", "a push loses an item", mistakes, steps.places[rows[0]])]

    def _outcome(self, memory: Memory, rows: list[int]) -> str:
        switches = [word for word in _SWITCHES if f"{memory.name}.{word}" in self._layout.roles_of(memory)]
        if not switches:
            return self._change_of_value(memory, rows)
        columns = [self._layout.roles.index(f"{memory.name}.{word}") for word in switches]
        settings = np.unique(self._steps.roles[np.ix_(rows, columns)] != 0, axis=0)
        deeds = {
            self._deed(memory, [word for word, on in zip(switches, row, strict=True) if on], rows) for row in settings
        }
        return f"{either(deeds)}, by the values" if len(deeds) > 1 else either(deeds)

    def _deed(self, memory: Memory, words: list[str], rows: list[int]) -> str:
        *key, item = [
            self._source(role, rows)
            for role in self._layout.roles_of(memory)
            if role.rpartition(".")[2] not in _SWITCHES
        ]
        stored = " at ".join([item, *key])
        return " and ".join(word if word == "pop" else f"{word} {stored}" for word in words) or "nothing"

    def _change_of_value(self, memory: Memory, rows: list[int]) -> str:
        """Of a memory that is one value. Empty if these rows all end an episode, so that no step reads the result."""
        values = self._values_of(memory.shows[0])
        followed = np.array([row for row in rows if self._steps.has_next(row)], int)
        moves = np.unique(np.column_stack([values[followed], values[followed + 1]]), axis=0)
        if not len(moves):
            return "" if len(rows) < len(values) else f"becomes {self._term(self._layout.roles_of(memory)[0])}"
        before, after = moves.T
        if (before == after).all():
            return "stays"
        if (after == after[0]).all():
            return f"becomes {number(after[0])}"
        if np.isfinite(moves).all() and (after - before == after[0] - before[0]).all():
            return f"changes by {after[0] - before[0]:+.4g}"
        if len(set(before)) == len(moves) <= _MOST_MOVES:
            return ", ".join(f"{number(old)} becomes {number(new)}" for old, new in moves)
        return f"becomes {self._term(self._layout.roles_of(memory)[0])}"

    def _source(self, role: str, rows: list[int]) -> str:
        """The one read that the role passes on in all of these rows, or else its formula."""
        given = self._steps.roles[rows, self._layout.roles.index(role)]
        equal = [name for name in self._reads_of([role]) if (self._values_of(name)[rows] == given).all()]
        return equal[0] if len(equal) == 1 else self._term(role)

    def _term(self, role: str) -> str:
        formula = self._formulas[role]
        return formula if len(formula) <= _LONGEST_FORMULA else f"the formula of {role}"
