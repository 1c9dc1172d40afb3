"""Scoring genomes on the answers of some episodes, compiled, with the episodes side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from memgp.tasks import Episode
from memgp.tasks.episode import Floats, Ints

from ..memories.choosable import MAX_MEMORIES
from ..memories.whole import wrapped
from ..runtime import lanes as step_of
from ..runtime.jit import hot_part, jit
from ..runtime.program import starts_of
from ..runtime.wired import LANES, cells_for
from .assembly import FIRST_FEATURE, Bench, assemble, new_bench
from .genome import Genome, Genomes
from .selection import Losses

if TYPE_CHECKING:
    from .alphabet import Alphabet


class Sheet(NamedTuple):
    """Episodes in blocks of LANES, longest first. A beat is one step of all the episodes of a block that still run.

    Block i has the beats from `block_starts[i]` on. Beat j has the columns of `features` from `beat_starts[j]` on,
    one for each lane, and the cases from `case_starts[j]` on. If there are `regrets`, a case's `wanted` is its row
    there, which holds the loss of each class.
    """

    features: Floats
    constants: Floats
    block_starts: Ints
    beat_starts: Ints
    case_starts: Ints
    case_lanes: Ints
    wanted: Floats
    classes: float
    tolerance: float
    regrets: Losses


_NO_REGRETS = np.zeros((0, 0), np.float32)


class AnswerTrial:
    """A case is one answer, and its loss is 1 if it is wrong. With more than `most_cases`, they are thinned evenly.

    With `regrets`, an answer is the number of the row that holds that case's losses.
    """

    def __init__(
        self,
        alphabet: "Alphabet",
        episodes: Sequence[Episode],
        most_cases: int | None = None,
        regrets: Losses = _NO_REGRETS,
    ) -> None:
        self._episodes = episodes = sorted(episodes, key=len, reverse=True)
        lengths = np.array([len(episode) for episode in episodes])
        owners = np.repeat(np.arange(len(episodes)), lengths)
        block_starts = starts_of(lengths[::LANES])
        beats = np.arange(len(owners)) - starts_of(lengths)[owners] + block_starts[owners // LANES]
        order, beat_starts = np.argsort(beats, kind="stable"), starts_of(np.bincount(beats))
        answers = np.concatenate([episode.answers for episode in episodes], dtype=float)[order]
        cases = np.flatnonzero(~np.isnan(answers))
        if most_cases and len(cases) > most_cases:
            cases = cases[np.linspace(0, len(cases) - 1, most_cases).astype(np.int64)]
        self.owners, self.case_count = owners[order[cases]], len(cases)
        self._sheet = Sheet(
            alphabet.features(np.concatenate([episode.inputs for episode in episodes])[order]),
            alphabet.constants,
            block_starts,
            beat_starts,
            np.searchsorted(cases, beat_starts),
            self.owners % LANES,
            answers[cases],
            float(alphabet.task.class_count or 0),
            float(alphabet.task.tolerance),
            regrets,
        )
        self._cell_count = cells_for(int(lengths[0]), min(LANES, len(episodes)))

    def losses(self, genomes: Genomes) -> Losses:
        losses = np.empty((len(genomes), self.case_count), np.float32)
        score(genomes, self._sheet, np.empty((MAX_MEMORIES, self._cell_count)), losses)
        return losses

    def shortest_failure(self, genome: Genome) -> Episode | None:
        failed = self.owners[self.losses(genome[None])[0] > 0]
        return self._episodes[int(failed.max())] if len(failed) else None


@hot_part
def _mark(sheet: Sheet, beat: int, outputs: Floats, losses: Losses) -> None:
    for case in range(sheet.case_starts[beat], sheet.case_starts[beat + 1]):
        answer = outputs[np.uint64(sheet.case_lanes[np.uint64(case)])]
        if sheet.classes:
            answer = wrapped(answer, sheet.classes)
        wanted = sheet.wanted[np.uint64(case)]
        if len(sheet.regrets):
            losses[np.uint64(case)] = sheet.regrets[np.uint64(wanted), np.uint64(answer)]
        else:
            losses[np.uint64(case)] = not abs(answer - wanted) <= sheet.tolerance


@hot_part
def _play(genome: Genome, sheet: Sheet, bench: Bench, cells: Floats, losses: Losses) -> None:
    team = assemble(genome, bench)
    memories, registers, starts = bench.memories[: team.memories], bench.registers, sheet.beat_starts
    for block in range(len(sheet.block_starts) - 1):
        first, stop = sheet.block_starts[block], sheet.block_starts[block + 1]
        room = stop - first
        step_of.clear(memories, registers, cells, room, starts[first + 1] - starts[first])
        for beat in range(first, stop):
            lanes = starts[beat + 1] - starts[beat]
            for load in range(team.loads):
                feature = bench.loads[load]
                source, target = sheet.features[feature][starts[beat] :], registers[FIRST_FEATURE + feature]
                for lane in range(lanes):
                    target[lane] = source[lane]
            is_asked = sheet.case_starts[beat] < sheet.case_starts[beat + 1]
            code = bench.code[: team.instructions if is_asked else team.driving]
            step_of.compute(code, bench.values, bench.width, memories, registers, cells, room, lanes)
            _mark(sheet, beat, registers[team.output], losses)
            if beat + 1 < stop:
                step_of.update(memories, registers, cells, bench.shown, room, starts[beat + 2] - starts[beat + 1])


@jit
def score(genomes: Genomes, sheet: Sheet, cells: Floats, losses: Losses) -> None:
    bench = new_bench(genomes.shape[1], len(sheet.features), sheet.constants)
    for index in range(len(genomes)):
        _play(genomes[index], sheet, bench, cells, losses[index])
