"""`forecast`."""

from typing import Annotated

from .flags import Json, Out, Seed, flag
from .training import CheckpointFile, Generations, run_training


def forecast(
    file: Annotated[str, flag("A CSV file with the series in a column.")],
    /,
    *,
    column: Annotated[str | None, flag("The column's name, if several hold numbers.", metavar="NAME")] = None,
    ahead: Annotated[int, flag("How many next values to give. Default: 5.")] = 5,
    holdout: Annotated[float, flag("The share at the end that is kept for the test. Default: 0.2.")] = 0.2,
    decimal: Annotated[str | None, flag("The decimal mark, if the file leaves it open.", metavar=".|,")] = None,
    seed: Seed = 0,
    generations: Generations = None,
    out: Out = None,
    checkpoint: CheckpointFile = None,
    json: Json = False,
) -> int:
    """Evolve a linear program that forecasts a series of your own."""
    from memgp.champions import Training
    from memgp.engine import Settings
    from memgp.engine.objectives.forecast import AHEAD
    from memgp.tasks import read_series

    from .saving import check_destination

    task = read_series(file, column, decimal=decimal).replace(holdout=holdout)
    check_destination(out, file, checkpoint)
    training = Training(task, Settings(seed=seed, generations=generations), checkpoint=checkpoint)
    return run_training(training, out, json, AHEAD.read("ahead", ahead))
