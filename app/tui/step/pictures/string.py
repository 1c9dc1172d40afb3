"""The picture of any task that reads a string and then answers. Each task adds what it is about."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import ClassVar, cast

import numpy as np

from memgp.engine import Trace
from memgp.tasks.strings import MachineTask, StringTask

from ..drawing import MUTED, Piece, mark
from .tape import Row, Rows, Tape, labelled


class StringPicture:
    """From the top: the string, a note on where the task stands, and the answers. All but `gave` is the task's."""

    title: ClassVar[str] = "String and answers"
    symbols_per_cell: ClassVar[int] = 1

    def __init__(self, trace: Trace) -> None:
        self.trace, self.task = trace, cast(StringTask, trace.task)
        self.first_ask = int(np.isnan(trace.episode.answers).sum())
        self.string: list[int] = trace.episode.inputs[: self.first_ask, 0].astype(np.int64).tolist()
        self.wanted: list[float] = trace.episode.answers[self.first_ask :].tolist()
        self.given: list[float] = trace.answers[self.first_ask :].tolist()
        self.wrong: list[bool] = trace.wrong[self.first_ask :].tolist()

    def symbols(self) -> list[str]:
        return [self.task.show_symbol(symbol) for symbol in self.string]

    def running(self) -> list[Row]:
        """Rows to stand under the string."""
        return []

    def working(self) -> list[Row]:
        """Rows to stand over the answers, where there is room."""
        return []

    def source(self, answer: int) -> int | None:
        """The place in the string that this answer comes from."""
        return None

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        """One line, after so many symbols, and at that answer if one is asked for."""
        if answer is None:
            return labelled("", f"symbol {read:,} of {len(self.string):,}")
        source = self.source(answer)
        origin = "" if source is None else f" is symbol ⟨{source + 1:,}⟩"
        return labelled("", f"answer {answer + 1:,} of {len(self.wanted):,}{origin}")

    def rows(self, step: int, width: int, height: int) -> Rows:
        answer = step - self.first_ask if step >= self.first_ask else None
        read = min(step + 1, len(self.string))
        note = [self.note(read, answer, width)]
        least = len(self._string_tape.rows)
        # What does not fit goes in the order in which it matters least at this step.
        answers = self._answers(answer, width, self._room_for_answers(width, height - 1))
        if answer is None and least + 1 + len(answers) > height:
            answers = []
        if 2 + len(answers) > height:
            note = []
        room = height - len(note) - len(answers)
        source = None if answer is None else self.source(answer)
        at = step if answer is None else len(self.string) if source is None else source
        cell, cells_read = at // self.symbols_per_cell, read // self.symbols_per_cell
        string = list(self._string_tape.draw(cell, cells_read, width, room, source is not None))[: max(0, room)]
        gap: list[list[Piece]] = [[]] if room - len(string) >= 2 else []
        for part in (string, gap, note, gap, answers):
            yield from part

    def _room_for_answers(self, width: int, height: int) -> int:
        """Half, or what the string leaves."""
        return max(height // 2, height - self._string_tape.height(width) - 2)

    def _answers(self, answer: int | None, width: int, height: int) -> list[list[Piece]]:
        if len(self.wanted) == 1:
            wanted, given = self.task.show_item(self.wanted[0]), self.task.show_item(self.given[0])
            if answer is None:
                return [labelled("wanted", wanted, (f"  at step {self.first_ask + 1:,}", MUTED))]
            return [labelled("wanted", wanted, ("   gave ", MUTED), given, mark(self.wrong[0]))]
        tape = self._worked_tape if height >= len(self._worked_tape.rows) else self._answer_tape
        at = -1 if answer is None else answer
        return list(tape.draw(at, at + 1, width, height))

    @cached_property
    def _string_tape(self) -> Tape:
        return Tape(Row("string", self.symbols()), *self.running())

    @cached_property
    def _answer_tape(self) -> Tape:
        wanted, given = ([self.task.show_item(value) for value in values] for values in (self.wanted, self.given))
        return Tape(Row("wanted", wanted), Row("gave", given, ahead=False, wrong=self.wrong))

    @cached_property
    def _worked_tape(self) -> Tape:
        working = self.working()
        return Tape(*working, *self._answer_tape.rows, marked=len(working))


class MachinePicture(StringPicture):
    """Under each symbol, the answer if the string were to end there."""

    title = "String and state"
    running_label: ClassVar[str] = "answer"

    @cached_property
    def states(self) -> Sequence[Hashable]:
        """The state after no symbol, after one, and so on."""
        machine = cast(MachineTask, self.task)
        states = [machine.start]
        for symbol in self.string:
            states.append(machine.after(states[-1], symbol))
        return states

    def running(self) -> list[Row]:
        answers = map(cast(MachineTask, self.task).answer_in, self.states[1:])
        return [
            Row(
                self.running_label,
                ["" if answer is None else self.task.show_item(answer) for answer in answers],
                ahead=False,
            )
        ]

    def note(self, read: int, answer: int | None, width: int) -> list[Piece]:
        return labelled("state", " ".join(str(self.states[read]).split()))


def last_part(text: str, width: int) -> str:
    return text if len(text) <= width else "…" + text[len(text) - width + 1 :]
