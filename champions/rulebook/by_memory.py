"""The rules of a team that chose its memory: what each memory does on each kind of input, and what is answered."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from memgp.engine.memories import Memory
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.layout import OUTPUT
from memgp.engine.runtime.program import ABSENT

from .steps import Steps
from .table import Case, Rule, either, rule_at, table

# The roles that say whether a memory acts, in the order in which it does. Its other roles say with what.
_SWITCHES = ("pop", "push", "write")
# An input with more values is data, and no kind of step.
_MOST_VALUES = 12
_MOST_MOVES, _LONGEST_FORMULA = 5, 40


class MemoryRules:
    def __init__(self, steps: Steps, formulas: Mapping[str, str]) -> None:
        self._steps, self._layout, self._formulas = steps, steps.program.layout, formulas
        inputs = self._layout.inputs
        kinds = [index for index in range(len(inputs)) if len(np.unique(steps.read[:, index])) <= _MOST_VALUES]
        self._names = [inputs[index] for index in kinds]
        self._by_case: dict[Case, list[int]] = defaultdict(list)
        for row, values in enumerate(steps.read[:, kinds].tolist()):
            self._by_case[tuple(map(number, values))].append(row)

    def rules(self) -> list[Rule]:
        found = [rule for memory in self._layout.memories for rule in self._rules_of(memory)]
        if asked := np.flatnonzero(self._steps.asked).tolist():
            found.append(rule_at(self._steps, asked, OUTPUT, "asked", f"answer {self._term(OUTPUT)}"))
        return found

    def note(self) -> str:
        return ""

    def _rules_of(self, memory: Memory) -> list[Rule]:
        if self._steps.program.taps[self._layout.roles.index(memory.roles[0])] == ABSENT:
            return [Rule(memory.name, "always", "no answer depends on it")]
        outcomes = {case: self._outcome(memory, rows) for case, rows in self._by_case.items()}
        found = []
        for line in table(self._names, {case: outcome for case, outcome in outcomes.items() if outcome}):
            rows = (row for case in line.cases for row in self._by_case[case])
            found.append(rule_at(self._steps, rows, memory.name, line.when, line.then, judged=False))
        return found + self._loss_rules(memory)

    def _loss_rules(self, memory: Memory) -> list[Rule]:
        """Losing items is a fault only if no episode survives it: a short queue may be a delay line."""
        steps, rows = self._steps, self._steps.losses.get(memory.name)
        if not rows:
            return []
        failed = {steps.places[row].episode for row in steps.blamed}
        is_fatal = all(steps.places[row].episode in failed for row in rows)
        size = number(steps.read[rows[0], self._layout.reads.index(f"{memory.name}.size")])
        mistakes = len(rows) if is_fatal else 0
        return [Rule(memory.name, f"full, with {size}", "a push loses an item", mistakes, steps.places[rows[0]])]

    def _outcome(self, memory: Memory, rows: list[int]) -> str:
        switches = [word for word in _SWITCHES if f"{memory.name}.{word}" in memory.roles]
        if not switches:
            return self._change_of_value(memory, rows)
        columns = [self._layout.roles.index(f"{memory.name}.{word}") for word in switches]
        settings = np.unique(self._steps.roles[np.ix_(rows, columns)] != 0, axis=0)
        deeds = {self._deed(memory, [word for word, on in zip(switches, row, strict=True) if on]) for row in settings}
        return f"{either(deeds)}, by the values" if len(deeds) > 1 else either(deeds)

    def _deed(self, memory: Memory, words: list[str]) -> str:
        *key, item = [self._term(role) for role in memory.roles if role.rpartition(".")[2] not in _SWITCHES]
        stored = " at ".join([item, *key])
        return " and ".join(word if word == "pop" else f"{word} {stored}" for word in words) or "nothing"

    def _change_of_value(self, memory: Memory, rows: list[int]) -> str:
        """Of a memory that is one value. Empty if these rows all end an episode, so that no step reads the result."""
        values = self._steps.read[:, self._layout.reads.index(memory.shows[0])]
        followed = np.array([row for row in rows if self._steps.has_next(row)], int)
        moves = np.unique(np.column_stack([values[followed], values[followed + 1]]), axis=0)
        if not len(moves):
            return "" if len(rows) < len(values) else f"becomes {self._term(memory.roles[0])}"
        before, after = moves.T
        if (before == after).all():
            return "stays"
        if (after == after[0]).all():
            return f"becomes {number(after[0])}"
        if np.isfinite(moves).all() and (after - before == after[0] - before[0]).all():
            return f"changes by {after[0] - before[0]:+.4g}"
        if len(set(before)) == len(moves) <= _MOST_MOVES:
            return ", ".join(f"{number(old)} becomes {number(new)}" for old, new in moves)
        return f"becomes {self._term(memory.roles[0])}"

    def _term(self, role: str) -> str:
        formula = self._formulas[role]
        return formula if len(formula) <= _LONGEST_FORMULA else f"the formula of {role}"
