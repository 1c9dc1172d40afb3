"""neat-python's configuration: the thesis's, or a user's own, also one written for version 0.92."""

import configparser
import re
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

import neat

from memgp.tasks import InputError, Task
from memgp.tasks.errors import about, unknown

from ..settings import Settings
from .functions import ACTIVATIONS, AGGREGATIONS
from .genes import use_fast_genes
from .species import SpeciesSet

_SECTIONS = ("NEAT", "DefaultGenome", "DefaultSpeciesSet", "DefaultStagnation", "DefaultReproduction")
_MAX_HIDDEN, _MAX_GROWTH = 100, 1000
# The names that neat-python prints a warning for, and what it takes them to mean.
_CONNECTIONS = {"full": "full_nodirect", "partial": "partial_nodirect", "fs_neat": "fs_neat_nohidden"}


def load_config(task: Task, settings: Settings) -> Any:
    """The run, not the file, decides the seed, when to stop, and the numbers of inputs and outputs."""
    with about("the NEAT config"):
        try:
            return _load(task, settings)
        except InputError:
            raise
        except Exception as error:  # neat-python raises bare Exceptions and failed assertions
            problem = " ".join(str(error).split()) or "initial_connection has an unknown value"
            raise InputError(f"{problem[:300].rstrip('.')}. See neat-python's manual for the items.") from None


def _load(task: Task, settings: Settings) -> Any:
    parser = configparser.ConfigParser(inline_comment_prefixes=("#", ";"), interpolation=None)
    parser.read_string(settings.neat_config or files(__package__).joinpath("thesis.ini").read_text(), "config")
    for section in _SECTIONS:
        if section not in parser:
            raise InputError(f"the section [{section}] is missing. Add it.")
    general, genome = parser["NEAT"], parser["DefaultGenome"]
    general.pop("seed", None)
    general["no_fitness_termination"] = "True"
    population = Settings(population=settings.population or general.get("pop_size", "")).population  # type: ignore[arg-type]
    general["pop_size"] = str(population)
    genome["num_inputs"], genome["num_outputs"] = str(len(task.input_names)), str(len(task.roles))
    if "weight_replace_power" in genome:  # the thesis's table has this slip
        genome.setdefault("weight_mutate_power", genome["weight_replace_power"])
    if settings.search == "as-published" and not settings.neat_config and task.name != "recall":
        genome["weight_mutate_rate"], genome["weight_replace_rate"] = "0.8", "0.1"
        if task.name == "classification":
            genome["num_outputs"] = "3"
    connection = genome.get("initial_connection", "unconnected")
    genome["initial_connection"] = re.sub(r"^\w+", lambda m: _CONNECTIONS.get(m[0], m[0]), connection)
    if genome.getint("num_hidden", 0) > _MAX_HIDDEN:
        raise InputError(f"num_hidden is above the limit of {_MAX_HIDDEN}.")
    for kind, known in (("activation", ACTIVATIONS), ("aggregation", AGGREGATIONS)):
        for name in f"{genome.get(f'{kind}_options', '')} {genome.get(f'{kind}_default', '')}".split():
            if name not in (*known, "random"):
                raise unknown(kind, name, known)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config")  # neat-python reads only from a file
        with path.open("w") as file:
            parser.write(file)
        kinds = (neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation)
        config = neat.Config(*kinds, str(path))
    config.reproduction_type = _Reproduction
    _speed_up(config)
    return config


def _speed_up(config: Any) -> None:
    use_fast_genes(config)
    config.species_set_type = SpeciesSet


class _Reproduction(neat.DefaultReproduction):  # type: ignore[misc]
    def _adjust_spawn_exact(self, spawn_amounts: list[int], pop_size: int, min_species_size: int) -> Any:
        """Version 2 gives up when the species' elites outnumber the population; 0.92 let it grow."""
        try:
            return super()._adjust_spawn_exact(spawn_amounts, pop_size, min_species_size)
        except RuntimeError:
            if sum(spawn_amounts) > pop_size + _MAX_GROWTH:  # from here it would double in each generation
                raise InputError(
                    f"the NEAT config: {len(spawn_amounts):,} species of at least {min_species_size} do not fit in "
                    f"a population of {pop_size:,}. Raise compatibility_threshold, or lower elitism and "
                    "min_species_size."
                ) from None
            return spawn_amounts
