"""How programs are scored on a block of answers, and how parents are chosen on that."""

import numpy as np

from memgp.tasks.episode import Floats, Ints

from ...runtime.lanes.forms import Block
from ...search.tuning import Tuning
from ..crew import Brood, Crew
from ..genomes.genome import Genomes
from ..restarts import Restart
from ..selection.graded import graded_lexicase
from ..selection.lexicase import lexicase
from ..selection.selection import Selection
from .cases import error_counts
from .least_squares import LeastSquares, root_mean_squares
from .scoring import Scores

_SELECTION_CASES = 128


class Judge:
    """An answer is right or wrong, and a loss is the share of wrong ones."""

    # A sample has about so many answers at most.
    sample_cases = 2500
    # See `Scoring`.
    haste, is_cheap = 1, True

    def __init__(self, crew: Crew, tuning: Tuning) -> None:
        self.crew, self.tuning = crew, tuning

    def scores(self, brood: Brood, block: Block, restart: Restart) -> Scores:
        wrong = self.crew.play(brood, block).wrong

        def selection(sizes: Ints, seed: int) -> Selection:
            return lexicase(wrong, block, sizes, self.tuning, seed, prefix=restart.prefix_cases)

        return Scores(error_counts(wrong) / max(1, len(block.cases)), selection)

    def losses(self, genomes: Genomes, block: Block) -> Floats:
        return error_counts(self.crew.play(Brood.of(genomes), block).wrong) / max(1, len(block.cases))

    def refine(self, genomes: Genomes, block: Block) -> None:
        """Improve the programs in place, where there is a quicker way than breeding."""


class ErrorJudge(Judge):
    """Answers are real. A loss is the root of the mean squared error, in units of their standard deviation."""

    sample_cases, haste, is_cheap = 700, 2, False

    def __init__(self, crew: Crew, tuning: Tuning, spread: float) -> None:
        super().__init__(crew, tuning)
        self._fitter = LeastSquares(crew, spread)

    def scores(self, brood: Brood, block: Block, restart: Restart) -> Scores:
        errors = self._fitter.errors_after_fitting(brood, block, self.tuning.fitted)

        def selection(sizes: Ints, seed: int) -> Selection:
            count = errors.shape[1]
            cases = np.random.default_rng(seed).choice(count, min(count, _SELECTION_CASES), replace=False)
            losses = np.ascontiguousarray(np.abs(errors[:, cases]), np.float32)
            return graded_lexicase(losses, sizes, self.tuning, seed, lenient=True)

        return Scores(root_mean_squares(errors), selection)

    def losses(self, genomes: Genomes, block: Block) -> Floats:
        return root_mean_squares(self._fitter.errors(Brood.of(genomes), block))

    def refine(self, genomes: Genomes, block: Block) -> None:
        if self.tuning.fitted:
            self._fitter.fit_and_round(genomes, block)
