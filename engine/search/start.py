"""The setting `start`: the agent from which a search begins, as text, so that no checkpoint needs its file."""

import json
from collections.abc import Iterable

from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, quoted

from ..formulas.expr import Expr
from ..runtime.agent import Agent
from ..runtime.data import parse_document, to_json
from .method import Method, methods, methods_called
from .ops import words

SUBJECT = "the champion to start from"


def read_start(text: object) -> str:
    """Of a champion file's text, only the agent. Its task is never looked up, and its record does not pile up."""
    if not isinstance(text, str):
        raise InputError(f"start is the text of a champion file, not {quoted(text)}. Or give Training(start=champion).")
    if not text:
        return ""
    with about(SUBJECT):
        data = parse_document(text, "champion", max(method.agent.file_format for method in methods()))
        key = _method_of(data).agent.file_key
    return to_json({name: data[name] for name in ("format", "method", key)})


def _method_of(data: dict[str, object]) -> Method:
    present = [method for method in methods_called(data.get("method")) if method.agent.file_key in data]
    known = [method for method in present if method.agent.file_format <= int(str(data["format"]))]
    if len(known) != 1:
        raise InputError("it does not hold one agent. `memgp show` says what is wrong with it.")
    return known[0]


def starting_method(start: str) -> Method:
    return _method_of(json.loads(start))


def starting_agent(start: str, task: Task) -> Agent:
    """It reads the task's inputs by their positions."""
    kind = starting_method(start).agent
    with about(f"{SUBJECT} does not fit {task.name}"):
        return kind.from_data(json.loads(start)[kind.file_key], task)


def require_functions(trees: Iterable[Expr], allowed: Iterable[str]) -> None:
    called = {node.name for tree in trees for _, node in tree.walk()}.difference(allowed)
    if missing := ", ".join(word for name, word in words().items() if name in called):
        raise InputError(f"{SUBJECT} uses {missing}, which ops leaves out. Give ops full, or a list with those.")
