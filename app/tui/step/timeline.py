"""The sequence panel: inputs, and wanted beside done. What was done shows only as far as the current step."""

import math
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from textual import events

from memgp.engine import Trace
from memgp.tasks.task import lexicon_of

from ...symbol_words import input_name
from .drawing import BAD, GLYPHS, LEGEND, MUTED, NOW, Piece, tight, window
from .panels import Panel, Rows, StepClicked
from .session import Session

_LEAST_LABEL, _MOST_LABEL, _LONGEST_TEXT, _SAMPLED_STEPS = 7, 13, 8, 100


class Track(NamedTuple):
    """One quantity through the episode. One that is `foreseen` is known before its step is taken."""

    label: str
    text: Callable[[int], str]
    foreseen: bool
    judged: Trace | None = None


def tracks(session: Session, most_inputs: int) -> list[Track]:
    trace, task = session.trace, session.trace.task

    def read(column: int) -> Track:
        def text(at: int) -> str:
            if name := input_name(task, trace.episode, at, column):
                return name
            value = float(trace.read[at, column])
            is_symbol = column in session.run.item_columns and not trace.judged[at]
            return short(value) if value or is_symbol else "·"

        return Track(trace.program.inputs[column], text, column < len(task.inputs))

    def done(other: Trace, label: str) -> list[Track]:
        def answer(at: int) -> str:
            return _answer(other, float(other.answers[at])) if other.judged[at] or not session.run.is_judged else ""

        answers = [] if task.judges_actions else [Track(label or "gave", answer, False, other)]
        if not other.layout.bid_list:
            return answers
        judged = other if task.judges_actions else None
        return [*answers, Track(label or "did", lambda at: GLYPHS[other.actions[at]], False, judged)]

    def wanted(at: int) -> str:
        if task.judges_actions:
            return GLYPHS[int(trace.episode.actions[at])]
        return _answer(trace, float(trace.episode.answers[at])) if trace.judged[at] else ""

    listed = [read(column) for column in session.run.telling_inputs[:most_inputs]]
    if session.has_rewards:
        return [*listed, *_reward_tracks(session)]
    if session.run.is_judged:
        listed.append(Track("wanted", wanted, True))
    for run, label in zip(session.runs, ("", "rival"), strict=False):
        listed += done(run.trace, label)
    return listed


def _reward_tracks(session: Session) -> list[Track]:
    run = session.run

    def chosen(trace: Trace, label: str) -> Track:
        return Track(label, lambda at: str(trace.action(at)), False)

    def reward(at: int) -> str:
        return short(float(run.rewards[at])) if run.rewards is not None and run.rewards[at] else "·"

    actions = [chosen(each.trace, label) for each, label in zip(session.runs, ("action", "rival"), strict=False)]
    so_far = Track("return", lambda at: _return_text(float(run.returns[at])), False)
    return [*actions, Track("reward", reward, False), so_far]


def _return_text(value: float) -> str:
    """With a digit more than other values, so that a small penalty shows."""
    value = round(value, 10)
    return short(value) if value.is_integer() else tight(value, 5)


def short(value: float) -> str:
    whole = value.is_integer() and abs(value) < 10**_LONGEST_TEXT
    if whole:
        return f"{value + 0.0:.0f}"
    # A value on its way to an overflow needs more room, and is the one to watch.
    return tight(value, 4 if abs(value) < 1e9 else 6)


def _answer(trace: Trace, value: float) -> str:
    """In the task's way, where that is short."""
    if math.isnan(value):
        return "∅"
    if name := lexicon_of(trace.task).answer_name(value):
        return name
    if trace.layout.bid_list or trace.layout.classes:
        shown = trace.task.show_item(value)
        return shown if len(shown) <= 3 else short(value)
    return short(value)


class Timeline(Panel):
    most_inputs = 4
    _label = _LEAST_LABEL
    _sized: tuple[object, int] = None, 0

    def show(self, session: Session) -> None:
        self.heading = f"Sequence  {LEGEND}" if session.trace.layout.bid_list else "Sequence"
        longest = max(len(track.label) for track in tracks(session, self.most_inputs))
        self._label = max(_LEAST_LABEL, min(longest + 1, _MOST_LABEL))
        super().show(session)

    def _layout(self, session: Session) -> tuple[int, range]:
        """The width of a step's column, and the steps that fit."""
        count, room = len(session.trace), self.content_size.width - self._label
        if self._sized[0] is not session.runs:
            sample = [*range(min(count, _SAMPLED_STEPS)), *range(max(0, count - _SAMPLED_STEPS), count)]
            widest = max(len(track.text(at)) for track in tracks(session, self.most_inputs) for at in sample)
            self._sized = session.runs, widest + 2
        cell = max(self._sized[1], min(5, room // count))
        return cell, window(session.step, count, room // cell)

    def on_click(self, event: events.Click) -> None:
        if self.session and (offset := event.get_content_offset(self)) and offset.x >= self._label:
            cell, steps = self._layout(self.session)
            self.post_message(StepClicked(min(steps.start + (offset.x - self._label) // cell, steps[-1])))

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        cell, steps = self._layout(session)
        yield _step_numbers(steps, step, cell, self._label)
        for track in tracks(session, self.most_inputs):
            cells = []
            for at in steps if track.foreseen else range(steps.start, step + 1):
                style, text = NOW if at == step else MUTED if at > step else "", track.text(at)
                if track.judged and track.judged.wrong[at]:
                    style, text = f"{style} {BAD}".strip(), f"✗{text}"
                text = text if len(text) < cell else text[: cell - 2] + "…"
                cells.append((f"{text} ".rjust(cell), style))
            alike = groupby(cells, lambda piece: piece[1])
            row: list[Piece] = [("".join(text for text, _ in pieces), style) for style, pieces in alike]
            yield [(track.label[: self._label - 1].ljust(self._label), MUTED), *row]


def _step_numbers(steps: range, step: int, cell: int, label: int) -> list[Piece]:
    """Each ends over its column. Where they are wider than a column, only round ones show, and the current one."""
    digits = len(str(steps.stop))
    every = next(every for every in (1, 2, 5, 10) if every * cell > digits)
    row: list[Piece] = [("step", MUTED)]
    used = len("step")
    for at in steps:
        if at == step or ((at + 1) % every == 0 and abs(at - step) * cell > digits):
            gap = label + (at - steps.start + 1) * cell - 1 - len(str(at + 1)) - used
            if gap > 0 or at == step:
                row += [" " * max(1, gap), (str(at + 1), "bold underline" if at == step else MUTED)]
                used += max(1, gap) + len(str(at + 1))
    return row
