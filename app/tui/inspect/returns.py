"""The Returns view: every episode of the test in an environment, the worst first."""

from textual.content import Content

from memgp.champions import Champion
from memgp.champions.returns import baseline_data, baselines_text, interval_text, returns_of, reward_task, show_return
from memgp.champions.rulebook.steps import Place
from memgp.engine import Score
from memgp.tasks.environments.base import reaches

from ...words import plural
from ..background import in_thread
from ..widgets.wide_table import WideTable
from .faults import PlacesView

_BAR_CELLS = 20


class ReturnsView(PlacesView):
    TITLE = "Returns"

    def applies(self, champion: Champion) -> bool:
        return champion.task.wants == "reward"

    async def fill(self, champion: Champion, score: Score) -> None:
        await self._find(champion, score)
        task, tested = reward_task(champion), await in_thread(returns_of, champion)
        returns, baselines = tested.returns, await in_thread(baseline_data, champion, tested)
        worst_first, seeds = sorted(range(len(returns)), key=returns.__getitem__), task.seeds(len(returns))
        low, high = min(returns), max(returns)
        short = {index for index in worst_first if task.goal is not None and not reaches(returns[index], task.goal)}
        lead = (
            f"The test's {plural(len(returns), 'episode')}, the worst first: {show_return(low)} to {show_return(high)}."
        )
        if task.goal is not None:
            lead += f" Below the target of {show_return(task.goal)}: {len(short):,} of them{' (✗)' * bool(short)}."
        self._lead_with(Content(f"{lead} {interval_text(tested.to_data())} {baselines_text(baselines)}"))
        self.places = [Place(index, 0) for index in worst_first]
        rows = [
            [
                f"{'✗' if index in short else ' '} {index + 1}",
                show_return(returns[index]),
                _bar(returns[index], low, high),
                str(seeds[index]),
            ]
            for index in worst_first
        ]
        self.query_one(WideTable).show(["episode", "return", "", "seed of reset"], rows)


def _bar(value: float, low: float, high: float) -> str:
    return "▇" * (1 + round((_BAR_CELLS - 1) * ((value - low) / (high - low) if high > low else 1)))
