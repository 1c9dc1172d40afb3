"""Files of examples with a known rule: labelled sequences with wrong labels, and real answers with noise."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

Row = list[object]


class Problem(NamedTuple):
    """`draw(rng, longer)` gives the rows of one sequence, each ending in its answer. `reading` is for memgp."""

    header: list[str]
    draw: Callable[[np.random.Generator, int], list[Row]]
    sequences: int
    reading: dict[str, str]


def tomita_4(rng: np.random.Generator, longer: int) -> list[Row]:
    """No three zeros in a row. The odds of a zero vary, so that long strings are of both kinds."""
    zeros = rng.uniform(0.1, 0.7)
    string = "".join(np.where(rng.random(rng.integers(1, 20 * longer + 1)) < zeros, "0", "1"))
    return [[string, "reject" if "000" in string else "accept"]]


def is_balanced(string: str) -> bool:
    depths = np.cumsum([1 if symbol == "(" else -1 for symbol in string])
    return bool(depths.min() >= 0 and depths[-1] == 0)


def brackets(rng: np.random.Generator, longer: int) -> list[Row]:
    """Half start balanced. The others are near misses: one bracket turned, or two swapped."""
    pairs = int(rng.integers(1, 10 * longer + 1))
    symbols = list(rng.permutation(list("()" * pairs)))
    lowest = int(np.argmin(np.cumsum([1 if symbol == "(" else -1 for symbol in symbols]))) + 1
    symbols = symbols[lowest:] + symbols[:lowest]
    change, first, second = rng.random(), *rng.integers(len(symbols), size=2)
    if change < 0.25:
        symbols[first] = "(" if symbols[first] == ")" else ")"
    elif change < 0.6:
        symbols = symbols[first:] + symbols[:first]
    elif change < 0.7:
        symbols[first], symbols[second] = symbols[second], symbols[first]
    string = "".join(symbols)
    return [[string, "accept" if is_balanced(string) else "reject"]]


def two_back(rng: np.random.Generator, longer: int) -> list[Row]:
    """Whether the letter is that of two trials ago. The first two trials ask for nothing."""
    letters: list[str] = []
    for trial in range(30 * longer):
        letters.append(letters[-2] if trial >= 2 and rng.random() < 0.25 else str(rng.choice(list("BCDFGHKM"))))
    answers = ["match" if letter == earlier else "other" for letter, earlier in zip(letters[2:], letters, strict=False)]
    return [[letter, answer] for letter, answer in zip(letters, ["", "", *answers], strict=True)]


def twelve_ax(rng: np.random.Generator, longer: int) -> list[Row]:
    """O'Reilly and Frank's 1-2-AX: the target is A then X after a 1, and B then Y after a 2."""
    rows: list[Row] = []
    for _ in range(5 * longer):
        digit = str(rng.choice(["1", "2"]))
        rows.append([digit, "left"])
        for _ in range(rng.integers(1, 5)):
            is_likely = rng.random() < 0.5
            pair = rng.choice(["AX", "BY"]) if is_likely else rng.choice(list("ABC")) + rng.choice(list("XYZ"))
            rows += [[pair[0], "left"], [pair[1], "right" if digit + pair in ("1AX", "2BY") else "left"]]
    return rows


def exponential_filter(rng: np.random.Generator, longer: int) -> list[Row]:
    level, rows = 0.0, []
    for reading in rng.normal(size=40 * longer).round(4).tolist():
        level = 0.83 * level + 0.17 * reading
        rows.append([reading, level])
    return rows


def running_mean(rng: np.random.Generator, longer: int) -> list[Row]:
    readings = (rng.normal() + rng.normal(size=40 * longer)).round(4)
    means = np.cumsum(readings) / np.arange(1, len(readings) + 1)
    return [[reading, mean] for reading, mean in zip(readings.tolist(), means.tolist(), strict=True)]


def damped_spring(rng: np.random.Generator, longer: int) -> list[Row]:
    """The position of a mass that is pushed by the input."""
    position, speed, rows = 0.0, 0.0, []
    for force in rng.normal(size=40 * longer).round(4).tolist():
        speed += 0.5 * force - 0.3 * position - 0.15 * speed
        position += speed
        rows.append([force, position])
    return rows


_STRINGS = {"string": "string", "column": "label"}
_TRIALS = {"group": "subject", "column": "response"}
_READINGS = {"group": "run", "column": "y"}
LABELLED = {
    "tomita-4": Problem(["string", "label"], tomita_4, 500, _STRINGS),
    "2-back": Problem(["letter", "response"], two_back, 50, _TRIALS),
    "12-ax": Problem(["cue", "response"], twelve_ax, 50, _TRIALS),
    "brackets": Problem(["string", "label"], brackets, 500, _STRINGS),
}
REAL = {
    "filter": Problem(["x", "y"], exponential_filter, 30, _READINGS),
    "running-mean": Problem(["x", "y"], running_mean, 30, _READINGS),
    "spring": Problem(["force", "y"], damped_spring, 30, _READINGS),
}


def clean_rows(problem: Problem, rng: np.random.Generator, sequences: int, longer: int = 1) -> list[Row]:
    """With a header. A row for each step begins with the number of its sequence."""
    group = problem.reading.get("group")
    if group is None:
        return [list(problem.header), *(row for _ in range(sequences) for row in problem.draw(rng, longer))]
    drawn = ((number, problem.draw(rng, longer)) for number in range(1, sequences + 1))
    return [[group, *problem.header], *([f"s{number:02}", *row] for number, rows in drawn for row in rows)]


def with_wrong_labels(rows: list[Row], share: float, rng: np.random.Generator) -> list[Row]:
    """Exactly that share of the answers is turned into the other one."""
    asked = [place for place, row in enumerate(rows) if place and row[-1] != ""]
    first, second = sorted({str(rows[place][-1]) for place in asked})
    turned = set(rng.choice(asked, round(share * len(asked)), replace=False).tolist())
    other = {first: second, second: first}
    return [[*row[:-1], other[str(row[-1])]] if place in turned else row for place, row in enumerate(rows)]


def with_shuffled_labels(rows: list[Row], rng: np.random.Generator) -> list[Row]:
    labels = iter(rng.permutation([row[-1] for row in rows[1:] if row[-1] != ""]).tolist())
    return [rows[0], *([*row[:-1], next(labels)] if row[-1] != "" else row for row in rows[1:])]


def with_noise(rows: list[Row], share: float, rng: np.random.Generator) -> tuple[list[Row], float]:
    """Gaussian noise of that share of the answers' standard deviation, and the noise's own."""
    answers = np.array([row[-1] for row in rows[1:]], float)
    noise = share * float(answers.std())
    noisy = (answers + rng.normal(0, noise, len(answers))).round(5).tolist()
    return [rows[0], *([*row[:-1], answer] for row, answer in zip(rows[1:], noisy, strict=True))], noise


def write(path: Path, rows: list[Row]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    return path
