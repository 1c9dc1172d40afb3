"""Episodes, the list memory, and a file for each task."""

from .checking.checks import check_task
from .environments.environment import Environment
from .environments.t_maze import TMaze
from .episode import Episode, Step
from .errors import InputError
from .examples.task import Examples, read_examples
from .offering import as_gymnasium, register_with_gymnasium
from .options import Span, option
from .reading.sequence import parse_sequence
from .reading.series_file import read_series
from .registry import load_task_file, make_task
from .series.forecast import Series, Sunspots
from .strings import MachineTask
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
    "Environment",
    "Episode",
    "Examples",
    "InputError",
    "ListTask",
    "MachineTask",
    "Parity",
    "Recall",
    "Series",
    "Span",
    "Step",
    "Sunspots",
    "TMaze",
    "Task",
    "as_gymnasium",
    "check_task",
    "load_task_file",
    "make_task",
    "option",
    "parse_sequence",
    "read_examples",
    "read_series",
    "register_with_gymnasium",
]
