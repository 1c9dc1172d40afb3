"""Where a champion goes wrong: in its test, or else in the verifier's counterexample."""

from dataclasses import dataclass

from memgp.champions import Champion
from memgp.champions.diagnosis import FailureGroup, failure_groups
from memgp.champions.returns import tested_episode
from memgp.champions.rulebook.steps import Place
from memgp.champions.verifier.verdict import Counterexample
from memgp.engine import Score, Trace

from ..background import in_thread
from ..workspace import Workspace


@dataclass(frozen=True)
class Findings:
    champion: Champion
    groups: list[FailureGroup]
    counterexample: Counterexample | None = None

    @property
    def places(self) -> list[Place]:
        """A first mistake for each cause, the commonest first."""
        if self.counterexample:
            return [Place(None, self.counterexample.step)]
        return [Place(group.episodes[0], group.step) for group in self.groups]

    def trace_at(self, place: Place) -> Trace:
        if place.episode is not None:
            return self.champion.trace(tested_episode(self.champion, 0, place.episode))
        assert self.counterexample
        return self.champion.trace(self.counterexample.episode)


async def find(workspace: Workspace, champion: Champion, score: Score) -> Findings:
    await workspace.executor()
    if champion.task.wants == "reward":
        return Findings(champion, [])
    # A forecast is off somewhere in every episode, so only the verifier can fault it.
    if score.success < 100 and champion.task.wants != "forecast":
        return Findings(champion, await in_thread(failure_groups, champion, score.episodes, 0))
    return Findings(champion, [], (await workspace.verdict(champion)).counterexample)
