"""A team that chose its memory: an output tree, and up to four memories with a tree for each of their roles."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import msgspec

from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, quoted, unknown

from ..formulas.equations import tree_equations
from ..formulas.expr import Expr
from ..formulas.graph import graph_of_trees
from ..formulas.latex import latex_of_tree
from ..formulas.notation import drawing, formula
from ..formulas.parse import parse_tree
from ..formulas.vocabulary import Vocabulary
from ..memories import CHOOSABLE_KINDS, Choosable
from ..memories.choosable import MAX_MEMORIES, Gene
from ..runtime.agent import Line
from ..runtime.data import to_json, typed
from ..runtime.equation import Equation
from ..runtime.graph import Graph
from ..runtime.layout import OUTPUT, Layout, output_roles
from ..runtime.program import ABSENT, CLASS, COPY, Builder, Program
from ..runtime.shrinker import Algebra, Shrinker
from .naming import clashes, deap_name, gene_name, new_memory, vocabulary, words_of

MEMORIES_COMMENT = "# memories:"


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    memories: list[dict[str, Any]]
    trees: dict[str, str]


@dataclass(frozen=True)
class ChoosingTeam:
    """`trees` has a tree for every role, in the order of `roles`."""

    method: ClassVar[str] = "trees"
    file_key: ClassVar[str] = "team"
    file_format: ClassVar[int] = 2
    lists_lines: ClassVar[bool] = False
    tidies_by_algebra: ClassVar[bool] = True

    memories: tuple[Choosable, ...]
    trees: dict[str, Expr]

    @property
    def size(self) -> int:
        return sum(tree.size for tree in self.trees.values())

    @property
    def roles(self) -> tuple[str, ...]:
        return _roles(self.outputs, self.memories)

    @property
    def outputs(self) -> tuple[str, ...]:
        """One, unless an action has several numbers."""
        return tuple(role for role in self.trees if role.startswith(OUTPUT)) or (OUTPUT,)

    @property
    def kinds(self) -> list[str]:
        return [memory.kind for memory in self.memories]

    def layout(self, task: Task) -> Layout:
        inputs, count = tuple(task.inputs), task.output_count
        return Layout(inputs, self.memories, chosen=True, classes=task.class_count, output_count=count)

    def vocabulary(self, task: Task) -> Vocabulary:
        return vocabulary(task.inputs, self.memories)

    def parse(self, text: str, task: Task) -> Expr:
        """A tree for this team, from a formula or from DEAP's text."""
        return parse_tree(text, self.vocabulary(task), infix=True)

    def with_tree(self, role: str, tree: Expr) -> Self:
        if role not in self.trees:
            raise unknown("role", role, self.trees)
        return replace(self, trees=self.trees | {role: tree})

    def with_gene(self, name: str, gene: int) -> Self:
        memories = [replace(memory, gene=gene) if memory.name == name else memory for memory in self.memories]
        return replace(self, memories=tuple(memories))

    def without_unused_memories(self) -> Self:
        """Without the memories that the output cannot reach, even through others."""
        owners = {word: memory for memory in self.memories for word in words_of(memory)}
        used, pending = set(), list(self.outputs)
        while pending:
            for _, node in self.trees[pending.pop()].walk():
                if node.name in owners and owners[node.name] not in used:
                    used.add(owners[node.name])
                    pending += owners[node.name].roles
        memories = tuple(memory for memory in self.memories if memory in used)
        return type(self)(memories, {role: self.trees[role] for role in _roles(self.outputs, memories)})

    def renumbered(self, task: Task) -> Self:
        """With the plainest names: a `queue2` that is now the only queue becomes `queue`."""
        memories: list[Choosable] = []
        words: dict[str, str] = {}
        for old in self.memories:
            memories.append(new_memory(type(old), old.gene, task.inputs, memories))
            words.update(zip(words_of(old), words_of(memories[-1]), strict=True))

        def renamed(node: Expr) -> Expr:
            return Expr(words.get(node.name, node.name), tuple([renamed(arg) for arg in node.args]))

        trees = [renamed(self.trees[role]) for role in self.roles]
        return type(self)(tuple(memories), dict(zip(_roles(self.outputs, memories), trees, strict=True)))

    def compile(self, task: Task) -> Program:
        """On a task with classes, the output's tap holds the class."""
        layout, functions = self.layout(task), self.vocabulary(task).functions
        builder = Builder(layout)
        reads = {deap_name(name): register for register, name in enumerate(layout.reads)}
        shown: list[int] = []

        def emit(node: Expr) -> int:
            line = len(shown)
            shown.append(ABSENT)
            if node.args:
                function = functions[node.name]
                shown[line] = builder.emit(function.op, *[emit(arg) for arg in node.args], value=function.value)
            elif (value := node.value) is not None:
                shown[line] = builder.constant(value)
            else:
                shown[line] = builder.emit(COPY, reads[node.name] if node.input is None else node.input)
            return shown[line]

        roots = {role: emit(tree) for role, tree in self.trees.items()}
        if layout.classes:
            roots[OUTPUT] = builder.emit(CLASS, roots[OUTPUT], value=float(layout.classes))
        return builder.finish([roots[role] for role in layout.roles], shown)

    def lines(self, task: Task) -> list[Line]:
        words = self.vocabulary(task)
        return [Line(role, text) for role, tree in self.trees.items() for text in drawing(tree, words)]

    def formulas(self, task: Task) -> dict[str, str]:
        """Each parses back to its very tree. A memory's gene is no part of them: see its `summary`."""
        words = self.vocabulary(task)
        return {role: formula(tree, words, exact=True) for role, tree in self.trees.items()}

    def memory_kinds(self, task: Task) -> list[str]:
        return self.kinds

    def memory_notes(self, task: Task) -> dict[str, str]:
        return {memory.name: memory.summary for memory in self.memories}

    def equations(self, task: Task, program: Program, place: int, registers: Sequence[float]) -> list[Equation]:
        return tree_equations(self.trees, self.vocabulary(task), program, place, registers)

    def diagram(self, task: Task) -> str | None:
        return None

    def editable(self, task: Task) -> dict[str, str] | None:
        """A memory's gene, such as `queue.capacity`, follows its roles. It is empty for the plain form."""
        formulas = self.formulas(task)
        texts = {role: formulas[role] for role in self.outputs}
        for memory in self.memories:
            texts |= {role: formulas[role] for role in memory.roles}
            if memory.gene_rule.name:
                texts[gene_name(memory)] = str(memory.gene or "")
        return texts

    def edited(self, texts: Mapping[str, str], task: Task) -> Self:
        """An empty text is 0, and what has no text stays as it is."""
        team, owners = self, {gene_name(memory): memory for memory in self.memories if memory.gene_rule.name}
        for name, text in texts.items():
            if name not in owners and name not in self.trees:
                raise unknown("role", name, [*self.trees, *owners])
            with about(name):
                if name in owners:
                    team = team.with_gene(owners[name].name, _gene_from_text(owners[name].gene_rule, text))
                else:
                    team = team.with_tree(name, self.parse(text.strip() or "0", task))
        return team

    def states_after_line(self, line: int, before: Sequence[float], line_values: Sequence[float]) -> list[float] | None:
        return None

    def tidied(self, shrinker: Shrinker) -> "ChoosingTeam":
        from .shrinking import TeamShrinker  # which builds teams

        return TeamShrinker(self, shrinker).tidied()

    def pruned(self, shrinker: Shrinker) -> "ChoosingTeam":
        from .shrinking import TeamShrinker

        return TeamShrinker(self, shrinker).pruned()

    def simplified_formulas(self, task: Task, algebra: Algebra) -> dict[str, str]:
        return self.formulas(task)

    def graph(self, task: Task) -> Graph:
        with_genes = [memory for memory in self.memories if memory.gene]
        headings = {role: f"{role} ({memory.summary})" for memory in with_genes for role in memory.roles}
        return graph_of_trees(self.trees, self.vocabulary(task), headings)

    def latex(self, task: Task) -> dict[str, str]:
        words = self.vocabulary(task)
        return {role: latex_of_tree(tree, words) for role, tree in self.trees.items()}

    def deap_text(self) -> str | None:
        """The first line is a comment that lists the memories, as the champion file does."""
        memories = to_json([_memory_data(memory) for memory in self.memories])
        return "".join(
            [f"{MEMORIES_COMMENT} {memories}\n", *(f"{role} = {tree}\n" for role, tree in self.trees.items())]
        )

    def to_data(self) -> dict[str, Any]:
        trees = {role: str(tree) for role, tree in self.trees.items()}
        return {"memories": [_memory_data(memory) for memory in self.memories], "trees": trees}

    @classmethod
    def from_data(cls, data: Any, task: Task) -> Self:
        stored = typed(data, _Stored)
        memories = _read_memories(stored.memories, task.inputs)
        roles = _roles(output_roles(task.output_count), memories)
        words, trees = vocabulary(task.inputs, memories), {}
        for role in stored.trees:
            if role not in roles:
                raise unknown("role", role, roles)
        for role in roles:
            if role not in stored.trees:
                raise InputError(f'the team has no tree for {role}. Add one, such as "{role}": "0".')
            with about(role):
                trees[role] = parse_tree(stored.trees[role], words, infix=True)
        return cls(memories, trees)


def _roles(outputs: Sequence[str], memories: Sequence[Choosable]) -> tuple[str, ...]:
    return (*outputs, *(role for memory in memories for role in memory.roles))


def _memory_data(memory: Choosable) -> dict[str, Any]:
    gene = {memory.gene_rule.name: memory.gene} if memory.gene else {}
    return {"name": memory.name, "kind": memory.kind, **gene}


def _read_memories(entries: list[dict[str, Any]], inputs: Sequence[str]) -> tuple[Choosable, ...]:
    if len(entries) > MAX_MEMORIES:
        raise InputError(f"the team has {len(entries):,} memories; the limit is {MAX_MEMORIES}.")
    memories: list[Choosable] = []
    for number, entry in enumerate(entries, 1):
        with about(f"memory {number}"):
            memory = _read_memory(entry)
            if clashes(memory, [*inputs, *(other.name for other in memories)]):
                free = new_memory(type(memory), 0, inputs, memories).name
                raise InputError(f"an input or another memory has the name {memory.name}. Call this one {free}.")
        memories.append(memory)
    return tuple(memories)


def _read_memory(entry: dict[str, Any]) -> Choosable:
    word = entry.get("kind", "")
    if not isinstance(word, str) or word not in CHOOSABLE_KINDS:
        raise unknown("kind of memory", word, CHOOSABLE_KINDS)
    kind, name = CHOOSABLE_KINDS[word], entry.get("name", word)
    if not isinstance(name, str) or not re.fullmatch(rf"{word}[0-9]{{0,3}}", name):
        raise InputError(f"its name is its kind, with a number if need be, such as {word}2, and not {quoted(name)}.")
    rule = kind.gene_rule
    keys = ["name", "kind", rule.name] if rule.name else ["name", "kind"]
    for key in entry:
        if key not in keys:
            raise unknown(f"key for the kind {word}", key, keys)
    return kind(name, _checked_gene(rule, entry.get(rule.name, 0)))


def _gene_from_text(rule: Gene, text: str) -> int:
    digits = text.strip() or "0"
    return _checked_gene(rule, int(digits) if re.fullmatch("[0-9]{1,18}", digits) else digits)


def _checked_gene(rule: Gene, gene: object) -> int:
    if not isinstance(gene, int) or not 0 <= gene <= rule.most:
        raise InputError(f"{rule.name} must be a whole number from 0 to {rule.most:,}, not {quoted(gene)}.")
    return int(gene)
