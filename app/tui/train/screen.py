"""The Train screen."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, HorizontalGroup, Vertical
from textual.widgets import Button, Input, OptionList, Static

from memgp.tasks import InputError
from memgp.tasks.registry import load_task_file, loaded_sources, task_to_data

from ...errors import describe
from ...success_words import accuracy_text, at_size, named_success
from ...words import COMPILING, a_few
from ...worker import Worker
from ..background import awaited_job, in_thread, job
from ..page import Page, key
from ..preferences import read_preferences, remember
from ..widgets.fields import help_for
from ..widgets.picker import Picker
from .files import Preview
from .form import TrainForm
from .job import TRAINING, Snapshot, train_for_app
from .kinds import entry_of, listed_kinds, plain_task
from .progress import Progress
from .resuming import ask_for_budget, choose_checkpoint
from .run_view import FrontList, RunView
from .sample import Sample, Subject
from .seeds import Seeds
from .warming import WarmWorker

_WELCOME = "Choose a task and press s to train. Or press 2 for trained champions."
_BUTTONS = ("start", "pause", "stop", "open")
_QUIT_SECONDS, _TYPING_SECONDS = 3, 0.3


class TrainPage(Page):
    PAGE = "train"
    HELP = (
        "Choose a task and start. With memory auto, evolution also chooses the agent's memories. "
        "The champion goes to your library, also when you stop early. "
        "Best and mean are the population's fitness. Success so far is the best agent's, on up to 100 fresh episodes "
        "of the size that it trains on. In an environment, best and mean are returns on that generation's episodes."
    )
    AUTO_FOCUS = "Select"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("s", "start", "Start training (enter in a field does too)", "start"),
        key("p", "pause", "Pause the run", "pause"),
        key("p", "go_on", "Go on after a pause", "go on"),
        key("x", "stop", "Stop, keeping the best so far", "stop"),
        key("o", "open", "Open the champion, or the best so far", "open"),
        key("f", "front", "Go to the best program of each size, or back. Enter opens one", "front"),
        key("l", "load", "Load a task file, or load it again", "load task file"),
        key("r", "resume", "Resume a run from its checkpoint", "resume"),
        key("d", "defaults", "Put the options and settings back to their defaults", "defaults"),
        key("tab", "app.focus_next", "Go to the next field", "next field"),
        key("escape", "leave_field", "Leave a text field, so that the letter keys work", "leave field"),
    ]
    DEFAULT_CSS = """
    TrainPage #left { width: 35; }
    TrainPage.-wide #left { width: 42; }
    TrainPage.-wide TrainForm #tasks Select > SelectOverlay { width: 38; }
    TrainPage TrainForm { height: 1fr; }
    TrainPage #advice { height: auto; min-height: 2; max-height: 4; color: $text-muted; }
    TrainPage #fault { height: auto; max-height: 4; color: $text-error; display: none; }
    TrainPage Button { min-width: 7; margin-right: 1; }
    TrainPage #status { height: auto; min-height: 2; max-height: 12; padding: 0 1; }
    TrainPage RunView { display: none; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.progress: Progress | None = None
        self.worker: Worker | None = None
        self._ended = asyncio.Event()
        self._chosen: Subject | None = None
        self._browsed: Subject | None = None
        self._preview: Preview | None = None
        self._warm: WarmWorker | None = None
        self._has_warmed = False
        self.form = TrainForm(read_preferences(self.memgp.library.folder).train)

    def body(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="left", classes="panel") as left:
                left.border_title = "Settings"
                yield self.form
                yield Static(id="fault", markup=False)
                yield Static(id="advice", markup=False)
                with HorizontalGroup():
                    for action in _BUTTONS:
                        button = Button(action.capitalize(), name=action, compact=True, action=f"screen.{action}")
                        button.variant = "primary" if action == "start" else "default"
                        yield button
            with Vertical():
                yield Static(_WELCOME, id="status")
                yield Sample()
                yield RunView()

    def on_mount(self) -> None:
        self.memgp.before_quitting.append(self._before_quitting)
        self._offer_actions()

    def on_unmount(self) -> None:
        if self.worker:
            self.worker.close()
        if self._warm:
            self._warm.worker.close()

    def _why_not(self, action: str) -> str | None:
        """Why this action cannot be taken now, if it cannot."""
        if action == "front" and not (self.progress and self.progress.snapshot.get("front")):
            return "There is no front yet. A run with memory auto keeps the best program of each size."
        if action in ("start", "resume", "load") and self.worker:
            return "A run is going. Press x to stop it first."
        if action in ("pause", "stop") and not self.worker:
            return "No run is going. Press s to start one."
        if action == "open" and self.worker and not (self.progress and "agent" in self.progress.snapshot):
            return "There is no agent until the first generation has ended."
        if action == "open" and not (self.progress and "agent" in self.progress.snapshot):
            return "There is no agent yet. Press s to train one, or 2 for the library."
        return None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave_field":
            return isinstance(self.focused, Input)
        is_paused = bool(self.worker and self.progress and self.progress.paused)
        if action == "go_on":
            return is_paused
        return self._why_not(action) is None and not (action == "pause" and is_paused)

    def on_key(self, event: events.Key) -> None:
        """A key that the footer does not offer now says why."""
        for binding in self.key_bindings():
            if binding.key == event.key and (reason := self._why_not(binding.action)):
                self.tell(reason)

    def _offer_actions(self) -> None:
        self.refresh_bindings()
        for button in self.query(Button):
            button.disabled = self._why_not(str(button.name)) is not None
            if button.name == "pause":
                is_paused = self.check_action("go_on", ())
                button.label, button.action = ("Go on", "screen.go_on") if is_paused else ("Pause", "screen.pause")

    def on_descendant_focus(self) -> None:
        advice = help_for(self.focused)
        if self.focused is self.query_one("#best"):
            advice = "The best agent's formulas. The arrows scroll them"
        if isinstance(self.focused, Button):
            advice = next(binding.tooltip for binding in self.key_bindings() if binding.action == self.focused.name)
        self.query_one("#advice", Static).update(advice)

    def on_train_form_changed(self) -> None:
        try:
            task = self.form.check()
        except InputError as error:
            self._show_fault(error)
            task = plain_task(self.form.task_name)
        else:
            self._show_fault(None)
        self._chosen = listed_kinds()[self.form.task_name], task
        self._follow_file_fields()
        self._show_sample_or_run()
        if self.form.chooses_memory and not self._has_warmed:
            self._warm, self._has_warmed = WarmWorker(), True

    def _follow_file_fields(self) -> None:
        fields = self.form.file_fields()
        if fields is None:
            self._preview = None
        elif self._preview is None or self._preview.fields != fields:
            self._preview = Preview(fields)
            self._read_file(fields)

    @job
    async def _read_file(self, fields: dict[str, Any]) -> None:
        entry = self.form.file_entry
        await asyncio.sleep(_TYPING_SECONDS)  # the next letter replaces this job
        preview = await in_thread(entry.preview, fields) if entry else None
        if self._preview and self._preview.fields == fields:
            self._preview = preview
            self._show_sample_or_run()

    def on_train_form_browsed(self, event: TrainForm.Browsed) -> None:
        self._browsed = (listed_kinds()[event.name], plain_task(event.name)) if event.name else None
        self._show_sample_or_run()

    def _show_sample_or_run(self) -> None:
        """The task under the list's cursor shows its sample before it is chosen."""
        sample, run = self.query_one(Sample), self.query_one(RunView)
        if self._chosen and self._preview and not self._browsed:
            sample.show(self._chosen[0], self._preview.task, self._preview.remark)
        elif task := self._browsed or self._chosen:
            sample.show(*task)
        run.display = not self._browsed and self._has_run_to_show()
        sample.display = not run.display

    def _has_run_to_show(self) -> bool:
        """A run is in view from its first generation until it is over and another task is chosen."""
        if not self.progress or "curve" not in self.progress.snapshot:
            return False
        return bool(self.worker) or entry_of(self.progress.task.name) == self.form.task_name

    def action_defaults(self) -> None:
        self.form.reset()
        self.tell("The options and settings are at their defaults.")

    @awaited_job
    async def action_load(self) -> None:
        path = await self.app.push_screen_wait(Picker("Load a task file", next(reversed(loaded_sources()), "")))
        if not path:
            return
        try:
            names = [kind.name for kind in await in_thread(load_task_file, path)]
        except Exception as error:  # a user's file may raise anything
            self.notify(describe(error), severity="error", markup=False, timeout=15)
            return
        choices = self.form.choices()
        if names and choices.task not in names:
            choices.task = names[0]
        old, self.form = self.form, TrainForm(choices)
        await old.remove()
        await self.query_one("#left").mount(self.form, before=0)
        self.action_leave_field()
        self.tell(f"Loaded {Path(path).name}{f': {a_few(names)}' if names else ''}.")

    def action_front(self) -> None:
        is_there = isinstance(self.focused, FrontList)
        self.query_one(RunView).turn_to_front(not is_there)
        if is_there:
            self.action_leave_field()

    @on(OptionList.OptionSelected, "#front")
    @job
    async def _open_row(self, event: OptionList.OptionSelected) -> None:
        await self.memgp.open(self.query_one(FrontList).champions[event.option_index - 1])

    def _show_fault(self, error: InputError | None) -> None:
        fault = self.query_one("#fault", Static)
        fault.display = error is not None
        fault.update(f"✗ {error}")

    def action_leave_field(self) -> None:
        self.query("Select").first().focus()

    @on(Input.Submitted)
    def action_start(self) -> None:
        self.action_leave_field()
        if reason := self._why_not("start"):
            self.tell(reason)
            return
        try:
            task, settings = self.form.read()
            seeds = range(settings.seed, settings.seed + self.form.seeds)
            each = [replace(settings, seed=seed) for seed in seeds]
        except InputError as error:
            self._show_fault(error)
            self.notify(str(error), severity="error", markup=False)
            return
        stem, mark = f"{task.name}-{settings.method}", secrets.token_hex(3)
        together = Seeds(seeds, f"{stem}, seeds {seeds[0]}-{seeds[-1]}") if len(seeds) > 1 else None
        runs = [
            Progress(task, one, self._checkpoints / f"{stem}-{one.seed}-{mark}.json", seeds=together) for one in each
        ]
        self._launch(runs, {"task": task_to_data(task)} | ({"set": together.name} if together else {}))

    @awaited_job
    async def action_resume(self) -> None:
        saved = await choose_checkpoint(self.app, self._checkpoints)
        settings = await self.app.push_screen_wait(ask_for_budget(saved)) if saved else None
        if saved and settings and not self.worker:
            self.form.choose_task(saved.task.name)
            self._launch([Progress(saved.task, settings, Path(saved.path))], {})

    @property
    def _checkpoints(self) -> Path:
        return self.memgp.library.folder / "checkpoints"

    def _launch(self, runs: list[Progress], request: dict[str, Any]) -> None:
        """A request with no task resumes the checkpoint."""
        self.progress, self._ended = runs[0], asyncio.Event()
        warm, chooses_memory = None, runs[0].settings.chooses_memory
        if chooses_memory:
            warm, self._warm, self._has_warmed = self._warm, None, True
        self.worker = warm.worker if warm else Worker(all_cores=chooses_memory)
        self._remember_form()
        self.show(Snapshot(status=COMPILING if warm and warm.is_compiling else "Starting ..."))
        self._follow(self.worker, runs, request | {"library": str(self.memgp.library.folder)}, warm)

    @job
    async def _follow(
        self, worker: Worker, runs: list[Progress], request: dict[str, Any], warm: WarmWorker | None
    ) -> None:
        progress = runs[0]
        try:
            if warm:
                await warm.ready
            for progress in runs:
                await self._follow_run(worker, progress, request)
                if progress.stopped:
                    break
        except InputError as error:
            mend = " Press r to resume from its checkpoint." if progress.checkpoint.exists() else ""
            failed = Snapshot(status="Failed", warning=f"{error}{mend}")
            is_cancelled = progress.stopped and "agent" not in progress.snapshot
            self.show(Snapshot(status="Stopped before the first generation") if is_cancelled else failed)
        finally:
            worker.close()
            self.worker = None
            self._ended.set()
        self._offer_actions()
        if "path" in progress.snapshot:
            self.form.next_seed(runs[0].settings.seed, progress.settings.seed)
            await self._measure(progress)

    async def _follow_run(self, worker: Worker, progress: Progress, request: dict[str, Any]) -> None:
        if progress is not self.progress:
            self.progress, progress.snapshot["status"] = progress, "Starting ..."
        own = {"settings": progress.settings.to_data(), "checkpoint": str(progress.checkpoint)}
        snapshots = worker.run(train_for_app, request | own)
        while snapshot := await in_thread(next, snapshots, None):
            self.show(snapshot)
            if "curve" in snapshot:
                self.memgp.executor()  # ready by the time that the champion is opened

    async def _measure(self, progress: Progress) -> None:
        if champion := progress.best():
            await self.memgp.executor()
            score = await self.memgp.success(champion)
            success = named_success(champion, score).capitalize() + at_size(champion.task)
            progress.success = f"{success}\n{accuracy_text(champion, score)}".strip()
            self.show(Snapshot())

    def show(self, news: Snapshot) -> None:
        assert self.progress
        self.progress.take(news)
        self._offer_actions()
        self.query_one("#status", Static).update(self.progress.status(is_brief=self.has_class("-short")))
        if news.keys() & {"curve", "path"}:
            run = self.query_one(RunView)
            run.show(self.progress, at_once=news["status"] != TRAINING or not run.display)
        self._show_sample_or_run()

    def action_pause(self) -> None:
        if self.worker and self.progress:
            self.progress.paused = not self.progress.paused
            self.worker.send("pause" if self.progress.paused else "go")
            self.show(Snapshot(status="Pausing ..." if self.progress.paused else "Going on ..."))

    action_go_on = action_pause

    def action_stop(self) -> None:
        if not (self.worker and self.progress):
            return
        self.progress.stopped = True
        if "agent" in self.progress.snapshot:
            self.worker.send("stop")
            self.show(Snapshot(status="Stopping ..."))
        else:
            self.worker.close()

    @job
    async def action_open(self) -> None:
        if self.progress and (champion := self.progress.best()):
            await self.memgp.open(champion)

    def _remember_form(self) -> None:
        remember(self.memgp.library.folder, train=self.form.choices())

    async def _before_quitting(self) -> None:
        if self.worker and self.progress:
            self.action_stop()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ended.wait(), _QUIT_SECONDS)
            now = self.progress.snapshot
            if "generation" in now:
                saved = f"The best so far is {now['path']}. " if "path" in now else ""
                self.memgp.announce(f"{saved}To go on with the run, press r on the Train screen.")
        self._remember_form()
