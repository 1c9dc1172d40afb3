"""The panel that says what a step did, what it should have done, why it chose so, and which step is to blame."""

from collections.abc import Iterator
from itertools import chain, islice
from textwrap import wrap

from memgp.champions.explanation.why import GIVES, WANTED, WINS, Part, Why
from memgp.champions.returns import show_return
from memgp.engine import Trace
from memgp.engine.runtime.agent import number
from memgp.engine.runtime.equation import Equation

from .drawing import BAD, GOOD, MUTED, Piece
from .panels import Panel, Rows
from .run import Run
from .session import Session

_LABEL, _LEAST_WIDTH = 7, 30
_FLAG = "$text-warning"
# The most lines that one form of a formula takes: the panel tries each until what matters fits.
_LINES_TRIED = (6, 3, 2, 1)


class WhyPanel(Panel):
    hides_picture = False

    def show(self, session: Session) -> None:
        why = session.run.why(session.step)
        self.heading = f"Why it {why.did}" + (" · p shows the picture" if self.hides_picture else "")
        super().show(session)

    def rows_needed(self, session: Session, width: int, most: int) -> int:
        return len(list(islice(_rows(session, width, most), most)))

    def rows_of_decision(self, session: Session, width: int, most: int) -> int:
        """Without the roles that had no say in it."""
        return min(most, len(_decision(session, width, most)[0]))

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        return _rows(session, self.content_size.width, self.content_size.height)


def _decision(session: Session, width: int, height: int) -> tuple[list[list[Piece]], int]:
    """The rows of the decision and its blame, and how many lines one form of a formula was allowed."""
    run, step, width = session.run, session.step, max(width, _LEAST_WIDTH)
    why = run.why(step)
    top = [*(_earned(run, step, width) if session.has_rewards else _verdict(why, width)), *_rival(session, width)]
    blame, parts = list(_blame(run, step, width)), why.deciding_parts()
    room = height - len(top) - len(blame)
    for most_lines in _LINES_TRIED:
        blocks = [_part(part, why.wrong, width, most_lines) for part in parts]
        if sum(map(len, blocks)) <= room:
            break
    else:
        blocks = [_part(part, why.wrong, width, 1, room // len(parts)) for part in parts]
    return [*top, *chain.from_iterable(blocks), *blame], most_lines


def _rows(session: Session, width: int, height: int) -> Rows:
    """The decision comes first. Other roles follow, each only if it fits whole."""
    step, width = session.step, max(width, _LEAST_WIDTH)
    decision, most_lines = _decision(session, width, height)
    yield from decision
    why, room = session.run.why(step), height - len(decision)
    rivals = session.runs[1].why(step).deciding_parts()[:1] if session.rival and session.parts_here else []
    for part in chain((part._replace(standing="rival") for part in rivals), why.other_parts()):
        block = _part(part, why.wrong, width, min(2, most_lines))
        if len(block) > room:
            block = [[(part.standing.ljust(_LABEL), MUTED), f"{part.role} = {number(part.value or 0.0)}"]]
        if room <= 0:
            return
        room -= len(block)
        yield from block


def _labelled(label: tuple[str, str], text: str, style: str, width: int) -> Rows:
    for at, line in enumerate(wrap(text, width - _LABEL, break_on_hyphens=False)):
        yield [(("" if at else label[0]).ljust(_LABEL), label[1]), (line, style)]


def _verdict(why: Why, width: int) -> Rows:
    if why.wrong:
        yield from _labelled(("✗", BAD), f"It {why.did}, where {why.wanted} was wanted.", BAD, width)
    elif why.wanted is None:
        yield from _labelled(("·", MUTED), f"It {why.did}. This step asks for no answer.", MUTED, width)
    elif why.trace.task.wants == "forecast":
        yield from _labelled(("✓", GOOD), f"It {why.did}, which is near enough to {why.wanted}.", GOOD, width)
    else:
        yield from _labelled(("✓", GOOD), f"It {why.did}, which is right.", GOOD, width)


def _earned(run: Run, step: int, width: int) -> Rows:
    reward = 0.0 if run.rewards is None else float(run.rewards[step])
    sign, style = ("+", GOOD) if reward > 0 else ("-", BAD) if reward < 0 else ("·", "")
    ending = "The episode ends with a return of" if step == len(run.trace) - 1 else "The return so far is"
    text = (
        f"It {run.why(step).did} and got {show_return(reward, 4)}. {ending} {show_return(float(run.returns[step]), 4)}."
    )
    yield from _labelled((sign, style), text, style, width)


def _rival(session: Session, width: int) -> Rows:
    for run in session.runs[1:]:
        why = run.why(session.step)
        sign = "" if why.wanted is None else " ✗" if why.wrong else " ✓"
        remark = " on the same observations" if session.has_rewards else ""
        yield from _labelled(("rival", "bold"), f"{run.champion.name} {why.did}{sign}{remark}", "", width)


def _blame(run: Run, step: int, width: int) -> Rows:
    if blame := run.blame(step):
        key = "" if blame.step is None else " Press y to go there."
        yield from _labelled(("blame", BAD), blame.text + key, "bold", width)


def _part(part: Part, wrong: bool, width: int, most_lines: int, most_rows: int | None = None) -> list[list[Piece]]:
    deciding = part.standing in (WINS, WANTED, GIVES)
    style = MUTED if not deciding else BAD if wrong and part.standing != WANTED else f"bold {GOOD}"
    label = (part.standing.ljust(_LABEL), style)
    if not part.equations:
        return [[label, (part.role, "bold"), " has no formula, so it never wins"]]
    rows = [list(_equation(equation, width - _LABEL, most_lines)) for equation in part.equations]
    flags = [row for flag in part.flags for row in _labelled(("", ""), f"⚑ {flag}", _FLAG, width)]
    own, leading = rows[0], [row for block in rows[1:] for row in block]
    if most_rows is not None and len(leading) > (spare := max(0, most_rows - len(own) - len(flags))):
        leading = _shortened(rows[1] if _leads_the_rest(part.equations) else [], leading, spare)
    indent = " " * _LABEL
    return [[label, *own[0]], *([indent, *row] for row in (*own[1:], *leading)), *flags]


def _leads_the_rest(equations: list[Equation]) -> bool:
    """Whether the second defines a name in the role's formula, as a forecast's `y`, and is not merely the earliest."""
    own, second, *rest = equations
    return second.name in own.formula and all(later.name != second.name for later in rest)


def _shortened(first: list[list[Piece]], rows: list[list[Piece]], room: int) -> list[list[Piece]]:
    """The first equation if it fits, then the last rows, which are the nearest to the result."""
    if room == 0:
        return []
    head = first if len(first) < room else []
    tail = rows[len(rows) - (room - 1 - len(head)) :]
    return [*head, [(f"… {len(rows) - len(head) - len(tail)} more lines: z lists all", MUTED)], *tail]


def _equation(equation: Equation, width: int, most_lines: int) -> Rows:
    """On one line if it fits, or else a form on each line. The result is never cut off."""
    name, result = equation.name, number(equation.value)
    forms = [form for form in dict.fromkeys((equation.formula, equation.filled)) if form and form != result]
    # Without brackets, `a == b = 1` is hard to read.
    forms = [f"({form})" if "==" in form else form for form in forms]
    ending: list[Piece] = [" = ", (result, "bold")]
    if len(" = ".join([name, *forms, result])) <= width:
        yield [(name, "bold"), *(f" = {form}" for form in forms), *ending]
        return
    if equation.reduced not in ("", result, equation.formula, equation.filled) and most_lines > 1:
        forms.append(equation.reduced)
    lead = len(name) if len(name) <= 10 else 2
    if lead < len(name):
        yield [(name, "bold")]
    texts = list(_wrapped(forms, width - lead - 3, len(result) + 3, most_lines))
    for at, text in enumerate(texts):
        start: Piece = (name, "bold") if at == 0 and lead == len(name) else " " * lead
        yield [start, text, *(ending if at == len(texts) - 1 else [])]


def _wrapped(forms: list[str], width: int, kept_free: int, most_lines: int) -> Iterator[str]:
    for form in forms:
        room = max(8, width - kept_free if form is forms[-1] else width)
        lines = wrap(
            form[: room * (most_lines + 1)], room, max_lines=most_lines, placeholder=" …", break_on_hyphens=False
        )
        for at, line in enumerate(lines):
            yield f"   {line}" if at else f" = {line}"
