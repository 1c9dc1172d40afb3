"""Fitting the constants and the start values of programs with real answers."""

from collections.abc import Sequence

import numpy as np

from memgp.tasks.episode import Floats

from ...functions.builtin import CONST
from ...functions.numbers import is_name
from ...objectives.examples.description_length import bits_of_errors, bits_of_number
from ...runtime.lanes.forms import Block
from ...search.learner import numpy_rng
from ..crew import Brood, Crew
from ..genomes.genome import KINDS, Genome, Genomes, new_genomes

# In standard deviations of the answers. A larger error counts as this, and so does an answer that is no number.
LARGEST_ERROR = 10.0
# Levenberg-Marquardt: each round tries these dampings side by side, and keeps the best.
_DAMPINGS = np.array([1e-9, 1e-2, 0.3, 10.0])
_NUDGE, _LEAST_GAIN = 1e-7, 1e-4
_QUICK_ROUNDS, _THOROUGH_ROUNDS = 2, 8
_MOST_CONSTANTS, _MOST_DIGITS = 12, 9
# By the number of a kind. The last entry is that of an empty slot.
_IS_REGISTER = np.array([*(kind.single for kind in KINDS), False])


class Constants:
    """Where a genome holds the numbers that may be fitted: at these nodes, and as the start values of these slots."""

    def __init__(self, genome: Genome, *, with_starts: bool) -> None:
        nodes, memories = genome["nodes"][: genome["length"]], genome["memories"]
        places = np.flatnonzero((nodes["op"] == CONST) & ~is_name(nodes["value"]) & np.isfinite(nodes["value"]))
        self.genome, self._nodes = genome, places[:_MOST_CONSTANTS]
        self._slots = np.flatnonzero(_IS_REGISTER[memories["kind"]] & (memories["modulus"] == 0) & with_starts)

    def __len__(self) -> int:
        return len(self._nodes) + len(self._slots)

    @property
    def values(self) -> Floats:
        return np.concatenate(
            [self.genome["nodes"]["value"][self._nodes], self.genome["memories"]["start"][self._slots]]
        )

    def write(self, values: Floats, genomes: Genome | Genomes) -> None:
        """Into a genome like this one; or, with a row of values for each, into an array of such."""
        genomes["nodes"]["value"][..., self._nodes] = values[..., : len(self._nodes)]
        genomes["memories"]["start"][..., self._slots] = values[..., len(self._nodes) :]

    def keep(self, values: Floats) -> None:
        self.write(values, self.genome)


class LeastSquares:
    """`spread` is the standard deviation of the answers, and the unit of all errors here."""

    def __init__(self, crew: Crew, spread: float) -> None:
        self._crew, self._spread = crew, spread
        self._copies = new_genomes(0)

    def errors(self, brood: Brood, block: Block) -> Floats:
        """By program and answer."""
        outputs, cases = block.answers.shape[1], block.cases
        wanted = block.answers[cases["step"], :, cases["lane"].astype(np.int64)].ravel()
        errors = self._crew.play(brood, block, watched=outputs).seen.reshape(len(brood.genomes), -1)
        with np.errstate(all="ignore"):
            errors -= wanted
            errors /= self._spread
        if outputs > 1:
            errors = errors[:, ~np.isnan(wanted)]
        clipped: Floats = np.fmax(np.fmin(errors, LARGEST_ERROR, out=errors), -LARGEST_ERROR, out=errors)
        return clipped

    def errors_after_fitting(self, brood: Brood, block: Block, share: float) -> Floats:
        """That share of the programs is fitted first, mostly better ones. Their children inherit the constants."""
        errors, genomes = self.errors(brood, block), brood.genomes
        ops = genomes["nodes"]["op"][:, : brood.longest]
        has_constants = ((ops == CONST) & (np.arange(ops.shape[1]) < genomes["length"][:, None])).any(axis=1)
        # Copies, and changes that change nothing, share their error.
        _, best_first = np.unique(root_mean_squares(errors), return_index=True)
        best_first = best_first[has_constants[best_first]]
        handicapped = np.arange(len(best_first)) * numpy_rng().random(len(best_first))
        chosen = best_first[np.argsort(handicapped)[: round(share * len(genomes))]]
        if len(chosen):
            constants = [Constants(genomes[index], with_starts=False) for index in chosen]
            errors[chosen] = self._fit(constants, errors[chosen], block, _QUICK_ROUNDS)
        return errors

    def fit_and_round(self, genomes: Genomes, block: Block) -> None:
        """In place. A constant or a start value keeps only the digits that pay for themselves in description length."""
        constants = [Constants(genome, with_starts=True) for genome in genomes]
        self._fit(constants, self.errors(Brood.of(genomes), block), block, _THOROUGH_ROUNDS)
        for each in filter(len, constants):
            self._keep_shortest(
                each, np.array([_rounded(each.values, digits) for digits in range(1, _MOST_DIGITS)]), block
            )
            for place, value in enumerate(each.values.tolist()):
                shorter = [value, 0.0, float(round(value)), *(float(f"{value:.{digits}g}") for digits in (1, 2, 3))]
                rows = np.tile(each.values, (len(set(shorter)), 1))
                rows[:, place] = list(dict.fromkeys(shorter))
                self._keep_shortest(each, rows, block)

    def _keep_shortest(self, constants: Constants, rows: Floats, block: Block) -> None:
        if len(rows) > 1:
            errors = self._errors_with([constants], [rows], block)[0]
            of_errors = [bits_of_errors(error, errors.shape[1]) for error in root_mean_squares(errors).tolist()]
            of_numbers = [sum(map(bits_of_number, row)) for row in rows.tolist()]
            constants.keep(rows[np.argmin(np.add(of_errors, of_numbers))])

    def _fit(self, constants: Sequence[Constants], errors: Floats, block: Block, rounds: int) -> Floats:
        """By the method of Levenberg and Marquardt. It takes the programs' errors, and gives their new ones."""
        gaining = [place for place, each in enumerate(constants) if len(each)]
        for _ in range(rounds):
            if not gaining:
                break
            before = root_mean_squares(errors[gaining])
            errors[gaining] = self._improve([constants[place] for place in gaining], errors[gaining], block)
            gaining = np.compress(root_mean_squares(errors[gaining]) < before * (1 - _LEAST_GAIN), gaining).tolist()
        return errors

    def _improve(self, constants: list[Constants], errors: Floats, block: Block) -> Floats:
        values = [each.values for each in constants]
        nudges = [_NUDGE * np.maximum(np.abs(each), 0.01) for each in values]
        nudged = [each + np.diag(nudge) for each, nudge in zip(values, nudges, strict=True)]
        tried = [
            values[place] + _damped_steps(nudged_errors - errors[place], errors[place]) * nudges[place]
            for place, nudged_errors in enumerate(self._errors_with(constants, nudged, block))
        ]
        for place, new_errors in enumerate(self._errors_with(constants, tried, block)):
            sizes = root_mean_squares(new_errors)
            if sizes.min() < root_mean_squares(errors[place]):
                constants[place].keep(np.clip(tried[place][sizes.argmin()], -1e30, 1e30))
                errors[place] = new_errors[sizes.argmin()]
        return errors

    def _errors_with(self, constants: Sequence[Constants], values: list[Floats], block: Block) -> list[Floats]:
        """For each program, the errors with each row of its values."""
        ends = np.cumsum([len(rows) for rows in values])
        if ends[-1] > len(self._copies):
            self._copies = new_genomes(2 * ends[-1])
        copies = self._copies[: ends[-1]]
        for each, rows, end in zip(constants, values, ends.tolist(), strict=True):
            own, length = copies[end - len(rows) : end], each.genome["length"]
            own["length"], own["memories"] = length, each.genome["memories"]
            own["nodes"][:, :length] = each.genome["nodes"][:length]
            each.write(rows, own)
        return np.split(self.errors(Brood.of(copies), block), ends[:-1])


def _rounded(values: Floats, digits: int) -> list[float]:
    return [float(f"{value:.{digits}g}") for value in values.tolist()]


def _damped_steps(slopes: Floats, errors: Floats) -> Floats:
    """A row for each damping. `slopes` has the change in each error for a nudge of each constant, the steps' unit."""
    products = np.einsum("ic,jc->ij", slopes, slopes)
    scale = np.diag(np.diag(products) + 1e-3 * np.trace(products) * _NUDGE + 1e-200)
    steps = np.linalg.solve(products + _DAMPINGS[:, None, None] * scale, -np.einsum("ic,c->i", slopes, errors))
    bounded: Floats = np.clip(np.nan_to_num(steps), -1e20, 1e20)
    return bounded


def root_mean_squares(errors: Floats) -> Floats:
    sizes: Floats = np.sqrt(np.einsum("...c,...c->...", errors, errors) / max(1, errors.shape[-1]))
    return sizes
