"""What every way of simplifying shares: one round of shrinking, and what comes of it all."""

from typing import NamedTuple

from memgp.engine.runtime.agent import Agent
from memgp.engine.runtime.shrinker import Algebra, Shrinker

from ..verifier.verdict import Verdict


class Outcome(NamedTuple):
    agent: Agent
    proven: bool
    guarantee: str
    verdict: Verdict
    algebra: Algebra


def shrunk(original: Agent, shrinker: Shrinker, exact: bool) -> Agent:
    agent = original.tidied(shrinker)
    if exact:
        return agent
    while not shrinker.late:
        smaller = agent.pruned(shrinker)
        if smaller.size >= agent.size:
            # It may have a plainer memory for all that.
            return smaller if smaller.size == agent.size else agent
        agent = smaller.tidied(shrinker)
    return agent
