"""Tasks that read a string and then answer: the Chomsky-hierarchy benchmark, recall by content, and brackets."""

from .arithmetic import ModularArithmetic, ModularBrackets, SolveEquation
from .base import StringTask
from .binary import BinaryAddition, BinaryMultiplication, ComputeSqrt
from .dyck import Dyck
from .machine import MachineTask
from .missing_duplicate import MissingDuplicate
from .rearranging import BucketSort, DuplicateString, OddsFirst, ReverseString
from .recall import AssociativeRecall, ImageRecall
from .regular import CycleNavigation, EvenPairs, ParityCheck
from .stack_manipulation import StackManipulation

STRING_TASKS: tuple[type[StringTask], ...] = (
    EvenPairs,
    ParityCheck,
    CycleNavigation,
    ModularArithmetic,
    ReverseString,
    StackManipulation,
    ModularBrackets,
    SolveEquation,
    DuplicateString,
    MissingDuplicate,
    OddsFirst,
    BinaryAddition,
    BinaryMultiplication,
    ComputeSqrt,
    BucketSort,
    AssociativeRecall,
    ImageRecall,
    Dyck,
)

__all__ = ["STRING_TASKS", "MachineTask", "StringTask"]
