"""How an exported champion meets its user: what `act` takes and gives, for each kind of task."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from memgp.engine.functions.numbers import floor, mod, whole, wrapped
from memgp.engine.functions.sources import source_of
from memgp.tasks import Task
from memgp.tasks.environments.base import as_reward_task
from memgp.tasks.examples.columns import BLANK

from ..predicting import as_examples
from .python_spaces import ACT, space_functions

_WRAPPING = [source_of(helper) for helper in (floor, whole, mod, wrapped)]
_ACT = '''
    def act(self, inputs):
        """{meaning}"""
        return {answer}'''
_READ_CODES = '''def read(inputs):
    """Names in the place of their codes. A name may be given as it is."""
    row = []
    for value, names in zip(inputs, NAMES, strict=True):
        row.append(value if value in names.values() else names.get(float(value), float(value))){filler}
    return row'''
_FILLER = """
    if row[{ask}] and row[0] == NAMES[0][0]:  # on a step that asks, 0 is no symbol
        row[0] = 0.0"""
_READ_WORDS = f'''def read(inputs):
    """Each cell as a number or a name, as memgp read the file. A word that training never met equals only itself."""
    row = []
    for cell, names, numbers in zip(inputs, NAMES, NUMBERS, strict=True):
        text = "" if cell is None else str(cell).strip()
        if not names:
            row.append(float(cell or 0))
        elif text.lower() in ("", "na", "n/a", "nan", "null", "#n/a", "<na>"):
            row.append({BLANK!a})
        elif text.lstrip("+-").replace(".", "", 1).isdecimal():
            row.append(float(text) if float(text) in numbers else f"{{float(text):.15g}}")
        else:
            alike = (name for name in names if len(name) > 1 and name.casefold() == text.casefold())
            row.append(next(alike, text)){{filler}}
    return row'''
_PREDICT = '''

    def predict(self, string):
        """The label of a whole string, or of a list of its symbols."""
        self.reset()
        for symbol in string.split() if {is_parted} else string:
            self.step([symbol, 0])
        return self.act([0, 1])'''


@dataclass(frozen=True)
class Interface:
    """`act` is that method's source, and `reading` is what `step` makes of its inputs."""

    act: str
    given: str = "inputs"
    reading: str = "map(float, inputs)"
    constants: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    # For the module as a script: the inputs on a line, and what is printed for them.
    typed_inputs: str = '[float(value) for value in line.replace(",", " ").split()]'
    call: str = "agent.act(inputs)"


def interface_of(task: Task, *, reads_names: bool) -> Interface:
    interface = _BY_WANT.get(task.wants, _of_answers)(task)
    lexicon = task.lexicon
    if reads_names and lexicon.answers:
        interface = replace(interface, constants=[*interface.constants, f"ANSWERS = {lexicon.answers!a}"])
    if interface.reading != Interface.reading or not (reads_names and any(each.names for each in lexicon.alphabets)):
        return interface
    names = [dict(alphabet.names) for alphabet in lexicon.alphabets]
    filler = _FILLER.format(ask=lexicon.ask) if lexicon.ask is not None and 0 in names[0] else ""
    return replace(
        interface,
        reading="read(inputs)",
        constants=[*interface.constants, f"NAMES = {names!a}"],
        definitions=[*interface.definitions, _READ_CODES.format(filler=filler)],
        typed_inputs='line.replace(",", " ").split()',
    )


def _of_answers(task: Task) -> Interface:
    classes = task.class_count
    meaning = f"The answer, as an int from 0 to {classes - 1}." if classes else "The output, as a float."
    answer = f"int(wrapped({{}}, {classes}))" if classes else "float({})"
    if task.output_count > 1:
        meaning, answer = "A list with each answer.", f"[{answer.format('output')} for output in {{}}]"
    act = _ACT.format(meaning=meaning, answer=answer.format("self.step(inputs)"))
    return Interface(act, definitions=_WRAPPING if classes else [])


def _of_rewards(task: Task) -> Interface:
    spaces = as_reward_task(task).spaces
    definitions = [*(_WRAPPING if spaces.actions.count is not None else []), *space_functions(spaces)]
    return Interface(ACT, "observation", definitions=definitions, call="action_of(agent.step(inputs))")


def _of_examples(task: Task) -> Interface:
    columns = as_examples(task).columns
    interface = _of_answers(task)
    if columns.answer.names:
        answer = "ANSWERS[int(self.step(inputs))]"
        interface = replace(interface, act=_ACT.format(meaning="The answer, in the file's own words.", answer=answer))
    asking = [()] * columns.strings
    constants = [
        f"NAMES = {[column.names for column in columns.inputs] + asking!a}",
        f"NUMBERS = {[column.numbers or () for column in columns.inputs] + asking!a}",
    ]
    is_parted = "isinstance(string, str)" + ("" if columns.has_words else ' and " " in string')
    predict = _PREDICT.format(is_parted=is_parted) if columns.strings else ""
    filler = "\n    row[0] = 0.0 if row[1] else row[0]  # a step that asks has no symbol" if columns.strings else ""
    definitions = [*interface.definitions, _READ_WORDS.replace("{filler}", filler)]
    interface = Interface(interface.act + predict, "row", "read(inputs)", constants, definitions, 'line.split(",")')
    if columns.strings:
        return replace(interface, typed_inputs="line.strip()", call="agent.predict(inputs)")
    return interface


_BY_WANT: dict[str, Callable[[Task], Interface]] = {"reward": _of_rewards, "examples": _of_examples}
