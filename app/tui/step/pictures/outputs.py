"""Tasks that are told by their outputs: parity, forecasts, and the user's own."""

from collections import Counter
from functools import lru_cache

import numpy as np

from memgp.engine import Trace
from memgp.engine.runtime.agent import number
from memgp.tasks.episode import Floats
from memgp.tasks.series.forecast import Forecast
from memgp.tasks.task import lexicon_of

from ..drawing import BAD, GOOD, MUTED, NOW, Piece, sparkline, tight, window
from .tape import Row, Rows, Tape, labelled

_MOST_INPUTS = 6
_AXIS, _MOST_LEVELS = 8, 9
# By whether the wanted answer and the given one are at a place.
_MARKS = {
    (False, False): (" ", ""),
    (True, False): ("o", "$text-primary"),
    (False, True): ("x", "$text-accent"),
    (True, True): ("●", GOOD),
}


def parity(trace: Trace, step: int, width: int, height: int) -> Rows:
    bits, shown = trace.episode.items, [at for at in window(step, len(trace), (width - 7) // 5) if at <= step]
    odd = np.cumsum(bits[: step + 1]) % 2
    yield [("bit    ", MUTED), *((f"{bits[at]:>4g} ", NOW * (at == step)) for at in shown)]
    yield [("ones   ", MUTED), *(" odd " if odd[at] else "even " for at in shown)]
    yield [("output ", MUTED), *(f"{tight(trace.answers[at], 4):>4} " for at in shown)]


def forecast(trace: Trace, step: int, width: int, height: int) -> Rows:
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


def so_far(trace: Trace, step: int, width: int, height: int) -> Rows:
    """For a task of the user's own."""
    past = slice(max(0, step + 1 - (width - 10)), step + 1)
    label, values = (
        ("list size", np.array(trace.sizes[past], float)) if trace.task.uses_list else ("output", trace.answers[past])
    )
    yield [(f"{label:<10}", MUTED), (sparkline(values), "$text-primary")]


def real_answers(trace: Trace, step: int, width: int, height: int) -> Rows:
    """A plot of the answers so far, against the wanted ones."""
    steps = window(step, len(trace), width - _AXIS)
    wanted, given = trace.episode.answers[steps], np.where(np.array(steps) <= step, trace.answers[steps], np.nan)
    known = trace.episode.answers[trace.judged]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 1.0)
    levels = max(2, min(height - 1, _MOST_LEVELS))

    def levels_of(values: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.round(np.clip((values - low) / ((high - low) or 1), 0, 1) * (levels - 1))

    pairs = list(zip(levels_of(wanted).tolist(), levels_of(given).tolist(), strict=True))
    for level in reversed(range(levels)):
        axis = tight(float(high if level else low), _AXIS - 2) if level in (0, levels - 1) else ""
        marks = [_MARKS[pair[0] == level, pair[1] == level] for pair in pairs]
        yield [
            (f"{axis:>{_AXIS - 2}} │", MUTED),
            *((mark, NOW if at == step else style) for at, (mark, style) in zip(steps, marks, strict=True)),
        ]
    yield [(f"{'':{_AXIS}}o wanted  x gave  ● both", MUTED)]


def classes(trace: Trace, step: int, width: int, height: int) -> Rows:
    """For a user's task with classes: its steps, and how each class has been answered so far."""
    tape = _steps(trace, max(0, min(height - 3, _MOST_INPUTS)))
    yield from tape.draw(step, step + 1, width, height - 1)
    wanted, wrong = trace.episode.answers[: step + 1], trace.wrong[: step + 1]
    asked = Counter(wanted[~np.isnan(wanted)].tolist())
    missed = Counter(wanted[wrong.astype(bool)].tolist())
    tally: list[Piece] = [
        (
            f"{_class(trace, answer)}: {count - missed[answer]}/{count}{'✗' * bool(missed[answer])}  ",
            BAD * bool(missed[answer]),
        )
        for answer, count in sorted(asked.items(), key=lambda pair: (-missed[pair[0]], pair[0]))[:width]
    ]
    yield labelled("right", *(tally or ["no answer has been asked for yet"]))


def _class(trace: Trace, answer: float) -> str:
    return lexicon_of(trace.task).answer_name(answer) or f"{answer:.0f}"


@lru_cache(maxsize=2)
def _steps(trace: Trace, inputs: int) -> Tape:
    episode, asked = trace.episode, (~np.isnan(trace.episode.answers)).tolist()

    def answers(values: list[float]) -> list[str]:
        return [_class(trace, value) if ask else "·" for value, ask in zip(values, asked, strict=True)]

    named = map(lexicon_of(trace.task).named, episode.inputs.tolist())
    read = zip(trace.task.inputs[:inputs], zip(*named, strict=True), strict=False)
    return Tape(
        *(
            Row(name, [value if isinstance(value, str) else tight(value, 4) for value in values])
            for name, values in read
        ),
        Row("wanted", answers(episode.answers.tolist())),
        Row("gave", answers(trace.answers.tolist()), ahead=False, wrong=trace.wrong.tolist()),
    )
