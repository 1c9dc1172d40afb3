"""The Train screen."""

import asyncio
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Button, Input, Static

from memgp.champions import load
from memgp.engine import Settings
from memgp.engine.search.checkpoint import Checkpoint
from memgp.tasks import InputError
from memgp.tasks.options import Option
from memgp.tasks.registry import task_to_data

from ...words import percent
from ...worker import Worker
from ..background import in_thread, job
from ..page import Page, key
from ..widgets.chart import Chart, Series
from ..widgets.dialogs import Ask, Choose
from ..widgets.fields import help_for
from .form import TrainForm
from .job import Snapshot, train_for_app

_WELCOME = "Choose a task and press s to train. Or press 2 to open a champion that is trained already."
_QUIT_SECONDS = 3


class TrainPage(Page):
    PAGE = "train"
    HELP = (
        "Choose a task and a method, and start. The champion goes to your library, also when you stop early. "
        "Best and mean are the population's fitness; success is the champion's, on fresh episodes."
    )
    AUTO_FOCUS = "Select"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("s", "start", "Start training (enter in a field does too)", "start"),
        key("p", "pause", "Pause, or go on", "pause"),
        key("x", "stop", "Stop, keeping the best so far", "stop"),
        key("o", "open", "Open the champion", "open champion"),
        key("r", "resume", "Resume a run from its checkpoint", "resume"),
        key("tab", "app.focus_next", "Go to the next field", "next field"),
        key("escape", "leave_field", "Leave a text field, so that the letter keys work"),
    ]
    DEFAULT_CSS = """
    TrainPage #left { width: 32; }
    TrainPage.-wide #left { width: 38; }
    TrainPage TrainForm { height: 1fr; }
    TrainPage #advice { height: auto; min-height: 2; max-height: 4; color: $text-muted; }
    TrainPage #advice.wrong { color: $text-error; }
    TrainPage Button { min-width: 7; margin-right: 1; }
    TrainPage #status { height: auto; min-height: 2; max-height: 8; padding: 0 1; }
    TrainPage #best { height: 7; }
    TrainPage.-tall #best { height: 12; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.snapshot = Snapshot()
        self.worker: Worker | None = None
        self._paused, self._ended = False, asyncio.Event()

    def body(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="left", classes="panel") as left:
                left.border_title = "Settings"
                yield TrainForm()
                yield Static(id="advice", markup=False)
                with HorizontalGroup():
                    yield Button("Start", "primary", compact=True, action="screen.start")
                    yield Button("Pause", compact=True, action="screen.pause")
                    yield Button("Stop", compact=True, action="screen.stop")
                    yield Button("Open", compact=True, action="screen.open")
            with Vertical():
                yield Static(_WELCOME, id="status")
                yield Chart()
                with VerticalScroll(id="best", classes="panel") as best:
                    best.border_title = "Best so far"
                    yield Static("Nothing yet.", id="formulas")

    def on_mount(self) -> None:
        self.memgp.before_quitting.append(self._stop_and_wait)
        self.show(Snapshot())

    def on_unmount(self) -> None:
        if self.worker:
            self.worker.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        running = self.worker is not None
        allowed = {
            "start": not running,
            "resume": not running,
            "pause": running,
            "stop": running,
            "open": "path" in self.snapshot,
        }
        return allowed.get(action, True)

    @on(Input.Changed)
    def on_descendant_focus(self) -> None:
        try:
            self.query_one(TrainForm).check()
            self._advise(help_for(self.focused))
        except InputError as error:
            self._advise(f"✗ {error}", wrong=True)

    def _advise(self, text: str, wrong: bool = False) -> None:
        self.query_one("#advice", Static).set_class(wrong, "wrong").update(text)

    def action_leave_field(self) -> None:
        self.query("Select").first().focus()

    @on(Input.Submitted)
    def action_start(self) -> None:
        if self.worker:
            return
        try:
            task, settings = self.query_one(TrainForm).read()
        except InputError as error:
            self._advise(f"✗ {error}", wrong=True)
            self.notify(str(error), severity="error", markup=False)
            return
        name = f"{task.name}-{settings.method}-{settings.seed}-{secrets.token_hex(3)}.json"
        self.action_leave_field()
        self.query_one(TrainForm).next_seed(settings.seed)
        self._launch(
            {"task": task_to_data(task), "settings": settings.to_data(), "checkpoint": str(self._checkpoints / name)}
        )

    @property
    def _checkpoints(self) -> Path:
        return self.memgp.library.folder / "checkpoints"

    def _launch(self, request: dict[str, Any]) -> None:
        self.worker, self.snapshot, self._paused, self._ended = Worker(), Snapshot(), False, asyncio.Event()
        self.show(Snapshot(status="Starting ..."))
        self._follow(self.worker, request | {"library": str(self.memgp.library.folder)})

    @job
    async def _follow(self, worker: Worker, request: dict[str, Any]) -> None:
        snapshots = worker.run(train_for_app, request)
        try:
            while snapshot := await in_thread(next, snapshots, None):
                self.show(snapshot)
                if "curve" in snapshot:
                    self.memgp.executor()  # ready by the time that the champion is opened
        except InputError as error:
            resumable = " Press r to resume from its checkpoint." * Path(request["checkpoint"]).exists()
            self.show(Snapshot(status="Failed", warning=f"{error}{resumable}"))
        finally:
            worker.close()
            self.worker = None
            self._ended.set()
        self.show(Snapshot())

    def show(self, news: Snapshot) -> None:
        self.snapshot = now = self.snapshot | news
        self.refresh_bindings()
        for button in self.query(Button):
            button.disabled = not self.check_action(str(button.action).removeprefix("screen."), ())
        if "status" not in now:
            return
        parts: list[str | tuple[str, str]] = [(now["status"], "bold"), f"  {now.get('task', '')}"]
        if curve := now.get("curve"):
            parts.append(
                f"\nGeneration {now['generation']:,}/{now['budget']:,} · best {curve[-1][1]:.0f} · success "
                f"{percent(curve[-1][3])}"
            )
        if "path" in now:
            parts.append((f"\nSaved as {Path(now['path']).stem}. Press o to open it.", "bold $text-success"))
        if now.get("warning"):
            parts.append((f"\n! {now['warning']}", "$text-warning"))
        self.query_one("#status", Static).update(Content.assemble(*parts))
        if "curve" in news:
            generations, *columns = zip(*news["curve"], strict=True)
            labels = ("best", "mean", "success")
            series = [Series(label[0].upper(), label, generations, y) for label, y in zip(labels, columns, strict=True)]
            self.query_one(Chart).draw(series, "% by generation")
            lines = [
                Content.assemble((part, "bold"), f" = {formula[:600]}") for part, formula in news["formulas"].items()
            ]
            self.query_one("#formulas", Static).update(Content("\n").join(lines))
            self.query_one(
                "#best"
            ).border_title = f"Best so far: size {news['nodes']}, after {news['evaluations']:,} evaluations"

    def action_pause(self) -> None:
        if self.worker:
            self._paused = not self._paused
            self.worker.send("pause" if self._paused else "go")

    def action_stop(self) -> None:
        if self.worker:
            self.worker.send("stop")

    async def _stop_and_wait(self) -> None:
        if self.worker:
            self.action_stop()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ended.wait(), _QUIT_SECONDS)
            if "generation" in self.snapshot:
                saved = f"The best so far is {self.snapshot['path']}. " if "path" in self.snapshot else ""
                self.memgp.announce(f"{saved}To go on with the run, press r on the Train screen.")

    @job
    async def action_open(self) -> None:
        if "path" in self.snapshot:
            await self.memgp.open(load(Path(self.snapshot["path"])))

    @job
    async def action_resume(self) -> None:
        paths = sorted(self._checkpoints.glob("*.json"), key=lambda path: -path.stat().st_mtime)
        choices = [*(path.stem for path in paths), "Another file ..."]
        index = await self.app.push_screen_wait(
            Choose("Resume", "Runs that were stopped or not solved, newest first.", choices)
        )
        if index is None:
            return
        if index < len(paths):
            saved: Checkpoint | None = await in_thread(Checkpoint, paths[index])
        else:
            saved = await self.app.push_screen_wait(
                Ask("Resume", "A checkpoint's path.", {"file": ""}, lambda file: Checkpoint(file.strip()))
            )
        if saved:
            at, budget = saved.report.generation, saved.settings.generations or 0
            fields = {
                "generations": Settings.rules()["generations"],
                "stop": Option(saved.settings.stop, "Stop once solved"),
            }
            prose = f"{saved.task} is at generation {at:,} of {budget:,}. Give the new total."
            values = {"generations": budget if at < budget else 2 * budget}
            changes: dict[str, Any] | None = await self.app.push_screen_wait(Ask("Resume", prose, fields, dict, values))
            if changes and not self.worker:
                self._launch({"checkpoint": str(saved.path), **changes})
