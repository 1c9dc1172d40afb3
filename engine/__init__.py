"""The program that every agent compiles to, its execution, and the learners."""

from .functions.own import function
from .runtime.execution import Score
from .runtime.trace import Moment, Trace
from .search.run import Report
from .search.settings import Settings

__all__ = ["Moment", "Report", "Score", "Settings", "Trace", "function"]
