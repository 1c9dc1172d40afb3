"""`simplify`: shrink on quick samples, then check the result thoroughly, and start again if it fails."""

import time
from dataclasses import dataclass

from memgp.engine.linear.program import LinearProgram
from memgp.engine.runtime.agent import Agent
from memgp.tasks.errors import expect
from memgp.tasks.options import Option
from memgp.tasks.series.forecast import Forecast

from ..champion import A_CHAMPION, Champion, derived, with_verdict
from ..verifier.verdict import Verdict, check_for_training, verify
from ..verifier.wording import other_options
from .behaviour import Behaviour

SECONDS = Option(20.0, "Time limit of the search, without the checks before and after it", 0, 86_400)
_MOST_ATTEMPTS = 8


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
    """A champion that is never larger and does the same. With `exact`, nothing is pruned for the task's sake."""
    # sympy is slow to load, and only this needs it.
    from .algebra import Algebra
    from .pruning import Pruner

    expect(champion, Champion, A_CHAMPION)
    seconds = SECONDS.read("seconds", seconds)
    task, original = champion.task, champion.agent
    exact = exact or isinstance(task, Forecast)  # a forecast must hold for values that have not come yet
    behaviour, verdict = Behaviour(original, task), verify(champion)
    if verdict.counterexample:
        behaviour.remember([verdict.counterexample.episode])
    result, strict = original, False
    # Two agents that are both proven to do as the teacher does, do the same. That is the proof with noise.
    follows_teacher = verdict.status == "proven" and task.judges_actions

    def accept(agent: Agent) -> bool:
        if not behaviour.kept_on_samples(agent):
            return False
        if not strict:
            return True
        return behaviour.provably_kept(agent) if behaviour.closes else check_for_training(task, agent).accepted

    # The clock starts here, or slow checks of the original would leave the search no time.
    deadline = time.monotonic() + seconds
    algebra = Algebra(deadline - seconds / 2)
    pruner = Pruner(task, accept, algebra, deadline)
    for _ in range(_MOST_ATTEMPTS):
        smaller = pruner.exact(original) if exact else pruner.prune(pruner.exact(original))
        cut_short = pruner.late
        if behaviour.closes and not behaviour.provably_kept(smaller):
            strict = True
        elif behaviour.needs_sampling and (episode := behaviour.difference(smaller)):
            behaviour.remember([episode])
        else:
            new_verdict = verdict if smaller == original else verify(Champion(task, smaller))
            if _no_worse(verdict, new_verdict):
                result, verdict = smaller, new_verdict
                break
            if new_verdict.counterexample:
                behaviour.remember([new_verdict.counterexample.episode])
            elif verdict.status == "proven":
                strict = True

    formulas = result.formulas(task)
    if isinstance(result, LinearProgram):
        recurrence = {register: tree and algebra.simplify(tree) for register, tree in result.recurrence(task).items()}
        formulas = result.formulas(task, recurrence)
    dead_code_only = result == original or (exact and original.method != "trees")
    same = "The same actions" if task.uses_list else "The same outputs"
    if dead_code_only:
        guarantee = f"{same} on any input: {'nothing' if result == original else 'only dead code'} was removed."
    elif behaviour.closes or follows_teacher:
        guarantee = f"{same}, proven for every {task.size_option or 'size'}{other_options(task)}."
    else:
        guarantee = f"{same}, checked but not proven, {behaviour.coverage}{other_options(task)}."
    if exact and not dead_code_only:
        guarantee = f"Equal by algebra, for any real inputs. {guarantee}"
    if cut_short:
        guarantee += f" The search stopped at its limit of {seconds:g} s."
    simplified = with_verdict(derived(champion, result, "simplified"), verdict.status)
    proven = dead_code_only or behaviour.closes or follows_teacher
    return Simplification(simplified, original.size, result.size, proven, guarantee, verdict, formulas)


def _no_worse(before: Verdict, after: Verdict) -> bool:
    """A failing champion goes on failing, and no other comes to fail or loses its proof."""
    return after.status == before.status or (before.status, after.status) == ("unknown", "proven")
