"""Champions: train, load, verify, simplify, import and export them."""

from .champion import Champion
from .exchange.formats import export
from .exchange.importing import import_champions
from .library import Library, load
from .simplifier.simplification import Simplification, simplify
from .training import Training, train
from .verifier.verdict import Counterexample, Verdict, verify

__all__ = [
    "Champion",
    "Counterexample",
    "Library",
    "Simplification",
    "Training",
    "Verdict",
    "export",
    "import_champions",
    "load",
    "simplify",
    "train",
    "verify",
]
