"""Making a team that chose its memory smaller: fewer and plainer memories first, then smaller trees."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import permutations, product

import numpy as np

from memgp.tasks import Episode, InputError

from ..formulas.expr import MAX_DEPTH, Expr, Path, argument, call, constant
from ..memories import CHOOSABLE_KINDS, Choosable
from ..runtime.batch import Batch, batch_of
from ..runtime.execution import affordable
from ..runtime.shrinker import Shrinker
from .naming import deap_name, new_memory, words_of
from .rules import ONE, ZERO, exactly_simplified, substituted, with_algebra
from .team import ChoosingTeam
from .values import SeenValues

_SEEN_SIZES, _SEEN_EPISODES, _SEEN_STEPS = range(1, 9), 8, 2000
# The values of every node are kept at every step seen, which a huge team must first shrink to afford.
_MOST_NODES_SEEN = 300


def cost(team: ChoosingTeam) -> tuple[int, ...]:
    """Every change lowers it. A memory with finitely many states allows a proof, which is worth a node."""
    unbounded = [memory for memory in team.memories if not memory.bounded]
    oddities = sum(len(memory.simpler) + bool(memory.gene) for memory in unbounded)
    genes = sum(memory.gene for memory in team.memories)
    odd_constants = sum(node.value not in (None, 0, 1) for tree in team.trees.values() for _, node in tree.walk())
    size = team.size
    return size + len(team.memories) + len(unbounded), size, oddities, genes, odd_constants


class TeamShrinker:
    """`team` is the smallest so far that the shrinker has accepted."""

    def __init__(self, team: ChoosingTeam, shrinker: Shrinker) -> None:
        self.team, self._shrinker, self._task = team.without_unused_memories(), shrinker, shrinker.task

    def tidied(self) -> ChoosingTeam:
        """By what holds for any input."""
        for role in self.team.roles:
            if role in self.team.trees and not self._shrinker.late:
                tree = self.team.trees[role]
                forms = (with_algebra(tree, self._shrinker.algebra), exactly_simplified(tree))
                self._adopt(self.team.with_tree(role, form).without_unused_memories() for form in forms)
        return self.team.renumbered(self._task)

    def pruned(self) -> ChoosingTeam:
        """The cheap cuts first, and a dearer kind only once those find nothing."""
        while (
            self._adopt(map(_cleaned, self._with_other_memories()))
            or self._cut_each_node()
            or self._adopt(map(_cleaned, self._with_a_repeat_replaced()))
            or self._adopt(map(_cleaned, self._with_a_stand_in()))
        ):
            pass
        return self.team.renumbered(self._task)

    def _adopt(self, teams: Iterable[ChoosingTeam]) -> bool:
        """Take the first that costs less, is no larger and is accepted, while there is time."""
        least, size, refused = cost(self.team), self.team.size, set()
        for team in teams:
            if self._shrinker.late:
                break
            key = (team.memories, *team.trees.values())
            if key in refused or team.size > size or cost(team) >= least:
                continue
            if all(tree.depth <= MAX_DEPTH for tree in team.trees.values()) and self._shrinker.accept(team):
                self.team = team
                return True
            refused.add(key)
        return False

    def _with_other_memories(self) -> Iterator[ChoosingTeam]:
        """Without a memory, or with a simpler kind or another gene in its place."""
        team = self.team
        for memory in team.memories:
            others = [other for other in team.memories if other != memory]
            for leaf in self._leaves(others):
                yield _reading(team, dict.fromkeys(words_of(memory), leaf))
            for kind in memory.simpler:
                yield from _swapped(
                    team, memory, new_memory(CHOOSABLE_KINDS[kind], 0, self._task.inputs, team.memories)
                )
            classes = min(self._task.class_count or 0, memory.gene_rule.most)
            for gene in sorted({*memory.gene_rule.tried, classes}):
                # Any other gene may be a limit that no episode tried has reached.
                if gene == 0 or replace(memory, gene=gene).bounded:
                    yield team.with_gene(memory.name, gene)
        for memory, twin in permutations(team.memories, 2):
            if memory.kind == twin.kind:
                yield _renamed(team, dict(zip(words_of(memory), words_of(twin), strict=True)))

    def _cut_each_node(self) -> bool:
        """From each root down, put a leaf or one of a node's own parts in its place."""
        before = self.team
        for role in before.roles:
            pending: list[Path] = [()]
            while pending and role in self.team.trees and not self._shrinker.late:
                path = pending.pop()
                if node := _node_at(self.team.trees[role], path):
                    parts = sorted({part for _, part in node.walk() if part.args}, key=lambda part: (part.size, part))
                    own = [part for _, part in node.walk() if not part.args]
                    news = dict.fromkeys([*own, *self._leaves(self.team.memories), *parts])
                    if self._adopt(_cleaned(self._with(role, path, new), role) for new in news if new != node):
                        pending.append(path)
                    else:
                        pending += [(*path, index) for index in range(len(node.args))]
        return self.team is not before

    def _with_a_repeat_replaced(self) -> Iterator[ChoosingTeam]:
        """A subtree that stands in several places may have to change in all of them at once."""
        team = self.team
        counts = Counter(node for tree in team.trees.values() for _, node in tree.walk() if node.args)
        for node in [node for node, count in counts.items() if count > 1]:
            for new in (*node.args, *self._leaves(team.memories)):
                yield replace(team, trees={role: substituted(tree, {node: new}) for role, tree in team.trees.items()})

    def _with_a_stand_in(self) -> Iterator[ChoosingTeam]:
        """With a smaller tree that does a node's work on the steps seen."""
        team = self.team
        places = [(role, path) for role, tree in team.trees.items() for path, node in tree.walk() if node.size > 2]
        if not places or team.size > _MOST_NODES_SEEN or self._shrinker.late:
            return
        seen = SeenValues(team, self._task, self._seen_steps)
        for role, path in places:
            if self._shrinker.late:
                return
            yield from (self._with(role, path, new) for new in seen.stand_ins(role, path))

    @cached_property
    def _seen_steps(self) -> Batch:
        task, episodes = self._task, []
        for size in _SEEN_SIZES if task.size_option else ():
            with suppress(InputError):
                episodes += [task.sized(size).episode(np.random.default_rng([size, seed])) for seed in range(3)]
        episodes += task.episodes(affordable(task, _SEEN_EPISODES, _SEEN_STEPS), 0, "validation")
        return batch_of(task, [_beginning(episode) for episode in episodes])

    def _with(self, role: str, path: Path, new: Expr) -> ChoosingTeam:
        return self.team.with_tree(role, self.team.trees[role].replaced(path, new))

    def _leaves(self, memories: Iterable[Choosable]) -> list[Expr]:
        shown = [Expr(deap_name(name)) for memory in memories for name in memory.shows]
        return [ZERO, ONE, *map(argument, range(len(self._task.inputs))), *shown, constant(2), constant(-1)]


def _beginning(episode: Episode) -> Episode:
    first = slice(_SEEN_STEPS)
    inputs, answers = episode.inputs[first], episode.answers[first]
    return Episode(inputs, episode.items[first], episode.actions[first], answers, episode.size)


def _node_at(tree: Expr, path: Path) -> Expr | None:
    """None if an earlier cut has taken that place away."""
    for index in path:
        if index >= len(tree.args):
            return None
        tree = tree.args[index]
    return tree


def _cleaned(team: ChoosingTeam, only: str = "") -> ChoosingTeam:
    """Without what a change has made needless, in every tree or only in that role's."""
    trees = {role: exactly_simplified(tree) if only in ("", role) else tree for role, tree in team.trees.items()}
    return replace(team, trees=trees).without_unused_memories()


def _mapped(team: ChoosingTeam, change: Callable[[Expr], Expr]) -> ChoosingTeam:
    def mapped(node: Expr) -> Expr:
        return change(Expr(node.name, tuple([mapped(arg) for arg in node.args])))

    return replace(team, trees={role: mapped(tree) for role, tree in team.trees.items()})


def _reading(team: ChoosingTeam, leaves: dict[str, Expr]) -> ChoosingTeam:
    """With a leaf in the place of each of those words, and of a look-up's cue with it."""
    return _mapped(team, lambda node: leaves.get(node.name, node))


def _renamed(team: ChoosingTeam, words: dict[str, str]) -> ChoosingTeam:
    return _mapped(team, lambda node: Expr(words.get(node.name, node.name), node.args))


def _swapped(team: ChoosingTeam, old: Choosable, new: Choosable) -> Iterator[ChoosingTeam]:
    """The ways in which the new memory may do the old one's work."""
    trees = [team.trees[role] for role in old.roles]
    held = Expr(words_of(new)[0])
    if old.role_parts == new.role_parts:
        choices = [trees]
    else:
        # It holds what one role gave, always or while another is true; or it sums that up.
        stored = [*trees, *(call("add", held, tree) for tree in trees)]
        switched = [call("if_then_else", switch, value, held) for value, switch in product(stored, trees)]
        counted = [call("sub", call("add", held, up), down) for up, down in permutations(trees, 2)]
        choices = [[tree] * len(new.roles) for tree in (*stored, *switched, *counted)]
    others = tuple(memory for memory in team.memories if memory != old)
    kept = {role: tree for role, tree in team.trees.items() if role not in old.roles}
    for choice in choices:
        changed = ChoosingTeam((*others, new), kept | dict(zip(new.roles, choice, strict=True)))
        if old.role_parts == new.role_parts:
            yield _renamed(changed, dict(zip(words_of(old), words_of(new), strict=True)))
        else:
            yield _reading(changed, dict.fromkeys(words_of(old), held))
