"""The lines above and below the stepper's panels."""

from bisect import bisect_right

from textual.content import Content

from memgp.champions.returns import show_return

from ...words import plural
from .drawing import BAD, GOOD, MUTED, Piece
from .session import Session


def headline(session: Session) -> Content:
    task = session.trace.task
    size = f", {task.size_option} {session.run.size:,}" if task.size_option else ""
    where = session.label or f"episode {session.index + 1}"
    return Content.assemble((session.champion.name, "bold"), f" · {where} · {task.name}{size}")


def position(session: Session, speed: int | None) -> Content:
    """`speed` is in steps a second, while it plays."""
    trace, step = session.trace, session.step
    made = bisect_right(trace.mistakes, step)
    if made:
        standing: Piece = (f"  ✗ {plural(made, 'mistake')}", BAD)
    elif session.has_rewards:
        standing = f"  return {show_return(float(session.run.returns[step]), 4)}"
    elif not session.run.is_judged:
        standing = ""
    else:
        standing = ("  ✓ all right" if step == len(trace) - 1 else "  ✓ so far", GOOD)
    return Content.assemble(f"▶ {speed}/s " if speed else "", (f"step {step + 1:,}/{len(trace):,}", "bold"), standing)


def comment(session: Session, standing: Piece) -> Content:
    """What holds for the whole episode, and the champion's `standing`, which comes first while it is edited."""
    mistakes, facts = session.trace.mistakes, []
    cause: Piece = ""
    if session.jumped_from is not None:
        facts.append(f"Backspace returns to step {session.jumped_from + 1:,}.")
    if session.rival:
        facts.append(f"The two part on {plural(len(session.partings()), 'step')} (d).")
    if session.breakpoints:
        facts.append(
            f"Break on {', '.join(map(str, session.breakpoints))}: {plural(len(session.breaks()), 'step')} (r)."
        )
    if mistakes and session.step == mistakes[0]:
        cause = (f"✗ {session.run.first_cause}. ", BAD)
    elif mistakes:
        facts.append(f"{plural(len(mistakes), 'mistake')} here, from step {mistakes[0] + 1:,} (m).")
    elif session.has_rewards:
        facts.append(f"This episode earns {show_return(float(session.run.returns[-1]))}.")
    elif session.run.is_judged:
        facts.append("No mistake here.")
    episode: Piece = ("".join(f"{fact} " for fact in facts), MUTED)
    if session.edited and not session.rival:
        return Content.assemble(standing, " ", cause, episode)
    return Content.assemble(cause, episode, standing)
