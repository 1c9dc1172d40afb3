"""Episodes, the list memory, and a file for each task."""

from .checking import check_task
from .classification import Classification
from .copy import Copy
from .episode import Episode, Step
from .errors import InputError
from .memory import Action
from .options import Span, option
from .parity import Parity
from .reading.sequence import parse_sequence
from .reading.series_file import read_series
from .recall import Recall
from .registry import load_task_file, make_task
from .series import Series, Sunspots
from .task import ListTask, Task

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
    "check_task",
    "load_task_file",
    "make_task",
    "option",
    "parse_sequence",
    "read_series",
]
