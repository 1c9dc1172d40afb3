"""Where the classes have names, a program should say its answers by those."""

from dataclasses import replace

from memgp.tasks import Task

from ..functions.numbers import wrapped
from ..runtime.layout import OUTPUT
from .flow import SomeListing
from .syntax import Name, Number, Rule

_MOST_LISTED = 12


def with_answers_named(listing: SomeListing, task: Task) -> SomeListing:
    """`output = 1` becomes `output = 'match'`. Where a number may still be the answer, a comment names it."""
    names = task.lexicon.answers
    if not names:
        return listing
    is_read = any(OUTPUT in rule.memories_read for rule in listing.rules)

    def named(rule: Rule) -> Rule:
        value = rule.effect.args[-1] if rule.effect.memory == OUTPUT else None
        if is_read or listing.by_name[OUTPUT].modulus or not isinstance(value, Number):
            return rule
        return rule.with_trees((*rule.trees[:-1], Name(names[int(wrapped(value.value, len(names)))])))

    listing = listing.with_rules(map(named, listing.rules))
    writers = [rule for rule in listing.rules if rule.effect.memory == OUTPUT]
    is_always_written = any(not rule.guard and rule.condition is None for rule in writers)
    if is_always_written and all(isinstance(rule.effect.args[-1], Name) for rule in writers):
        return listing
    meanings = [f"{number} is {name}" for number, name in enumerate(names[:_MOST_LISTED])]
    more = " ..." if len(names) > _MOST_LISTED else ""
    return replace(listing, header=(f"As an output, {', '.join(meanings)}{more}.",))
