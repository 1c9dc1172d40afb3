"""All the moves, in the order in which they are worth trying."""

from collections.abc import Iterator
from itertools import chain

from memgp.tasks import Task

from ..cost import cost, is_as_readable
from ..flow import SomeListing, with_implied_modulus
from ..listing import Listing
from . import expressions, guards, memories, statements
from .draft import Draft

_MOVES = (
    expressions.folded,
    memories.without_a_memory,
    statements.without_a_rule,
    statements.without_a_condition,
    guards.split_by_case,
    memories.with_two_merged,
    statements.with_a_register_inlined,
    statements.with_a_pop_moved,
    guards.with_two_rules_merged,
    memories.with_a_stated_modulus,
    expressions.with_a_part_hoisted,
    expressions.with_constants_wrapped,
    expressions.with_a_leaf_for_a_subtree,
    memories.with_a_simpler_kind,
    memories.with_a_delay_line,
    expressions.with_a_repeat_replaced,
    expressions.with_a_subtree_rebuilt,
    expressions.with_a_plainer_function,
    guards.with_a_plainer_guard,
    memories.with_a_plainer_declaration,
    expressions.with_a_plainer_leaf,
)


def neighbours(listing: SomeListing, task: Task) -> Iterator[SomeListing]:
    """Programs that cost less, the most promising first. They may act otherwise, which is for the caller to test."""
    draft, to_beat = Draft(listing, task), cost(listing)
    seen: set[Listing] = {listing}
    for changed in chain.from_iterable(move(draft) for move in _MOVES):
        candidate = changed.without_dead_rules()
        if candidate.size > listing.size or candidate in seen:
            continue
        seen.add(candidate)
        candidate = with_implied_modulus(candidate, task)
        if (candidate.size < listing.size or cost(candidate) < to_beat) and is_as_readable(candidate, listing):
            yield candidate  # type: ignore[misc]
