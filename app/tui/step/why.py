"""The panel that says what a step did, what it should have done, why it chose so, and which step is to blame."""

from collections.abc import Iterator
from itertools import chain, islice
from textwrap import wrap

from memgp.champions.explanation.chosen import RulesWhy, rule_label
from memgp.champions.explanation.readings import shown_value
from memgp.champions.explanation.why import GIVES, MEMORY, WANTED, WINS, Part, Why
from memgp.champions.returns import show_return
from memgp.engine import Trace
from memgp.engine.rules.printing import guard_text
from memgp.engine.runtime.equation import Equation

from ...words import plural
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
        is_at_rule = session.run.rules and session.line is not None
        subject = f"Rule {(session.line or 0) + 1} on this step" if is_at_rule else f"Why it {why.did}"
        self.heading = subject + (" · p shows the picture" if self.hides_picture else "")
        super().show(session)

    def rows(self, session: Session, trace: Trace, step: int) -> Rows:
        return _rows(session, step, self.content_size.width, self.content_size.height)


def rows_needed(session: Session, step: int, width: int, most: int, *, whole: bool) -> int:
    """For all that there is to say of that step, or else for its decision alone."""
    rows = _rows(session, step, width, most) if whole else _decision(session, step, width, most)[0]
    return len(list(islice(rows, most)))


def _decision(session: Session, step: int, width: int, height: int) -> tuple[list[list[Piece]], int]:
    """The rows of the decision and its blame, and how many lines one form of a formula was allowed."""
    run, width = session.run, max(width, _LEAST_WIDTH)
    why = run.why(step)
    top = [*(_earned(run, step, width) if session.has_rewards else _verdict(why, width)), *_rival(session, step, width)]
    blame, parts = list(_blame(run, step, width)), why.deciding_parts()
    room = height - len(top) - len(blame)
    for most_lines in _LINES_TRIED:
        blocks = [_part(part, why, width, most_lines) for part in parts]
        if sum(map(len, blocks)) <= room:
            break
    else:
        blocks = [_part(part, why, width, 1, room // len(parts)) for part in parts]
    rows = list(chain.from_iterable(blocks))
    if len(rows) > room > 1:
        rows = [_left_out(len(rows) - room + 1, "line"), *rows[len(rows) - room + 1 :]]
    return [*top, *rows, *blame], most_lines


def _left_out(count: int, noun: str) -> list[Piece]:
    return [(f"{'':{_LABEL}}… {plural(count, f'more {noun}')}: Z shows all", MUTED)]


def _rows(session: Session, step: int, width: int, height: int) -> Rows:
    """The decision comes first. Other roles follow, and what does not fit is marked."""
    width, why = max(width, _LEAST_WIDTH), session.run.why(step)
    if isinstance(why, RulesWhy) and session.line is not None:
        yield from _marked_rule(why, session.line, width)
        return
    decision, most_lines = _decision(session, step, width, height)
    yield from decision
    rivals = session.runs[1].why(step).deciding_parts()[:1] if session.rival and session.parts_here else []
    others = [*(part._replace(standing="rival", label="") for part in rivals), *why.other_parts()]
    room = height - len(decision)
    for at, part in enumerate(others if room > 0 else ()):
        spare = room - (at < len(others) - 1)
        block = _part(part, why, width, min(2, most_lines))
        if len(block) > spare:
            label = ((part.label or part.standing).ljust(_LABEL), MUTED)
            block = [[label, f"{part.role} = … = {shown_value(why.trace, part.value or 0.0)}"]]
        if len(block) > spare:
            yield _left_out(len(others) - at, "formula")
            return
        room -= len(block)
        yield from block


def _marked_rule(why: RulesWhy, place: int, width: int) -> Rows:
    turn, label = why.turns[place], (rule_label(place), MUTED)
    if turn.condition or turn.effect:
        yield from _part(
            why.part_of_rule(place, GIVES if turn.effect else MEMORY), why, width, max(_LINES_TRIED), is_judged=False
        )
    else:
        yield from _labelled(
            label, f"It does not fire, as it is only for steps {guard_text(why.rules[place].guard)}.", MUTED, width
        )
    for reading in why.readings_of([place]):
        if reading.item:
            yield from _labelled(("", ""), f"{reading}, {why.since(reading.item)}", MUTED, width)


def _labelled(label: tuple[str, str], text: str, style: str, width: int) -> Rows:
    for at, line in enumerate(wrap(text, width - _LABEL, break_on_hyphens=False)):
        yield [(("" if at else label[0]).ljust(_LABEL), label[1]), (line, style)]


def _verdict(why: Why, width: int) -> Rows:
    if why.wrong:
        yield from _labelled(("✗", BAD), f"It {why.did}, where {why.wanted} was wanted.", BAD, width)
    elif why.wanted is None:
        yield from _labelled(("·", MUTED), f"It {why.did}. This step asks for no answer.", MUTED, width)
    elif why.trace.task.wants == "forecast" or (why.trace.task.tolerance and why.trace.layout.is_of_rules):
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


def _rival(session: Session, step: int, width: int) -> Rows:
    for run in session.runs[1:]:
        why = run.why(step)
        sign = "" if why.wanted is None else " ✗" if why.wrong else " ✓"
        remark = " on the same observations" if session.has_rewards else ""
        yield from _labelled(("rival", "bold"), f"{run.champion.name} {why.did}{sign}{remark}", "", width)


def _blame(run: Run, step: int, width: int) -> Rows:
    if blame := run.blame(step):
        key = "" if blame.step is None else " Press y to go there."
        yield from _labelled(("blame", BAD), blame.text + key, "bold", width)


def _part(
    part: Part, why: Why, width: int, most_lines: int, most_rows: int | None = None, *, is_judged: bool = True
) -> list[list[Piece]]:
    deciding, wrong = part.standing in (WINS, WANTED, GIVES), why.wrong and is_judged
    style = MUTED if not deciding else BAD if wrong and part.standing != WANTED else f"bold {GOOD}"
    label = ((part.label or part.standing).ljust(_LABEL), style)
    if not part.equations:
        return [[label, (part.role, "bold"), " has no formula, so it never wins"]]
    rows = [
        list(_equation(each, shown_value(why.trace, each.value), width - _LABEL, most_lines)) for each in part.equations
    ]
    if part.note:
        used = sum(len(piece if isinstance(piece, str) else piece[0]) for piece in rows[-1][-1])
        if _LABEL + used + len(part.note) + 2 <= width:
            rows[-1][-1].append((f", {part.note}", MUTED))
        else:
            rows[-1].append([(part.note, MUTED)])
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


def _equation(equation: Equation, result: str, width: int, most_lines: int) -> Rows:
    """On one line if it fits, or else a form on each line. The result is never cut off."""
    name = equation.name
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
