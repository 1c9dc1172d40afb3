"""The sequence panel: inputs, and wanted beside done. What was done shows only as far as the current step."""

import math

import numpy as np
from textual import events
from textual.message import Message

from memgp.engine import Trace
from memgp.tasks import Copy, Task

from .drawing import BAD, GLYPHS, MUTED, NOW, Piece, tight, window
from .panels import Panel, Rows
from .session import Session

_LABEL = 7


class Timeline(Panel):
    class Clicked(Message):
        def __init__(self, step: int) -> None:
            super().__init__()
            self.step = step

    def _layout(self, trace: Trace, step: int) -> tuple[int, range]:
        """The width of a step's column, and the steps that fit."""
        sample = trace.episode.inputs[:200]
        digits = np.array_equal(sample, sample.round()) and np.abs(sample).max() < 10
        cell = 3 if digits and trace.task.judges_actions else 5
        return cell, window(step, len(trace), (self.content_size.width - _LABEL - 1) // cell)

    def on_click(self, event: events.Click) -> None:
        if self.session and (offset := event.get_content_offset(self)) and offset.x >= _LABEL:
            cell, steps = self._layout(self.session.trace, self.session.step)
            self.post_message(self.Clicked(steps.start + (offset.x - _LABEL) // cell))

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        task, episode, (cell, steps) = trace.task, trace.episode, self._layout(trace, step)
        done = range(steps.start, step + 1)

        def row(label: str, texts: list[str], judged: Trace | None = None) -> list[Piece]:
            pieces: list[Piece] = [(label[: _LABEL - 1].ljust(_LABEL), MUTED)]
            for at, text in zip(steps, texts, strict=False):
                wrong = judged is not None and bool(judged.wrong[at])
                style = f"{NOW if at == step else MUTED if at > step else ''} {BAD * wrong}".strip()
                pieces.append((f"{'✗' * wrong}{text} ".rjust(cell)[-cell:], style))
            return pieces

        # The bits of a word are in the picture, and what the list feeds back is known only so far.
        for column, name in enumerate(trace.program.inputs[: 2 if isinstance(task, Copy) else 4]):
            values = trace.read[steps if column < len(task.inputs) else done, column].tolist()
            yield row(name, [tight(value, cell - 1) if value else "·" for value in values])
        asked = ~np.isnan(episode.answers[steps.start : steps.stop])
        if task.judges_actions:
            yield row("wanted", [GLYPHS[action] for action in episode.actions[steps]])
        else:
            yield row(
                "wanted", [_answer(task, episode.answers[at]) * int(ask) for at, ask in zip(steps, asked, strict=True)]
            )
        for other, label in zip(session.traces, ("did", "rival"), strict=False):
            if not task.judges_actions:
                given = zip(other.answers[done], asked | (not task.uses_list), strict=False)
                yield row(
                    "gave" if other is trace else label,
                    [_answer(task, value) * int(ask) for value, ask in given],
                    other,
                )
            if task.uses_list:
                yield row(
                    label, [GLYPHS[action] for action in other.actions[done]], other if task.judges_actions else None
                )


def _answer(task: Task, value: float) -> str:
    """In three characters; a word is in hexadecimal."""
    if not task.uses_list:
        return tight(value, 3)
    if math.isnan(value):
        return "∅"
    return f"{int(value):x}"[-3:] if isinstance(task, Copy) else task.show_item(value)[:3]
