"""Switching a rule off, to see what it is for. It keeps its place, behind a condition of 0."""

from dataclasses import replace

from .flow import SomeListing
from .syntax import Call, Number, Rule, call

_NEVER = Number(0.0)


def is_off(rule: Rule) -> bool:
    condition = rule.condition
    return condition == _NEVER or (
        isinstance(condition, Call) and (condition.function, condition.args[0]) == ("and_", _NEVER)
    )


def switched(listing: SomeListing, place: int) -> SomeListing:
    """With that rule off, or on again."""
    rule = listing.rules[place]
    if rule.condition is not None and is_off(rule):
        condition = rule.condition.args[1] if rule.condition.args else None
    else:
        condition = _NEVER if rule.condition is None else call("and_", _NEVER, rule.condition)
    return listing.with_rules([*listing.rules[:place], replace(rule, condition=condition), *listing.rules[place + 1 :]])
