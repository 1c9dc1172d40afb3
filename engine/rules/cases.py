"""The cases that guards on one input tell apart, and a rule worked out for each of them in advance."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import replace

from memgp.tasks import Task

from .folding import ONE, ZERO, Folder, is_test, value_of
from .syntax import ASK, NUMBER_WORDS, Call, Guard, Input, Name, Node, Number, Rule, Word
from .vocabulary import number_word, spellings

# With more numbers than this, they are one case.
_MOST_NUMBERS = 32

Case = Number | Name | Word
# What a rule comes to in each of its cases. None where it does nothing.
_Forms = dict[Case, Rule | None]


class Cases:
    """Every step is in just one of `all`. In a task that asks, they are those of its symbol, and ASK."""

    def __init__(self, task: Task, column: int = 0) -> None:
        lexicon, inputs = task.lexicon, spellings(tuple(task.inputs))
        alphabet, self._has_cues = lexicon.alphabets[column], lexicon.has_cues
        self.input, self._ask = inputs[column], None if lexicon.ask is None else inputs[lexicon.ask]
        self._said = self.input if len(inputs) > 1 and self._ask is None else ""
        self._word = number_word(alphabet)
        self.numbers: tuple[Case, ...] = (self._word,)
        if alphabet.numbers is not None and not alphabet.numbers[_MOST_NUMBERS:]:
            self.numbers = tuple([Number(float(number)) for number in alphabet.numbers])
        self.others: tuple[Case, ...] = (*(Name(name) for _, name in alphabet.names), *([ASK] if self._ask else []))
        self.all = (*self.numbers, *self.others)

    @classmethod
    def of_task(cls, task: Task) -> list["Cases"]:
        """For each input that has more than one."""
        columns = range(len(task.inputs)) if task.lexicon.ask is None else [0]
        return [cases for column in columns if len((cases := cls(task, column)).all) > 1]

    def covered(self, guard: Guard | None) -> set[Case] | None:
        """None if the guard is about another input, or about a few of very many numbers."""
        if guard is None:
            return set(self.all)
        found = {case for each in guard.symbols for case in (self.numbers if each in NUMBER_WORDS else [each])}
        return found if guard.input == self._said and found <= set(self.all) else None

    def guard(self, cases: Collection[Case]) -> Guard | None:
        """The plainest one for just these cases, of which there is at least one."""
        if len(cases) == len(self.all):
            return None
        numbers = [case for case in self.numbers if case in cases]
        if numbers and len(numbers) == len(self.numbers):
            numbers = [self._word]
        return Guard((*numbers, *(case for case in self.others if case in cases)), self._said)

    def split(self, rule: Rule, folder: Folder) -> list[Rule]:
        """The smallest rules that do just what this one does, each for some of its cases."""
        covered = self.covered(rule.guard)
        if covered is None:
            return [rule]
        exact = {case: self._assuming([case], rule, folder) for case in self.all if case in covered}
        choices = [self._joined(groups, rule, exact, folder) for groups in self._groupings(rule, exact)]
        best = min(choices, key=lambda rules: (sum(each.size for each in rules), len(rules)))
        return [*best[:1], *(replace(each, above=(), comment="") for each in best[1:])]

    def _groupings(self, rule: Rule, exact: _Forms) -> Iterator[list[list[Case]]]:
        """The numbers as one; those that it acts on; those by what its tests make of them; each case; all as one."""
        acting = [case for case, form in exact.items() if form]
        numbers, others = [case for case in self.numbers if case in acting], [[c] for c in self.others if c in acting]
        tests: list[Node] = [node for node in rule.nodes if isinstance(node, Call) and is_test(node)]
        tests += [node.args[0] for node in rule.nodes if isinstance(node, Call) and node.function == "if_then_else"]
        by_tests: dict[Hashable, list[Case]] = {}
        for case in numbers:
            values = [self._known(test, case) for test in tests]
            by_tests.setdefault(tuple([value and value == ZERO for value in values]), []).append(case)
        yield [[case for case in self.numbers if case in exact], *others]
        yield [numbers, *others]
        yield [*by_tests.values(), *others]
        yield [[case] for case in acting]
        if not any(isinstance(node, Name) for node in rule.nodes):  # guards say names more plainly
            yield [acting]

    def _joined(self, groups: list[list[Case]], rule: Rule, exact: _Forms, folder: Folder) -> list[Rule]:
        """A rule for each group, unless that of an earlier group does the same on its cases."""
        forms: dict[Rule, list[Case]] = {}
        for group in filter(None, groups):
            if own := self._assuming(group, rule, folder):
                serving = (form for form in forms if all(self._assuming([c], form, folder) == exact[c] for c in group))
                forms.setdefault(next(serving, own), []).extend(group)
        return [replace(form, guard=self.guard(cases)) for form, cases in forms.items()]

    def _assuming(self, cases: list[Case], rule: Rule, folder: Folder) -> Rule | None:
        """The rule as it is on those cases, with no guard. None if it does nothing on them."""
        symbol = Input(self.input)
        symbols = [self._known(symbol, case) for case in cases]

        def settled(node: Node) -> Node:
            values = [self._known(node, case) for case in cases]
            if values[0] and len(set(values)) == 1:
                return values[0]
            if values == symbols and None not in values:
                return symbol
            return node.with_args(tuple([settled(arg) for arg in node.args]))

        if set(cases) <= set(self.numbers):
            folder = folder.knowing_a_number(symbol)
        return folder.rule(replace(rule, guard=None).with_trees(tuple([settled(tree) for tree in rule.trees])))

    def _known(self, node: Node, case: Case) -> Node | None:
        """The node's value, if the case alone decides it."""
        if isinstance(node, Number | Name):
            return node
        if node == Input(self.input):
            is_filler = case == ASK and not self._has_cues
            return ZERO if is_filler else None if isinstance(case, Word) else case
        if self._ask and node == Input(self._ask):
            return ONE if case == ASK else ZERO
        if not isinstance(node, Call):
            return None
        if node.function == "eq" and case in NUMBER_WORDS and _compares_with_a_name(node.args, self.input):
            return ZERO
        operands = []
        for arg in node.args:
            if (operand := self._known(arg, case)) is None:
                return None
            operands.append(operand)
        return value_of(node.function, operands)


def _compares_with_a_name(operands: Iterable[Node], name: str) -> bool:
    return Input(name) in operands and any(isinstance(operand, Name) for operand in operands)
