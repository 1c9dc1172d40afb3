"""Tasks with rewards: the agent in the T-maze, and what was seen and earned in any other environment."""

from functools import lru_cache
from typing import cast

from memgp.champions.returns import running_returns, show_return
from memgp.engine import Trace
from memgp.tasks import TMaze
from memgp.tasks.environments.base import Rollout
from memgp.tasks.environments.t_maze import Walk

from ..drawing import BAD, GOOD, MUTED, NOW, Piece, sparkline, tight
from .tape import Rows

_ARROWS = {"north": "▲", "east": "▶", "south": "▼", "west": "◀"}
_MARGIN, _WIDEST_PLACE, _NAME, _VALUE = 14, 4, 9, 7


@lru_cache(maxsize=2)
def _walk(trace: Trace) -> Walk:
    return cast(TMaze, trace.task).walk(cast(Rollout, trace.episode))


def t_maze(trace: Trace, step: int, width: int, height: int) -> Rows:
    """The agent stands where it made this step's choice, and points the way that it chose. ★ is the reward."""
    walk, action = _walk(trace), str(trace.action(step))
    here, there = walk.places[step : step + 2]
    length = max(1, min(walk.corridor * _WIDEST_PLACE, width - _MARGIN))
    # A long corridor is drawn to scale, and only the junction is at the junction.
    at = here.x * length // walk.corridor
    path: list[Piece] = [("━" * at, "$text-primary"), (_ARROWS[action], NOW)]
    if at < length:
        path.append(("─" * (length - at - 1) + "┤", MUTED))

    def arm(side: int) -> list[Piece]:
        rewarded, taken = side == walk.rewarded_arm, side == there.arm
        sign: Piece = ("★", GOOD) if rewarded else ("○", MUTED)
        outcome: Piece = (" ✓ won", GOOD) if rewarded else (" ✗ lost", BAD)
        return [" " * (len("cue ↑ ") + length), sign, outcome if taken else ""]

    yield arm(1)
    yield [("cue ", MUTED), ("↑ " if walk.rewarded_arm == 1 else "↓ ", NOW if step == 0 else "bold"), *path]
    yield arm(-1)
    place = "at the junction" if here.x == walk.corridor else f"at {here.x:,} of {walk.corridor:,}"
    yield [(f"{place}, it goes {action}", MUTED), (" into the wall", BAD) if here == there else ""]


def course(trace: Trace, step: int, width: int, height: int) -> Rows:
    """The last steps of the return, the outputs and each observation, on the scale of the whole episode."""
    past = slice(max(0, step + 1 - (width - _NAME - _VALUE - 1)), step + 1)
    returns = running_returns(trace.episode)
    yield [
        ("return".ljust(_NAME), MUTED),
        f"{show_return(float(returns[step]), 4):>{_VALUE}} ",
        (sparkline(returns[past], returns), GOOD),
    ]
    outputs = zip(trace.layout.outputs, trace.role_values.T, strict=False)
    observed = zip(trace.task.inputs, trace.episode.inputs.T, strict=True)
    for series, style in ((outputs, "$text-accent"), (observed, "$text-primary")):
        for name, values in series:
            label = (name[: _NAME - 1].ljust(_NAME), MUTED)
            yield [label, f"{tight(values[step], _VALUE):>{_VALUE}} ", (sparkline(values[past], values), style)]
