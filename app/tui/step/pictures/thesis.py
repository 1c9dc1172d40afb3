"""The thesis's three tasks, for an agent with the list and for one that chose its memory."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from memgp.engine import Trace
from memgp.tasks import Action
from memgp.tasks.answers_only import as_written
from memgp.tasks.episode import Ints

from ..drawing import BAD, GOOD, MUTED, NOW, Piece, mark, tight, window
from .tape import Rows

_CORRIDOR, _JUNCTION = 7, 4


@lru_cache(maxsize=2)
def _taught(trace: Trace) -> Ints:
    """The teacher's actions, which tell the parts of an episode apart even where the agent has no list."""
    if trace.task.uses_list:
        return trace.episode.actions
    task = as_written(trace.task)
    return task.from_rows(trace.episode.inputs[:, : len(task.inputs)]).actions


def _pops(trace: Trace) -> list[int]:
    steps: list[int] = np.flatnonzero(np.isin(_taught(trace), (Action.POP_HEAD, Action.POP_TAIL))).tolist()
    return steps


def _pushes(trace: Trace) -> list[int]:
    steps: list[int] = np.flatnonzero(_taught(trace) == Action.PUSH).tolist()
    return steps


def maze(trace: Trace, step: int, width: int, height: int) -> Rows:
    """Left is up and right is down. The other branch of each junction is a dead end."""
    episode, turns, junctions = trace.episode, _pushes(trace), _pops(trace)
    passed, heard = int(np.searchsorted(junctions, step)), int(np.searchsorted(turns, step, "right"))
    listening = _taught(trace)[step] == Action.PUSH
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


def balance(trace: Trace, step: int, width: int, height: int) -> Rows:
    episode = trace.episode
    signals = np.flatnonzero(~np.isnan(episode.answers))
    balances, seen = np.cumsum(episode.items[signals]), int(np.searchsorted(signals, step, "right"))
    shown = [at for at in window(seen - 1, len(signals), (width - 8) // 4) if at < seen]

    def row(label: str, cell: Callable[[int], Piece]) -> list[Piece]:
        return [(f"{label:<8}", MUTED), *map(cell, shown)]

    def answer(at: int) -> Piece:
        given = trace.answers[signals[at]]
        wrong = given != episode.answers[signals[at]]
        text = f"{given:+.0f}" if abs(given) == 1 else tight(given, 3)
        return f"{text}{'✗' if wrong else '✓'}".rjust(4), BAD if wrong else GOOD

    yield row("signal", lambda at: (f"{episode.items[signals[at]]:+3.0f} ", NOW * bool(signals[at] == step)))
    yield row("balance", lambda at: f"{balances[at]:+.0f} ".replace("+0", "0").rjust(4))
    yield row("answer", answer)
    reach = min((height - 4) // 2, 5)
    for level in range(reach, -reach - 1, -1) if reach > 0 else ():
        filled = [bool(level and total / level >= 1) for total in balances[shown].tolist()]
        yield [
            (f"{level:>6}  ", MUTED),
            ("".join(" ██ " if full else "    " if level else "────" for full in filled), "$text-primary"),
        ]


def words(trace: Trace, step: int, width: int, height: int) -> Rows:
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
