"""The lines above and below the stepper's panels."""

from bisect import bisect_right
from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from memgp.champions.returns import show_return
from memgp.tasks.examples.sequences import StoredSequence

from ...words import plural
from .drawing import BAD, GOOD, MUTED, Piece
from .session import Session


class TitleLine(Widget):
    """The first of the headlines that fits in the room that the position leaves."""

    _texts: tuple[Sequence[Content], Content] = [Content()], Content()

    def show(self, headlines: Sequence[Content], position: Content) -> None:
        self._texts = headlines, position
        self.refresh()

    def render(self) -> Content:
        headlines, position = self._texts
        room = max(1, self.content_size.width - position.cell_length - 2)
        headline = next((text for text in headlines if text.cell_length <= room), headlines[-1])
        return Content.assemble(headline.truncate(room, ellipsis=True, pad=True), "  ", position)


class Comment(Static):
    """On a short screen it takes its second row only when it needs it."""

    def show(self, text: Content) -> None:
        self.update(text, layout=False)
        self.set_class(text.cell_length > self.content_size.width, "long")


def headlines(session: Session) -> list[Content]:
    """The fullest first."""
    task = session.trace.task
    size = [f"{task.size_option} {session.run.size:,}"] if task.size_option and session.trace.episode.is_taught else []
    where = session.label or f"episode {session.index + 1}"
    choices = [where, ", ".join([task.name, *size])], [where, *size], [where]
    return [Content(" · ").join([Content.styled(session.champion.name, "bold"), *parts]) for parts in choices]


def position(session: Session, speed: int | None) -> Content:
    """`speed` is in steps a second, while it plays."""
    trace, step = session.trace, session.step
    made = bisect_right(trace.mistakes, step)
    if made:
        share = f"{made:,} of " if made < len(trace.mistakes) else ""
        standing: Piece = (f"  ✗ {share}{plural(len(trace.mistakes), 'mistake')}", BAD)
    elif session.has_rewards:
        standing = f"  return {show_return(float(session.run.returns[step]), 4)}"
    elif not session.run.is_judged:
        standing = ""
    else:
        standing = ("  ✓ all right" if step == len(trace) - 1 else "  ✓ so far", GOOD)
    place = f"step {step + 1:,}/{len(trace):,}"
    if session.run.rules and session.line is not None:
        place += f", rule {session.line + 1}/{len(session.run.rules.rules)}"
    if isinstance(trace.episode, StoredSequence):
        place = f"row {trace.episode.rows[step]:,}, {place}"
    return Content.assemble(f"▶ {speed}/s " if speed else "", (place, "bold"), standing)


def comment(session: Session, standing: Piece) -> Content:
    """What holds for the whole episode, and the champion's `standing`, which comes first while it is edited."""
    mistakes, facts = session.trace.mistakes, []
    cause: Piece = ""
    if session.jumped_from is not None:
        facts.append(f"Backspace returns to step {session.jumped_from + 1:,}.")
    if session.rival:
        facts.append(f"The two part on {plural(len(session.partings()), 'step')} (d).")
    if breakpoints := [*map(str, session.breakpoints), *(f"rule {rule + 1}" for rule in sorted(session.rule_breaks))]:
        facts.append(f"Break on {', '.join(breakpoints)}: {plural(len(session.breaks()), 'step')} (r).")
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
