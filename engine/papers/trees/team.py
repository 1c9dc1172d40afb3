"""A team: a tree for each role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, unknown

from ...formulas.equations import tree_equations
from ...formulas.expr import FUNCTIONS, Expr
from ...formulas.graph import graph_of_trees
from ...formulas.latex import equation_rows, latex_of_tree
from ...formulas.notation import drawing, formula
from ...formulas.parse import parse_tree
from ...functions.builtin import COPY
from ...runtime.agent import Line, WithoutRules
from ...runtime.data import typed
from ...runtime.equation import Equation
from ...runtime.graph import Graph
from ...runtime.layout import thesis_layout
from ...runtime.program import ABSENT, Builder, Program
from ...runtime.shrinker import Algebra, Shrinker
from .shrinking import Trees, TreeShrinker


@dataclass(frozen=True)
class Team(WithoutRules):
    """`trees` is in role order. A role without a tree never wins, and without a state tree the state is 0."""

    method: ClassVar[str] = "trees"
    file_key: ClassVar[str] = "trees"
    file_format: ClassVar[int] = 1
    text: ClassVar[None] = None
    lists_lines: ClassVar[bool] = False
    tidies_by_algebra: ClassVar[bool] = True

    trees: dict[str, Expr]

    @property
    def size(self) -> int:
        return sum(tree.size for tree in self.trees.values())

    def compile(self, task: Task) -> Program:
        builder = Builder(thesis_layout(task))
        shown: list[int] = []

        def emit(node: Expr) -> int:
            line = len(shown)
            shown.append(ABSENT)
            if node.args:
                shown[line] = builder.emit(FUNCTIONS[node.name].op, *[emit(arg) for arg in node.args])
            elif (index := node.input) is not None:
                shown[line] = builder.emit(COPY, index)
            else:
                shown[line] = builder.constant(node.value)  # type: ignore[arg-type]
            return shown[line]

        roots = {role: emit(tree) for role, tree in self.trees.items()}
        return builder.finish([roots.get(role, ABSENT) for role in builder.layout.roles], shown)

    def lines(self, task: Task) -> list[Line]:
        return [Line(role, text) for role, tree in self.trees.items() for text in drawing(tree, task.input_names)]

    def formulas(self, task: Task) -> dict[str, str]:
        return {role: formula(tree, task.input_names) for role, tree in self.trees.items()}

    def memory_kinds(self, task: Task) -> list[str]:
        return thesis_layout(task, None if "state" in self.trees else ()).given_kinds

    def memory_notes(self, task: Task) -> dict[str, str]:
        return {}

    def equations(self, task: Task, program: Program, place: int, registers: Sequence[float]) -> list[Equation]:
        return tree_equations(self.trees, task.input_names, program, place, registers)

    def diagram(self, task: Task) -> str | None:
        return None

    def editable(self, task: Task) -> dict[str, str] | None:
        texts = {role: formula(tree, task.input_names, exact=True) for role, tree in self.trees.items()}
        return {role: texts.get(role, "") for role in thesis_layout(task).roles}

    def edited(self, texts: Mapping[str, str], task: Task) -> Self:
        trees = {}
        for role, text in texts.items():
            if text.strip():
                with about(role):
                    trees[role] = str(parse_tree(text, task.input_names, infix=True))
        return self.from_data(trees, task)

    def states_after_line(self, line: int, before: Sequence[float], line_values: Sequence[float]) -> list[float] | None:
        return None

    def tidied(self, shrinker: Shrinker) -> "Team":
        return Team(_tree_shrinker(shrinker).tidied(self.trees))

    def pruned(self, shrinker: Shrinker) -> "Team":
        return Team(_tree_shrinker(shrinker).pruned(self.trees))

    def simplified_formulas(self, task: Task, algebra: Algebra) -> dict[str, str]:
        return self.formulas(task)

    def graph(self, task: Task) -> Graph:
        return graph_of_trees(self.trees, task.input_names)

    def latex(self, task: Task) -> list[str]:
        return equation_rows({role: latex_of_tree(tree, task.input_names) for role, tree in self.trees.items()})

    def deap_text(self) -> str | None:
        return "".join(f"{role} = {tree}\n" for role, tree in self.trees.items())

    def to_data(self) -> dict[str, str]:
        return {role: str(tree) for role, tree in self.trees.items()}

    @classmethod
    def from_data(cls, data: Any, task: Task) -> Self:
        roles, trees = thesis_layout(task).roles, {}
        for name, text in typed(data, dict[str, Any]).items():
            role = name.lower()
            if role not in roles:
                raise unknown(f"role for {task.name}", name, roles)
            with about(role):
                if role in trees or not isinstance(text, str):
                    raise InputError('a role has one tree, as text such as "add(ARG0, ARG1)".')
                trees[role] = parse_tree(text, task.input_names)
        if not _can_act(trees):
            needed = [role for role in roles if role != "state"]
            raise InputError(f"a team needs a tree for at least one of: {', '.join(needed)}.")
        return cls({role: trees[role] for role in roles if role in trees})


def _can_act(trees: Trees) -> bool:
    return any(role != "state" for role in trees)


def _tree_shrinker(shrinker: Shrinker) -> TreeShrinker:
    return TreeShrinker(
        shrinker, lambda trees: Team(trees) if _can_act(trees) else None, len(shrinker.task.input_names)
    )
