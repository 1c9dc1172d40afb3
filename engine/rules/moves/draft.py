"""The program that the moves work on, and the edits that they share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memgp.tasks import Task

from ..cases import Cases
from ..folding import ONE, ZERO, Folder
from ..listing import Listing
from ..syntax import Input, Node, Number, Path, Rule, Shown
from ..vocabulary import spellings

SMALL_NUMBERS = (ZERO, ONE, Number(-1.0), Number(2.0))


class Place(NamedTuple):
    """A node, with the number of its rule, that of its tree in the rule, and its path in the tree."""

    rule: int
    tree: int
    path: Path
    node: Node


class Draft:
    def __init__(self, listing: Listing, task: Task) -> None:
        self.listing, self.task, self.rules = listing, task, listing.rules
        self.folder = Folder.of(listing, task)
        self.inputs = spellings(tuple(task.inputs))

    @cached_property
    def cases(self) -> list[Cases]:
        return Cases.of_task(self.task)

    @cached_property
    def places(self) -> list[Place]:
        """The largest subtrees first."""
        return sorted(self._places(), key=lambda place: -place.node.size)

    def _places(self) -> Iterator[Place]:
        for number, rule in enumerate(self.rules):
            for index, tree in enumerate(rule.trees):
                yield from (Place(number, index, path, node) for path, node in tree.walk())

    @cached_property
    def leaves(self) -> list[Node]:
        """Small numbers, what the memories show, and the symbol or the inputs that are in use."""
        shown = [Shown(memory.name, part) for memory in self.listing.memories for part in memory.shown_parts]
        read = [place.node for place in self.places if isinstance(place.node, Input)]
        return list(dict.fromkeys([*SMALL_NUMBERS, *map(Input, self.inputs[:1]), *read, *shown]))

    def with_rules(self, changes: Mapping[int, Sequence[Rule]]) -> Listing:
        """With some rules, or none, in the place of each of those."""
        return self.listing.with_rules(new for at, rule in enumerate(self.rules) for new in changes.get(at, [rule]))

    def with_node(self, place: Place, new: Node) -> Listing:
        rule = self.rules[place.rule]
        trees = list(rule.trees)
        trees[place.tree] = trees[place.tree].replaced(place.path, new)
        return self.with_rules({place.rule: self.folded(rule.with_trees(tuple(trees)))})

    def mapped(self, change: Callable[[Node], Node]) -> Listing:
        return self.listing.with_rules(new for rule in self.rules for new in self.folded(rule.mapped(change)))

    def folded(self, rule: Rule) -> list[Rule]:
        return [folded] if (folded := self.folder.under(rule.guard, self.task).rule(rule)) else []


def replacing(old: Node, new: Node) -> Callable[[Node], Node]:
    return lambda node: new if node == old else node
