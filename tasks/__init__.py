"""Episodes, the list memory, and a file for each task."""

from .episode import Episode, Step
from .errors import InputError
from .options import Span, option
from .registry import load_task_file, make_task
from .sequence import parse_sequence
from .series.forecast import Series, Sunspots
from .table import read_series
from .task import ListTask, Task
from .teacher import Action
from .thesis.classification import Classification
from .thesis.copy import Copy
from .thesis.parity import Parity
from .thesis.recall import Recall

__all__ = [
    "Action",
    "Classification",
    "Copy",
    "Episode",
    "InputError",
    "ListTask",
    "Parity",
    "Recall",
    "Series",
    "Span",
    "Step",
    "Sunspots",
    "Task",
    "load_task_file",
    "make_task",
    "option",
    "parse_sequence",
    "read_series",
]
