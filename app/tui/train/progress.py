"""A run as the screen knows it, and the words for it."""

from dataclasses import dataclass, field
from pathlib import Path

from textual.content import Content

from memgp.champions import Champion, load
from memgp.champions.front import KEY as FRONT
from memgp.champions.returns import show_return
from memgp.engine import Settings
from memgp.tasks import Task

from ...success_words import at_size
from ...words import percent
from ..widgets.chart import Series
from .job import Snapshot
from .seeds import Seeds

_CURVES = ("best", "mean", "success")
_BAR_CELLS = 10


@dataclass
class Progress:
    task: Task
    settings: Settings
    checkpoint: Path
    snapshot: Snapshot = field(default_factory=Snapshot)
    # Whether the user asked for a pause. The worker gets there at the end of its generation.
    paused: bool = False
    stopped: bool = False
    # The saved champion's success, in words, once it is known.
    success: str = ""
    # Where the run is one of several.
    seeds: Seeds | None = None

    def take(self, news: Snapshot) -> None:
        self.snapshot |= news
        if self.seeds and "curve" in news:
            generations, best, *_ = zip(*news["curve"], strict=True)
            self.seeds.curves[self.settings.seed] = generations, best
        if self.seeds and "path" in news:
            self.seeds.champions.append(load(Path(news["path"])))

    def best(self) -> Champion | None:
        """The saved champion, or else the best agent so far."""
        if "path" in self.snapshot:
            return load(Path(self.snapshot["path"]))
        if "agent" not in self.snapshot:
            return None
        method, generation = self.settings.method_record, self.snapshot["generation"]
        task = method.posed(self.task)
        note = f"The best of a run with seed {self.settings.seed}, at generation {generation:,}."
        agent = method.agent.from_data(self.snapshot["agent"], task)
        record = {"note": note} | ({FRONT: front} if (front := self.snapshot.get("front")) else {})
        return Champion(task, agent, f"{task.short_name}-generation-{generation}", record)

    def curves(self) -> list[Series]:
        if self.seeds:
            return self.seeds.series()
        if "curve" not in self.snapshot:
            return []
        generations, *columns = zip(*self.snapshot["curve"], strict=True)
        labels = _CURVES[:2] if self._has_rewards else _CURVES
        return [Series(label[0].upper(), label, generations, y) for label, y in zip(labels, columns, strict=False)]

    @property
    def _has_rewards(self) -> bool:
        return self.task.wants == "reward"

    @property
    def caption(self) -> str:
        if self.seeds:
            return "best by generation"
        return "return by generation" if self._has_rewards else "by generation"

    @property
    def restarts(self) -> list[int]:
        return [] if self.seeds else self.snapshot.get("restarts", [])

    def limits(self) -> tuple[float, float]:
        """Of the chart. Returns have no scale of their own, so theirs is that of the curves."""
        if not self._has_rewards:
            return 0, 100
        returns = [value for row in self.snapshot.get("curve", ()) for value in row[1:3]]
        returns += [value for curve in self.seeds.curves.values() for value in curve[1]] if self.seeds else []
        low, high = min(returns, default=0.0), max(returns, default=1.0)
        return (low, high) if low < high else (low - 1, high + 1)

    def status(self, is_brief: bool = False) -> Content:
        """A short screen is `is_brief`: it leaves the baseline to Inspect, and so has room for the program."""
        now, settings = self.snapshot, self.settings
        lines = [Content.assemble((now["status"], "bold"), f"  {self.task}")]
        if "path" in now:
            spent = f"{now['evaluations']:,} evaluations · {_duration(now['seconds'])}"
            spent += f" · {now['environment_steps']:,} steps" if self._has_rewards else ""
            scores = self.success or "The champion is being measured ..."
            lines.append(Content(f"Seed {settings.seed} · generation {now['generation']:,} · {spent}"))
            lines.append(Content(scores.splitlines()[0] if is_brief else scores))
        elif "curve" in now:
            generations = _out_of(now["generation"], settings.generations)
            evaluations = _out_of(now["evaluations"], settings.evaluations)
            lines += [
                f"Seed {settings.seed} · generation {generations}" + self._bar(now["generation"], settings.generations),
                f"{evaluations} evaluations" + self._bar(now["evaluations"], settings.evaluations),
            ]
            if self._has_rewards:
                steps = now["environment_steps"]
                lines.append(f"{_out_of(steps, settings.steps)} steps" + self._bar(steps, settings.steps))
            lines += [Content(self._time()), Content(self._scores())]
        if self.seeds:
            lines.append(Content.styled(self.seeds.summary(), "bold"))
        if "path" in now:
            lines.append(
                Content.styled(f"Saved as {Path(now['path']).stem}. Press o to open it.", "bold $text-success")
            )
        elif now["status"] == "Paused":
            lines.append(Content.styled("o opens the best so far, and p goes on.", "$text-accent"))
        if now.get("warning"):
            lines.append(Content.styled(f"! {now['warning']}", "$text-warning"))
        return Content("\n").join(lines)

    def _bar(self, done: int, budget: int | None) -> Content:
        """How much of a budget is spent, while the run goes."""
        if not budget:
            return Content()
        filled = round(min(1, done / budget) * _BAR_CELLS)
        return Content.assemble(
            " ", ("█" * filled, "$text-primary"), ("░" * (_BAR_CELLS - filled), "$foreground-muted")
        )

    def _time(self) -> str:
        now, settings = self.snapshot, self.settings
        spent = now["seconds"]
        budgets = (
            (now["generation"], settings.generations),
            (now["evaluations"], settings.evaluations),
            (now["environment_steps"], settings.steps),
            (spent, settings.seconds),
        )
        share = max((done / budget for done, budget in budgets if budget), default=0)
        if not share:
            return f"{_duration(spent)} of search"
        return f"{_duration(spent)} spent · about {_duration(max(0, spent / share - spent))} left in the budget"

    def _scores(self) -> str:
        _, best, _, success = self.snapshot["curve"][-1]
        if self._has_rewards:
            return f"Best return {show_return(best, 4)} in this generation"
        return f"Best fitness {best:.0f} · success so far {percent(success)}{at_size(self.task, in_training=True)}"


def _duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.2g} s" if 0.1 <= seconds < 9.95 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def _out_of(done: int, budget: int | None) -> str:
    return f"{done:,}/{budget:,}" if budget else f"{done:,}"
