"""Each task's own picture."""

from collections.abc import Callable

import numpy as np

from memgp.engine import Trace
from memgp.engine.runtime.agent import number
from memgp.tasks import Action
from memgp.tasks.series.forecast import Forecast

from .drawing import BAD, GOOD, MUTED, NOW, Piece, mark, sparkline, tight, window
from .panels import Panel, Rows
from .session import Session

_CORRIDOR, _JUNCTION = 7, 4


def _pops(trace: Trace) -> list[int]:
    steps: list[int] = np.flatnonzero(np.isin(trace.episode.actions, (Action.POP_HEAD, Action.POP_TAIL))).tolist()
    return steps


def _pushes(trace: Trace) -> list[int]:
    steps: list[int] = np.flatnonzero(trace.episode.actions == Action.PUSH).tolist()
    return steps


def _maze(trace: Trace, step: int, width: int, height: int) -> Rows:
    """Left is up and right is down. The other branch of each junction is a dead end."""
    episode, turns, junctions = trace.episode, _pushes(trace), _pops(trace)
    passed, heard = int(np.searchsorted(junctions, step)), int(np.searchsorted(turns, step, "right"))
    listening = episode.actions[step] == Action.PUSH
    told: list[Piece] = [("told   ", MUTED)]
    for at in window(heard - 1 if listening else passed, len(turns), (width - 7) // 2):
        told += [
            (trace.task.show_item(episode.items[turns[at]])[0] if at < heard else "·", NOW * (turns[at] == step)),
            " ",
        ]
    yield told
    rows: list[list[Piece]] = [[], [], []]
    for at in window(passed, len(junctions), max(1, (width - 6) // (_CORRIDOR + _JUNCTION))):
        junction, entry = junctions[at], junctions[at - 1] + 1 if at else len(turns)
        done, lost = junction <= step, junction <= step and trace.answers[junction] != episode.answers[junction]
        walked = _CORRIDOR if done else max(0, (step - entry) * _CORRIDOR // max(1, junction - entry))
        here = at == passed and not done
        rows[1] += [("━" * walked, GOOD), ("@" * here, NOW), ("─" * (_CORRIDOR - walked - here), MUTED)]
        style, right = GOOD if done and not lost else MUTED, episode.answers[junction] == 1
        through, dead = (rows[2], rows[0]) if right else (rows[0], rows[2])
        rows[1] += [("@", NOW) if junction == step else ("┤", style), ("  ╭" if right else "  ╰", style)]
        through += [" " * _CORRIDOR, ("╰──╯" if right else "╭──╮", style)]
        dead += [" " * _CORRIDOR, ("╭" if right else "╰", MUTED), ("✗  ", BAD) if lost else ("╴  ", MUTED)]
        if at == len(junctions) - 1:
            rows[1].append((" goal", style))
    yield from rows


def _balance(trace: Trace, step: int, width: int, height: int) -> Rows:
    episode = trace.episode
    signals = np.flatnonzero(~np.isnan(episode.answers))
    balances, seen = np.cumsum(episode.items[signals]), int(np.searchsorted(signals, step, "right"))
    shown = [at for at in window(seen - 1, len(signals), (width - 8) // 4) if at < seen]

    def row(label: str, cell: Callable[[int], Piece]) -> list[Piece]:
        return [(f"{label:<8}", MUTED), *map(cell, shown)]

    def answer(at: int) -> Piece:
        wrong = trace.answers[signals[at]] != episode.answers[signals[at]]
        return f"{trace.answers[signals[at]]:+.0f}{'✗' if wrong else '✓'}".rjust(4), BAD if wrong else GOOD

    yield row("signal", lambda at: (f"{episode.items[signals[at]]:+3.0f} ", NOW * bool(signals[at] == step)))
    yield row("balance", lambda at: f"{balances[at]:+.0f} ".replace("+0", "0").rjust(4))
    yield row("answer", answer)
    reach = min((height - 4) // 2, 5)
    for level in range(reach, -reach - 1, -1) if reach > 0 else ():
        filled = [bool(level and balance / level >= 1) for balance in balances[shown].tolist()]
        yield [
            (f"{level:>6}  ", MUTED),
            ("".join(" ██ " if full else "    " if level else "────" for full in filled), "$text-primary"),
        ]


def _words(trace: Trace, step: int, width: int, height: int) -> Rows:
    episode, show, writes, reads = trace.episode, trace.task.show_item, _pushes(trace), _pops(trace)
    partners = reads[::-1] if getattr(trace.task, "reverse", False) else reads
    current = next(
        (at for at, pair in enumerate(zip(writes, partners, strict=True)) if step in pair),
        0 if step < reads[0] else len(reads),
    )
    column = max(8, len(show(0)))
    yield [(f"{'':>6}{'written':<{column}}  read back", MUTED)]
    for at in window(current, len(writes), height - 1):
        write, read = writes[at], partners[at]
        row: list[Piece] = [(f"{at + 1:>5} ", NOW if step in (write, read) else MUTED)]
        row.append((f"{show(episode.items[write]) if write <= step else '':<{column}}  ", "bold" * (write == step)))
        if read <= step:
            given = trace.answers[read]
            row += [
                (f"{'nothing' if np.isnan(given) else show(given):<{column}}", "bold" * (read == step)),
                mark(given != episode.answers[read]),
            ]
        yield row


def _parity(trace: Trace, step: int, width: int, height: int) -> Rows:
    bits, shown = trace.episode.items, [at for at in window(step, len(trace), (width - 7) // 5) if at <= step]
    odd = np.cumsum(bits[: step + 1]) % 2
    yield [("bit    ", MUTED), *((f"{bits[at]:>4g} ", NOW * (at == step)) for at in shown)]
    yield [("ones   ", MUTED), *(" odd " if odd[at] else "even " for at in shown)]
    yield [("output ", MUTED), *(f"{tight(trace.answers[at], 4):>4} " for at in shown)]


def _forecast(trace: Trace, step: int, width: int, height: int) -> Rows:
    truth, task, past = trace.episode.answers, trace.task, slice(max(0, step + 1 - (width - 20)), step + 1)
    time = step + 1 + (task.first_time if isinstance(task, Forecast) else 1)
    known = truth[past][~np.isnan(truth[past])]
    yield [(f"for {time}; a miss of more than {number(task.tolerance, 3)} is a mistake", MUTED)]
    yield [
        ("truth    ", MUTED),
        f"{number(truth[step]) if not np.isnan(truth[step]) else '?':>9} ",
        (sparkline(known, truth), "$text-primary"),
    ]
    yield [
        ("forecast ", MUTED),
        f"{number(trace.answers[step]):>9} ",
        (sparkline(trace.answers[past], truth), "$text-accent"),
    ]


def _list_size(trace: Trace, step: int, width: int, height: int) -> Rows:
    """For a task of the user's own."""
    past = slice(max(0, step + 1 - (width - 10)), step + 1)
    label, values = (
        ("list size", np.array(trace.sizes[past], float)) if trace.task.uses_list else ("output", trace.answers[past])
    )
    yield [(f"{label:<10}", MUTED), (sparkline(values), "$text-primary")]


_PICTURES = {
    "recall": ("Maze", _maze),
    "classification": ("Signals and balance", _balance),
    "copy": ("Words", _words),
    "parity": ("Parity", _parity),
    "sunspots": ("Forecast", _forecast),
    "series": ("Forecast", _forecast),
}


class Picture(Panel):
    def show(self, session: Session) -> None:
        self.heading, self._draw = _PICTURES.get(session.champion.task.name, ("So far", _list_size))
        super().show(session)

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        return self._draw(trace, step, max(24, self.content_size.width), self.content_size.height)
