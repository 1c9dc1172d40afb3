"""How `simplify` makes a program of rules smaller."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from memgp.tasks import Task

from ..runtime.shrinker import Shrinker
from .algebra import with_algebra
from .cost import cost, is_as_readable
from .flow import SomeListing, with_implied_modulus
from .folding import Folder
from .listing import Listing
from .moves import neighbours, with_plain_names
from .syntax import Rule

Program = TypeVar("Program")
_REMOVED = "Of a rule that was removed: "


def descended(start: Program, cheaper: Callable[[Program], Iterable[Program]], shrinker: Shrinker) -> Program:
    """Take the first cheaper form that the shrinker accepts, again and again, while there is time."""
    best = start
    while not shrinker.late:
        in_time = takewhile(lambda _: not shrinker.late, cheaper(best))
        found = next(filter(shrinker.accept, in_time), None)
        if found is None:
            break
        best = found
    return best


def tidied(listing: SomeListing, shrinker: Shrinker) -> SomeListing:
    """By what holds for any input. The shrinker still has to accept it, as floats round."""
    task = shrinker.task

    def rewritten(best: SomeListing) -> Iterator[SomeListing]:
        folder = Folder.of(best, task)
        for number, rule in enumerate(best.rules):
            for new in equal_forms(rule, folder.under(rule.guard, task), shrinker):
                form = best.with_rules([*best.rules[:number], *new, *best.rules[number + 1 :]]).without_dead_rules()
                if cost(form) < cost(best) and is_as_readable(form, best):
                    yield with_implied_modulus(form, task)

    return _finished(descended(listing.without_dead_rules(), rewritten, shrinker), listing, task)


def equal_forms(rule: Rule, folder: Folder, shrinker: Shrinker) -> Iterator[list[Rule]]:
    """The rule after algebra, and then after folding alone, if they change it. Empty if it does nothing."""
    rewritten = rule.with_trees(tuple([with_algebra(tree, shrinker.algebra, folder) for tree in rule.trees]))
    for form in dict.fromkeys([folder.rule(rewritten), folder.rule(rule)]):
        if form != rule:
            yield [form] if form else []


def pruned(listing: SomeListing, shrinker: Shrinker) -> SomeListing:
    """By the moves that the search uses too."""
    task = shrinker.task
    return _finished(descended(listing, lambda best: neighbours(best, task), shrinker), listing, task)


def _finished(smaller: SomeListing, original: Listing, task: Task) -> SomeListing:
    """A lone `queue2` becomes `queue`, and the comments of the rules that went stand at the top."""
    if smaller.by_name.keys() != original.by_name.keys():
        smaller = with_plain_names(smaller, task)
    kept = _comments(smaller)
    lost = [comment for comment in _comments(original) if not any(comment in each for each in kept)]
    return with_implied_modulus(replace(smaller, header=(*smaller.header, *(_REMOVED + each for each in lost))), task)


def _comments(listing: Listing) -> list[str]:
    return [comment for rule in listing.rules for comment in (*rule.above, rule.comment) if comment]
