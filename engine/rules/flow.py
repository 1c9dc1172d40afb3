"""What can be told of a program's values without running it: where names may be, and which memories may wrap."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from memgp.tasks import Task

from ..functions.builtin import FUNCTIONS, MOD
from ..functions.function import Function, Sort
from ..functions.own import known_function
from ..memories.choosable import MAX_MODULUS
from .listing import Listing
from .parsing import with_start_wrapped
from .syntax import Call, Input, Name, Node, Number, Reading, Rule, Shown
from .vocabulary import spellings

SomeListing = TypeVar("SomeListing", bound=Listing)


def function_of(node: Call) -> Function:
    return known_function(node.function)


def reads_an_item(listing: Listing, node: Node) -> bool:
    """Whether the node gives a value that was written to a memory, as a size does not."""
    if isinstance(node, Shown):
        return node.part == listing.by_name[node.memory].shown_parts[0]
    return isinstance(node, Reading)


class NameFlow:
    """Which nodes may give a name. Any other is surely a number."""

    def __init__(self, listing: Listing, task: Task) -> None:
        self._listing = listing
        inputs = zip(spellings(tuple(task.inputs)), task.lexicon.alphabets, strict=True)
        self._inputs = {name for name, alphabet in inputs if alphabet.names}
        self.memories: set[str] = set()
        while new := {rule.effect.memory for rule in listing.rules if self._may_store_name(rule)} - self.memories:
            self.memories |= new

    def _may_store_name(self, rule: Rule) -> bool:
        effect, memory = rule.effect, self._listing.by_name[rule.effect.memory]
        keeps_names = memory.holds_names and not memory.modulus and not effect.adds
        return keeps_names and bool(effect.args) and self.may_be_name(effect.args[-1])

    def may_be_name(self, node: Node) -> bool:
        match node:
            case Name():
                return True
            case Input(name):
                return name in self._inputs
            case Reading(memory):
                return memory in self.memories and reads_an_item(self._listing, node)
            case Call() if function_of(node).gives is Sort.ANY:
                operands = zip(node.args, function_of(node).takes, strict=True)
                return any(self.may_be_name(arg) for arg, sort in operands if sort is Sort.ANY)
        return False


def with_implied_modulus(listing: SomeListing, task: Task) -> SomeListing:
    """A memory that can grow, and of which only the remainder by the classes can matter, gets that modulus.

    On whole numbers this changes no answer. It keeps them exact in floats, and leaves finitely many states to prove.
    """
    classes = task.class_count or 0
    if not (0 < classes <= MAX_MODULUS and task.lexicon.is_whole and _keeps_whole(listing)):
        return listing
    wrappable = {each.name for each in listing.memories if not each.modulus and not each.compares_values}
    if task.lexicon.answers:
        wrappable -= NameFlow(listing, task).memories
    while needed := wrappable & set(_needed_in_full(listing, wrappable, classes)):
        wrappable -= needed
    for name in wrappable & growing(listing):
        listing = listing.with_memory(with_start_wrapped(replace(listing.by_name[name], modulus=classes)))
    return listing


def _keeps_whole(listing: Listing) -> bool:
    nodes = [node for rule in listing.rules for node in rule.nodes]
    numbers = [node.value for node in nodes if isinstance(node, Number)] + [each.start for each in listing.memories]
    calls_keep_whole = all(function_of(node).keeps_whole for node in nodes if isinstance(node, Call))
    return calls_keep_whole and all(float(number).is_integer() for number in numbers)


def _needed_in_full(listing: Listing, wrappable: set[str], classes: int) -> Iterator[str]:
    """The memories of whose values more than the remainder is used, if only that matters of the wrappable ones."""

    def needs(node: Node, only_remainder: bool) -> Iterator[str]:
        if isinstance(node, Reading) and reads_an_item(listing, node) and not only_remainder:
            yield node.memory
        for place, arg in enumerate(node.args):
            yield from needs(arg, isinstance(node, Call) and _passes_remainder(node, place, only_remainder, classes))

    for rule in listing.rules:
        memory = listing.by_name[rule.effect.memory]
        only_remainder = memory.name in wrappable or (memory.modulus > 0 and classes % memory.modulus == 0)
        for place, tree in enumerate(rule.trees, 1):
            yield from needs(tree, only_remainder and bool(rule.effect.args) and place == len(rule.trees))


def _passes_remainder(node: Call, place: int, only_remainder: bool, classes: int) -> bool:
    function = function_of(node)
    if function is FUNCTIONS[MOD]:
        divisor = node.args[1]
        return place == 0 and isinstance(divisor, Number) and divisor.value > 0 and classes % divisor.value == 0
    is_branch = function.gives is Sort.ANY and function.takes[place] is Sort.ANY
    return only_remainder and (function.keeps_remainders or is_branch)


def growing(listing: Listing) -> set[str]:
    """The memories whose values come back to them through arithmetic."""
    feeds: set[tuple[str, str, bool]] = set()
    for rule in listing.rules:
        if rule.effect.args and not listing.by_name[target := rule.effect.memory].modulus:
            value = rule.effect.args[-1]
            feeds |= {(source, target, computed) for source, computed in _sources(listing, value, rule.effect.adds)}
            feeds |= {(target, target, True)} if rule.effect.adds else set()
    while True:
        chains = {(a, d, first or second) for a, b, first in feeds for c, d, second in feeds if b == c}
        if chains <= feeds:
            return {source for source, target, computed in feeds if source == target and computed}
        feeds |= chains


def _sources(listing: Listing, node: Node, computed: bool) -> Iterator[tuple[str, bool]]:
    """The memories whose size of value carries into the node's, each with whether arithmetic lies between."""
    if isinstance(node, Reading) and reads_an_item(listing, node):
        yield node.memory, computed
    elif isinstance(node, Call) and (function := function_of(node)).gives is not Sort.CONDITION:
        is_bounded = function is FUNCTIONS[MOD]
        for arg, sort in zip(node.args, function.takes, strict=True):
            if sort is not Sort.CONDITION and not is_bounded:
                yield from _sources(listing, arg, computed or function.gives is Sort.NUMBER)
