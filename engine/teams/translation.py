"""A team as rules that act just as it does, by case of its symbol.

A team works out every tree before it updates anything, and a rule sees what earlier rules wrote. So the memories are
updated in the order that needs the fewest copies of old values. A team reads a name as its code, and stores that.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

from memgp.tasks import InputError, Task

from ..memories import Register
from ..memories.choosable import MAX_MEMORIES
from ..rules.agent import Rules
from ..rules.cases import Cases
from ..rules.cost import cost
from ..rules.folding import Folder
from ..rules.listing import Listing
from ..rules.python import python_step
from ..rules.syntax import Effect, Guard, Input, LookUp, Name, Node, Number, Rule, Shown, Take, call
from ..rules.vocabulary import free_name, number_word, spellings
from ..runtime.agent import PythonStep
from .naming import deap_name
from .nodes import TreeReader, update_rules
from .trees import Trees

# With more names than this, a register holds the symbol's code, and the other rules read that.
_MOST_NAMES_BY_CASE = 12


def as_rules(team: Trees, task: Task) -> Rules:
    """They give the team's outputs on every step, whether it asks for an answer or not."""
    read = {node.input for tree in team.trees.values() for _, node in tree.walk()}
    inputs = spellings(tuple(task.inputs))
    telling = [each for each in Cases.of_task(task) if task.lexicon.ask is not None or inputs.index(each.input) in read]
    translations = [_Translation(team, task, cases) for cases in telling] or [_Translation(team, task, None)]
    forms = [form for translation in translations for form in translation.in_each_order()]
    fitting = [form for form in forms if len(form.memories) - len(form.outputs) <= MAX_MEMORIES]
    if not fitting:
        raise InputError(f"as rules, this team needs more than the limit of {MAX_MEMORIES} memories. Simplify it.")
    return min(fitting, key=cost)


def as_python(team: Trees, task: Task) -> PythonStep:
    """Every tree into a variable, and then every update."""
    inputs = spellings(tuple(task.inputs))
    reader = TreeReader(team.memories, [Input(name) for name in inputs])
    variables = {role: role for role in team.outputs}
    for role in team.roles[len(variables) :]:
        variables[role] = free_name(deap_name(role) if "." in role else f"next_{role}", inputs)
    trees = [Rule(Effect(variables[role], "", (reader.node(tree),))) for role, tree in team.trees.items()]
    held = {role: Shown(name) for role, name in variables.items()}
    updates = [rule for memory in team.memories for rule in update_rules(memory, held)]
    memories = (*map(Register, variables.values()), *(memory.plain for memory in team.memories))
    return python_step(Listing(memories, (*trees, *updates)), task, list(variables.values()), reads_names=False)


class _Translation:
    def __init__(self, team: Trees, task: Task, cases: Cases | None) -> None:
        self._team, self._task, self._cases = team, task, cases
        self._inputs = spellings(tuple(task.inputs))
        self._names: dict[str, str] = {}
        self._decoding: list[Rule] = []
        reader = TreeReader(team.memories, [self._code_of(column) for column in range(len(self._inputs))])
        self._trees = {role: reader.node(tree) for role, tree in team.trees.items()}
        self._outputs = [Rule(Effect(role, "", (self._trees[role],))) for role in team.outputs]
        self._updates = [list(update_rules(memory, self._trees)) for memory in team.memories]

    def in_each_order(self) -> Iterator[Rules]:
        whole = self._program([*self._decoding, *self._outputs, *(rule for rules in self._updates for rule in rules)])
        folder = Folder.of(whole, self._task)
        outputs = self._by_case(self._outputs, folder)
        updates = [self._with_pops_inside(self._by_case(rules, folder)) for rules in self._updates]
        for order in permutations(updates):
            live = self._program([*outputs, *(rule for rules in order for rule in rules)]).without_dead_rules()
            yield self._program([*self._decoding, *self._with_old_values(live.rules)]).without_dead_rules()

    def _program(self, rules: Sequence[Rule]) -> Rules:
        registers = [Register(name) for name in (*self._team.outputs, *self._names.values())]
        return Rules((*registers, *(memory.plain for memory in self._team.memories)), tuple(rules))

    def _register(self, wanted: str) -> str:
        if wanted not in self._names:
            self._names[wanted] = free_name(wanted, [*self._inputs, *self._names.values()])
        return self._names[wanted]

    def _code_of(self, column: int) -> Node:
        """What the team reads of that input."""
        name, lexicon = self._inputs[column], self._task.lexicon
        alphabet = lexicon.alphabets[column]
        code: Node = Input(name)
        is_by_case = self._cases and self._cases.input == name and not lexicon.has_cues
        if not alphabet.names or (is_by_case and len(alphabet.names) <= _MOST_NAMES_BY_CASE):
            for number, text in alphabet.names:
                code = call("if_then_else", call("eq", Input(name), Name(text)), Number(float(number)), code)
            return code
        register, said = self._register(f"{name}_code"), name if len(self._inputs) > 1 else ""
        has_numbers = alphabet.numbers is None or len(alphabet.numbers) > 0
        if has_numbers:
            self._decoding.append(Rule(Effect(register, "", (code,)), Guard((number_word(alphabet),), said)))
        if lexicon.ask is not None:  # for the filler of a step that asks
            self._decoding.append(Rule(Effect(register, "", (Number(0.0),)), condition=call("not_", code)))
        for number, text in alphabet.names:
            self._decoding.append(Rule(Effect(register, "", (Number(float(number)),)), Guard((Name(text),), said)))
        return Shown(register)

    def _by_case(self, rules: list[Rule], folder: Folder) -> list[Rule]:
        if self._cases:
            return [part for rule in rules for part in self._cases.split(rule, folder)]
        return [folded for rule in rules if (folded := folder.rule(rule))]

    def _with_pops_inside(self, rules: list[Rule]) -> list[Rule]:
        """A pop, and a push of what was on top, are `push(pop())`."""
        for pop, push in permutations(rules, 2):
            go_together = pop.guard == push.guard and pop.condition == push.condition
            if go_together and not pop.effect.args and push.effect.args == (Shown(pop.effect.memory, "top"),):
                joined = push.with_trees((*push.trees[:-1], Take(pop.effect.memory, pop.effect.part)))
                return self._with_pops_inside([joined if rule is push else rule for rule in rules if rule is not pop])
        return rules

    def _with_old_values(self, rules: Sequence[Rule]) -> list[Rule]:
        """Where an earlier rule may have changed what a rule reads, it reads a copy that is made first of all."""
        copies: dict[Effect, list[Guard | None]] = {}
        changed = []
        for number, rule in enumerate(rules):
            stale = {earlier.effect.memory for earlier in rules[:number] if self._overlap(earlier.guard, rule.guard)}
            trees = []
            for place, tree in enumerate(rule.trees):
                # A look-up has no one old value, so the whole tree is worked out in advance.
                is_whole = any(isinstance(node, LookUp) and node.memory in stale for _, node in tree.walk())
                needed = {tree: _role_name(rule, place)} if is_whole else _old_names(tree, stale)
                held = {node: Shown(self._register(name)) for node, name in needed.items()}
                for node, copy in held.items():
                    copies.setdefault(Effect(copy.memory, "", (node,)), []).append(rule.guard)
                trees.append(held.get(tree) or tree.mapped(lambda node, held=held: held.get(node, node)))  # type: ignore[misc]
            changed.append(rule.with_trees(tuple(trees)))
        return [*(Rule(effect, self._union(guards)) for effect, guards in copies.items()), *changed]

    def _overlap(self, first: Guard | None, second: Guard | None) -> bool:
        return not self._cases or bool((self._cases.covered(first) or set()) & (self._cases.covered(second) or set()))

    def _union(self, guards: list[Guard | None]) -> Guard | None:
        cases = self._cases
        return cases.guard({case for guard in guards for case in cases.covered(guard) or ()}) if cases else None


def _old_names(tree: Node, stale: set[str]) -> dict[Node, str]:
    """Such as `old_stack_top`."""
    shown = [node for _, node in tree.walk() if isinstance(node, Shown) and node.memory in stale]
    return {node: "_".join(filter(None, ["old", node.memory, node.part])) for node in shown}


def _role_name(rule: Rule, place: int) -> str:
    """Such as `table_key`, for that one of the rule's trees."""
    from_the_end = len(rule.trees) - place
    if rule.condition is not None and place == 0:
        return f"{rule.effect.memory}_{'writes' if rule.effect.args else 'pops'}"
    return f"{rule.effect.memory}_{'value' if from_the_end == 1 else 'key'}"
