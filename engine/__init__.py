"""The program that every agent compiles to, its execution, and the learners."""

from .execution import Score
from .run import Report
from .settings import Settings
from .trace import Moment, Trace

__all__ = ["Moment", "Report", "Score", "Settings", "Trace"]
