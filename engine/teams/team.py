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
from ..formulas.latex import equation_rows, escape, latex_of_text, latex_of_tree
from ..formulas.notation import drawing, formula
from ..formulas.parse import parse_tree
from ..formulas.vocabulary import Vocabulary
from ..functions.builtin import ADD, COPY, WRAP
from ..rules.agent import Rules
from ..runtime.agent import Line, PythonStep
from ..runtime.data import to_json, typed
from ..runtime.equation import Equation
from ..runtime.graph import Graph
from ..runtime.layout import OUTPUT, Layout, output_roles
from ..runtime.program import ABSENT, Program
from ..runtime.rule_program import LOOK_UP, TAKE, WHEN, RuleBuilder, RuleProgram
from ..runtime.shrinker import Algebra, Shrinker
from . import shrinking
from .naming import FORMS, MAX_TEAM_MEMORIES, Form, TeamMemory, clashes, deap_name, new_memory, vocabulary
from .translation import as_python, as_rules
from .trees import Trees, roles_of

MEMORIES_COMMENT = "# memories:"


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    memories: list[dict[str, Any]]
    trees: dict[str, str]


@dataclass(frozen=True)
class ChoosingTeam(Trees):
    method: ClassVar[str] = "trees"
    file_key: ClassVar[str] = "team"
    file_format: ClassVar[int] = 2
    text: ClassVar[None] = None
    lists_lines: ClassVar[bool] = False
    tidies_by_algebra: ClassVar[bool] = True

    @property
    def kinds(self) -> list[str]:
        return [memory.kind for memory in self.memories]

    def layout(self, task: Task) -> Layout:
        return Layout(
            tuple(task.inputs),
            tuple(each.memory for each in self.memories),
            chosen=True,
            classes=task.class_count,
            output_count=task.output_count,
            further_roles=roles_of((), self.memories),
        )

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

    def compile(self, task: Task) -> RuleProgram:
        """Every tree is computed, and then every memory is updated. With classes, the output's tap holds the class."""
        layout, functions = self.layout(task), self.vocabulary(task).functions
        builder = RuleBuilder(layout)
        reads = {
            deap_name(name): (number, place)
            for number, memory in enumerate(layout.memories)
            for place, name in enumerate(memory.shows)
        }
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
                shown[line] = builder.read(*reads[node.name]) if node.input is None else builder.emit(COPY, node.input)
            return shown[line]

        roots = {role: emit(tree) for role, tree in self.trees.items()}
        if layout.classes:
            roots[OUTPUT] = builder.emit(WRAP, roots[OUTPUT], value=float(layout.classes))
        for number, memory in enumerate(self.memories):
            _update(builder, number, memory, {role.partition(".")[2]: roots[role] for role in memory.roles})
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
        return {memory.name: memory.memory.summary for memory in self.memories}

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
            if memory.form.gene:
                texts[memory.gene_name] = str(memory.gene or "")
        return texts

    def edited(self, texts: Mapping[str, str], task: Task) -> Self:
        """An empty text is 0, and what has no text stays as it is."""
        team, owners = self, {memory.gene_name: memory for memory in self.memories if memory.form.gene}
        for name, text in texts.items():
            if name not in owners and name not in self.trees:
                raise unknown("role", name, [*self.trees, *owners])
            with about(name):
                if name in owners:
                    team = team.with_gene(owners[name].name, _gene_from_text(owners[name].form, text))
                else:
                    team = team.with_tree(name, self.parse(text.strip() or "0", task))
        return team

    def states_after_line(self, line: int, before: Sequence[float], line_values: Sequence[float]) -> list[float] | None:
        return None

    def as_rules(self, task: Task) -> Rules:
        return as_rules(self, task)

    def renamed_memories(self, names: Mapping[str, str], task: Task) -> Rules:
        """A team's memories are named after their kinds, so it becomes rules."""
        return self.as_rules(task).renamed_memories(names, task)

    def tidied(self, shrinker: Shrinker) -> Self:
        return shrinking.tidied(self, shrinker)

    def pruned(self, shrinker: Shrinker) -> Self:
        return shrinking.pruned(self, shrinker)

    def simplified_formulas(self, task: Task, algebra: Algebra) -> dict[str, str]:
        return self.formulas(task)

    def graph(self, task: Task) -> Graph:
        with_genes = [memory for memory in self.memories if memory.gene]
        headings = {role: f"{role} ({memory.memory.summary})" for memory in with_genes for role in memory.roles}
        return graph_of_trees(self.trees, self.vocabulary(task), headings)

    def latex(self, task: Task) -> list[str]:
        words, notes = self.vocabulary(task), self.memory_notes(task)
        rows = [rf"{latex_of_text(name)} &: \text{{{escape(note)}}}" for name, note in notes.items() if note != name]
        return rows + equation_rows({role: latex_of_tree(tree, words) for role, tree in self.trees.items()})

    def deap_text(self) -> str | None:
        """The first line is a comment that lists the memories, as the champion file does."""
        memories = to_json([_memory_data(memory) for memory in self.memories])
        return "".join(
            [f"{MEMORIES_COMMENT} {memories}\n", *(f"{role} = {tree}\n" for role, tree in self.trees.items())]
        )

    def python_step(self, task: Task) -> PythonStep:
        return as_python(self, task)

    def to_data(self) -> dict[str, Any]:
        trees = {role: str(tree) for role, tree in self.trees.items()}
        return {"memories": [_memory_data(memory) for memory in self.memories], "trees": trees}

    @classmethod
    def from_data(cls, data: Any, task: Task) -> Self:
        stored = typed(data, _Stored)
        memories = _read_memories(stored.memories, task.inputs)
        roles = roles_of(output_roles(task.output_count), memories)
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


def _update(builder: RuleBuilder, number: int, memory: TeamMemory, roles: dict[str, int]) -> None:
    """A pop, and then a write. Each is a rule, numbered by the place of the memory's first role."""
    rule = builder.layout.roles.index(memory.roles[0])
    if "pop" in roles:
        builder.begin_rule(rule)
        builder.emit(WHEN, roles["pop"])
        builder.emit(TAKE, value=float(number))
    builder.begin_rule(rule)
    for switch in roles.keys() & {"push", "write"}:
        builder.emit(WHEN, roles[switch])
    *key, value = [register for part, register in roles.items() if part not in ("pop", "push", "write")]
    if memory.adds:
        value = builder.emit(ADD, builder.emit(LOOK_UP, *key, value=float(number)), value)
    builder.write(number, *key, value)


def _memory_data(memory: TeamMemory) -> dict[str, Any]:
    gene = {memory.form.gene: memory.gene} if memory.gene else {}
    return {"name": memory.name, "kind": memory.kind, **gene}


def _read_memories(entries: list[dict[str, Any]], inputs: Sequence[str]) -> tuple[TeamMemory, ...]:
    if len(entries) > MAX_TEAM_MEMORIES:
        raise InputError(f"the team has {len(entries):,} memories; the limit is {MAX_TEAM_MEMORIES}.")
    memories: list[TeamMemory] = []
    for number, entry in enumerate(entries, 1):
        with about(f"memory {number}"):
            memory = _read_memory(entry)
            if clashes(memory, [*inputs, *(other.name for other in memories)]):
                free = new_memory(memory.kind, 0, inputs, memories).name
                raise InputError(f"an input or another memory has the name {memory.name}. Call this one {free}.")
        memories.append(memory)
    return tuple(memories)


def _read_memory(entry: dict[str, Any]) -> TeamMemory:
    word = entry.get("kind", "")
    if not isinstance(word, str) or word not in FORMS:
        raise unknown("kind of memory", word, FORMS)
    form, name = FORMS[word], entry.get("name", word)
    if not isinstance(name, str) or not re.fullmatch(rf"{word}[0-9]{{0,3}}", name):
        raise InputError(f"its name is its kind, with a number if need be, such as {word}2, and not {quoted(name)}.")
    keys = ["name", "kind", form.gene] if form.gene else ["name", "kind"]
    for key in entry:
        if key not in keys:
            raise unknown(f"key for the kind {word}", key, keys)
    return TeamMemory(name, word, _checked_gene(form, entry.get(form.gene, 0)))


def _gene_from_text(form: Form, text: str) -> int:
    digits = text.strip() or "0"
    return _checked_gene(form, int(digits) if re.fullmatch("[0-9]{1,18}", digits) else digits)


def _checked_gene(form: Form, gene: object) -> int:
    if not isinstance(gene, int) or not 0 <= gene <= form.most:
        raise InputError(f"{form.gene} must be a whole number from 0 to {form.most:,}, not {quoted(gene)}.")
    return int(gene)
