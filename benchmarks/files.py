"""Learning from files with wrong labels and with noisy real answers, beside AALpy's RPNI if it is installed.

    python benchmarks/files.py [--runs 10] [--first-seed 100] [PROBLEM ...]

Each run has a file of its own. It counts if its champion is right on a clean file of sequences up to three times as
long; or, for real answers, if its error on a clean file is under a third of the noise's.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from example_files import (
    LABELLED,
    REAL,
    Problem,
    Row,
    clean_rows,
    with_noise,
    with_shuffled_labels,
    with_wrong_labels,
    write,
)
from in_parallel import each_run

from memgp.champions import Champion, train
from memgp.tasks import read_examples

WRONG_SHARES, NOISE_SHARE = (0.02, 0.1), 0.1
CLEAN_SEQUENCES, LONGER = 1000, 3


class Outcome(NamedTuple):
    counts: bool
    seconds: float
    nodes: int
    # The accuracy on clean data, or the error there as a share of the noise's.
    figure: float
    rpni: tuple[float, int] | None = None


def trained(problem: Problem, rows: list[Row], clean: list[Row], seed: int) -> tuple[Champion, Champion, float]:
    """The champion, the same on the clean file, and its CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        champion = train(read_examples(write(Path(folder, "noisy.csv"), rows), **problem.reading), seed=seed)
        seconds = time.process_time() - started
        return champion, champion.with_data(write(Path(folder, "clean.csv"), clean)), seconds


def with_labels(name: str, share: float, seed: int) -> Outcome:
    problem, rng = LABELLED[name], np.random.default_rng(seed)
    rows = with_wrong_labels(clean_rows(problem, rng, problem.sequences), share, rng)
    clean = clean_rows(problem, rng, CLEAN_SEQUENCES) + clean_rows(problem, rng, CLEAN_SEQUENCES // 10, LONGER)[1:]
    if "group" in problem.reading:
        clean = clean_rows(problem, rng, CLEAN_SEQUENCES // 10, LONGER)
    champion, on_clean, seconds = trained(problem, rows, clean, seed)
    accuracy = on_clean.test().accuracy
    return Outcome(
        accuracy == 100, seconds, champion.nodes, accuracy, rpni(champion, on_clean) if find_spec("aalpy") else None
    )


def with_shuffled(name: str, seed: int) -> Outcome:
    problem, rng = LABELLED[name], np.random.default_rng(seed)
    rows = with_shuffled_labels(clean_rows(problem, rng, problem.sequences), rng)
    champion, on_clean, seconds = trained(problem, rows, rows, seed)
    is_constant = champion.nodes == 2 and len(set(np.unique(on_clean.trace().answers))) == 1
    is_honest = is_constant and champion.record["training"]["solved_after"] is None
    return Outcome(is_honest, seconds, champion.nodes, champion.record["training"]["accuracy"])


def with_real_answers(name: str, seed: int) -> Outcome:
    problem, rng = REAL[name], np.random.default_rng(seed)
    rows, noise = with_noise(clean_rows(problem, rng, problem.sequences), NOISE_SHARE, rng)
    champion, on_clean, seconds = trained(problem, rows, clean_rows(problem, rng, CLEAN_SEQUENCES // 10), seed)
    share = on_clean.test().rmse / noise
    return Outcome(share < 1 / 3, seconds, champion.nodes, share)


def labelled_prefixes(sequences: object) -> list[tuple[tuple[float, ...], float]]:
    pairs = []
    for episode in sequences:
        symbols = tuple(row[0] for row in episode.inputs.tolist() if row[1:] != [1])
        pairs += [(symbols[: step + 1], episode.answers[step]) for step in np.flatnonzero(~np.isnan(episode.answers))]
    return pairs


def rpni(champion: Champion, on_clean: Champion) -> tuple[float, int]:
    """Its accuracy on the clean file and its states, from the same training part.

    RPNI refuses contradictions, so a string with several labels gets its commonest.
    """
    from aalpy import run_RPNI

    labels: dict[tuple[float, ...], list[float]] = {}
    for string, label in labelled_prefixes(champion.task.training):
        labels.setdefault(string, []).append(label)
    data = [(string, statistics.mode(given)) for string, given in labels.items()]
    model = run_RPNI(data, "moore", input_completeness="self_loop", print_info=False)
    clean = labelled_prefixes(on_clean.task.split.held_out)
    right = sum(model.execute_sequence(model.initial_state, string)[-1] == label for string, label in clean)
    return 100 * right / len(clean), len(model.states)


def row_of(title: str, results: Iterable[Outcome]) -> str:
    outcomes = list(results)

    def median(values: object) -> float:
        return statistics.median(values)

    cells = [title, f"{sum(each.counts for each in outcomes)}/{len(outcomes)}"]
    cells += [f"{median(each.seconds for each in outcomes):.1f}", f"{max(each.seconds for each in outcomes):.1f}"]
    cells += [f"{median(each.nodes for each in outcomes):g}", f"{median(each.figure for each in outcomes):.4g}"]
    if outcomes[0].rpni:
        cells += [f"{median(each.rpni[0] for each in outcomes):.1f}", f"{median(each.rpni[1] for each in outcomes):g}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*", default=[*LABELLED, *REAL, "shuffled"])
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=100)
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.runs)
    print("| File | Count | Seconds | Most seconds | Nodes | On clean data | RPNI on clean data | RPNI's states |")
    for name in given.problems:
        if name in REAL:
            print(row_of(name, each_run(with_real_answers, [(name, seed) for seed in seeds])), flush=True)
        for share in WRONG_SHARES if name in LABELLED else ():
            print(
                row_of(f"{name}, {share:.0%} wrong", each_run(with_labels, [(name, share, seed) for seed in seeds])),
                flush=True,
            )
        if name == "shuffled":
            in_turn = [(list(LABELLED)[seed % len(LABELLED)], seed) for seed in seeds]
            print(row_of("shuffled labels", each_run(with_shuffled, in_turn)), flush=True)


if __name__ == "__main__":
    main()
