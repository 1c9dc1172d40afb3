"""A program of rules as a value: its memories, and its rules in order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from ..memories import Choosable
from ..runtime.layout import OUTPUT
from .syntax import Node, Reading, Rule

MAX_RULES = 200


def is_output(name: str) -> bool:
    """`output`, `output2`, ..."""
    number = name.removeprefix(OUTPUT)
    return name.startswith(OUTPUT) and (not number or number.isdecimal())


@dataclass(frozen=True)
class Listing:
    """The outputs are registers. They come first in `memories`, and the others follow as the rules mention them."""

    memories: tuple[Choosable, ...]
    rules: tuple[Rule, ...]
    # The comment lines at the top.
    header: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        mentioned = [name for rule in self.rules for name in (rule.effect.memory, *rule.memories_read)]
        places = {name: place for place, name in enumerate(dict.fromkeys(mentioned))}

        def order(memory: Choosable) -> tuple[int, int, str]:
            if is_output(memory.name):
                return 0, len(memory.name), memory.name
            return 1, places.get(memory.name, len(places)), memory.name

        object.__setattr__(self, "memories", tuple(sorted(self.memories, key=order)))

    @cached_property
    def size(self) -> int:
        return sum(rule.size for rule in self.rules)

    @cached_property
    def by_name(self) -> dict[str, Choosable]:
        return {memory.name: memory for memory in self.memories}

    @property
    def outputs(self) -> list[str]:
        return [memory.name for memory in self.memories if is_output(memory.name)]

    def with_rules(self, rules: Iterable[Rule]) -> Self:
        return replace(self, rules=tuple(rules))

    def with_memory(self, memory: Choosable) -> Self:
        """In the place of the one of that name, if there is one."""
        return replace(self, memories=tuple((self.by_name | {memory.name: memory}).values()))

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With new names for some memories. The caller sees to it that they are free."""

        def rename(node: Node) -> Node:
            return replace(node, memory=names.get(node.memory, node.memory)) if isinstance(node, Reading) else node

        memories = [replace(memory, name=names.get(memory.name, memory.name)) for memory in self.memories]
        rules = []
        for rule in self.rules:
            effect = replace(rule.effect, memory=names.get(rule.effect.memory, rule.effect.memory))
            rules.append(replace(rule, effect=effect).mapped(rename))
        return replace(self, memories=tuple(memories), rules=tuple(rules))

    def without_dead_rules(self) -> Self:
        """Without the rules and the memories that cannot reach an output."""
        live, known = set(self.outputs), 0
        while len(live) > known:
            known = len(live)
            rules = [rule for rule in self.rules if not live.isdisjoint(rule.memories_changed)]
            live.update(name for rule in rules for name in rule.memories_read)
        kept = live | {rule.effect.memory for rule in rules}
        return replace(self, memories=tuple(each for each in self.memories if each.name in kept), rules=tuple(rules))
