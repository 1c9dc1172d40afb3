"""The one set of moves that make a program of rules smaller or plainer, for the search and for `simplify`."""

from .finite import finite_forms
from .memories import with_plain_names
from .neighbours import neighbours

__all__ = ["finite_forms", "neighbours", "with_plain_names"]
