"""`simplify`: shrink on quick samples, then check the result thoroughly, and start again if it fails."""

import time
from dataclasses import dataclass

from memgp.engine.objectives import objective_for
from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.shrinker import Shrinker
from memgp.tasks.errors import expect
from memgp.tasks.options import Option

from ..champion import A_CHAMPION, Champion, derived, with_verdict
from ..verifier.verdict import Verdict, check_for_training, verdict_from, verify
from ..verifier.wording import everywhere, other_options
from .behaviour import Behaviour
from .examples import simplify_on_examples
from .outcome import Outcome, shrunk
from .rewards import simplify_in_environment

SECONDS = Option(20.0, "Time limit of the search, without the checks before and after it", 0, 86_400)
_MOST_ATTEMPTS = 8
# By what the task wants.
_OWN_WAYS = {"reward": simplify_in_environment, "examples": simplify_on_examples}


@dataclass(frozen=True)
class Simplification:
    """`proven` says that the result acts as the original does in every episode; `guarantee` says it in words."""

    champion: Champion
    nodes_before: int
    nodes_after: int
    proven: bool
    guarantee: str
    verdict: Verdict
    formulas: dict[str, str]


def simplify(champion: Champion, *, exact: bool = False, seconds: float = SECONDS.default) -> Simplification:
    """A champion that is never larger and does the same, or in an environment earns as much.

    With `exact`, nothing is pruned for the task's sake.
    """
    expect(champion, Champion, A_CHAMPION)
    seconds = SECONDS.read("seconds", seconds)
    way = _OWN_WAYS.get(champion.task.wants, _simplify_keeping_behaviour)
    result, proven, guarantee, verdict, algebra = way(champion, exact, seconds)
    return Simplification(
        champion=with_verdict(derived(champion, result, "simplified"), verdict.status),
        nodes_before=champion.nodes,
        nodes_after=result.size,
        proven=proven,
        guarantee=guarantee,
        verdict=verdict,
        formulas=result.simplified_formulas(champion.task, algebra),
    )


def _simplify_keeping_behaviour(champion: Champion, exact: bool, seconds: float) -> Outcome:
    search = _Search(champion, exact or objective_for(champion.task).continuous, seconds)
    result = search.smallest()
    return Outcome(result, search.is_proven(result), search.guarantee(result), search.verdict, search.shrinker.algebra)


class _Search:
    """`verdict` is the original's, until a smaller agent has passed every check."""

    def __init__(self, champion: Champion, exact: bool, seconds: float) -> None:
        from .algebra import Algebra  # sympy is slow to load, and only this needs it

        self._task, self._original = champion.task, champion.agent
        self._exact, self._seconds = exact, seconds
        self.verdict = verify(champion)
        self._chose_memory = self._original.compile(self._task).layout.chosen
        # Where only one thing is right, two agents that are both proven right do the same.
        one_is_right = self._task.judges_actions or (self._chose_memory and not self._task.tolerance)
        self._always_right = self.verdict.status == "proven" and one_is_right
        # Chosen memories are slow to explore, which is in vain if `verify` has just found that they do not close.
        in_vain = self._chose_memory and (self._always_right or self.verdict.status == "unknown")
        self._behaviour = Behaviour(self._original, self._task, explore=not in_vain)
        if self.verdict.counterexample:
            self._behaviour.remember([self.verdict.counterexample.episode])
        # Once the samples have let a wrong cut through, each cut must be proven too.
        self._strict = False
        self._cut_short = False
        # The clock starts here, or slow checks of the original would leave the search no time.
        deadline = time.monotonic() + seconds
        self.shrinker = Shrinker(self._task, self._accept, Algebra(deadline - seconds / 2).simplify, deadline)

    def smallest(self) -> Agent:
        for _ in range(_MOST_ATTEMPTS):
            smaller = shrunk(self._original, self.shrinker, self._exact)
            self._cut_short = self.shrinker.late
            if self._acts_alike(smaller) and self._keeps_the_verdict(smaller):
                return smaller
        return self._original

    def _accept(self, agent: Agent) -> bool:
        if not self._behaviour.kept_on_samples(agent):
            return False
        if not self._strict:
            return True
        if self._behaviour.closes:
            return self._behaviour.provably_kept(agent)
        if self._chose_memory:  # training accepts such an agent without a proof
            return verify(Champion(self._task, agent)).status == "proven"
        return check_for_training(self._task, agent).accepted

    def _acts_alike(self, smaller: Agent) -> bool:
        """If it does not, the next attempt is held to what this one missed."""
        behaviour = self._behaviour
        if behaviour.closes and not behaviour.provably_kept(smaller):
            self._strict = True
            return False
        if behaviour.needs_sampling and (episode := behaviour.difference(smaller)):
            behaviour.remember([episode])
            return False
        return True

    def _keeps_the_verdict(self, smaller: Agent) -> bool:
        """If it does not, the next attempt is held to what this one missed."""
        if smaller == self._original:
            return True
        verdict = verify(Champion(self._task, smaller))
        if verdict.counterexample and self.verdict.status == "unknown":
            # The smaller agent is easier to explore, and may show a mistake that the original has too.
            original = Champion(self._task, self._original)
            self.verdict = verdict_from(original, verdict.counterexample.episode) or self.verdict
        if _no_worse(self.verdict, verdict):
            self.verdict = verdict
            return True
        if verdict.counterexample:
            self._behaviour.remember([verdict.counterexample.episode])
        elif self.verdict.status == "proven":
            self._strict = True
        return False

    def _lost_only_dead_code(self, result: Agent) -> bool:
        return result == self._original or (self._exact and not result.tidies_by_algebra)

    def is_proven(self, result: Agent) -> bool:
        return self._lost_only_dead_code(result) or self._behaviour.closes or self._always_right

    def guarantee(self, result: Agent) -> str:
        sentences = [self._sameness(result)]
        if self._exact and not self._lost_only_dead_code(result):
            sentences.insert(0, "Equal by algebra, for any real inputs.")
        if self.verdict.status == "proven" and not self.is_proven(result):
            sentences.append(
                "What is proven is that the result is right on its task, not that it matches the original."
            )
        if self._cut_short:
            sentences.append(f"The search stopped at its limit of {self._seconds:g} s.")
        return " ".join(sentences)

    def _sameness(self, result: Agent) -> str:
        task = self._task
        same = "The same actions" if result.compile(task).layout.bid_list else "The same outputs"
        if self._chose_memory:  # what it outputs where no answer is asked may change
            same = "The same answers"
        if result == self._original:
            return f"{same} on any input: nothing was removed."
        if self._lost_only_dead_code(result):
            return f"{same} on any input: only dead code was removed."
        if self.is_proven(result):
            return f"{same}, proven for {everywhere(task)}{other_options(task)}."
        return f"{same}, checked but not proven, {self._behaviour.coverage}{other_options(task)}."


def _no_worse(before: Verdict, after: Verdict) -> bool:
    """A failing champion goes on failing, and no other comes to fail or loses its proof."""
    return after.status == before.status or (before.status, after.status) == ("unknown", "proven")
