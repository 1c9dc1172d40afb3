"""neat-python's configuration: the thesis's, or a user's own, also one written for version 0.92."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from configparser import ConfigParser, SectionProxy
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import neat

from memgp.tasks import InputError, Task

from ...runtime.layout import thesis_layout
from ...search.settings import ConfigError, Settings
from .genes import use_fast_genes
from .items import check_items, check_ranges
from .species import SpeciesSet

_SECTIONS = ("NEAT", "DefaultGenome", "DefaultSpeciesSet", "DefaultStagnation", "DefaultReproduction")
_MAX_GROWTH = 1000
# The names that neat-python prints a warning for, and what it takes them to mean.
_CONNECTIONS = {"full": "full_nodirect", "partial": "partial_nodirect", "fs_neat": "fs_neat_nohidden"}

# New values for a config's items, by section.
Changes = Mapping[str, Mapping[str, str]]


def load_config(task: Task, settings: Settings, changes: Changes | None = None) -> Any:
    """The run, not the file, decides the seed, when to stop, and the numbers of inputs and outputs."""
    with _blaming_the_config(), tempfile.TemporaryDirectory() as folder:
        parser = _read(task, settings, changes)
        path = Path(folder, "config")  # neat-python reads only from a file
        with path.open("w") as file:
            parser.write(file)
        kinds = (neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation)
        config = neat.Config(*kinds, str(path))
    _read_default_flags(config.genome_config)
    config.reproduction_type = _Reproduction
    _speed_up(config)
    return config


def check_config(task: Task, settings: Settings) -> None:
    """Refuse a config with which no new run should start. A run from a checkpoint goes on with the one it has."""
    with _blaming_the_config():
        check_ranges(_read(task, settings))


def states_single_mutation(task: Task, settings: Settings) -> bool:
    return "single_structural_mutation" in _read(task, settings)["DefaultGenome"]


@contextmanager
def _blaming_the_config() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ConfigError(str(error)) from None
    except Exception as error:  # neat-python raises bare Exceptions
        problem = " ".join(str(error).split())
        raise ConfigError(f"{problem[:300].rstrip('.')}. See neat-python's manual for the items.") from None


def _read(task: Task, settings: Settings, changes: Changes | None = None) -> ConfigParser:
    parser = ConfigParser(inline_comment_prefixes=("#", ";"), interpolation=None)
    parser.read_string(settings.neat_config or files(__package__).joinpath("thesis.ini").read_text(), "config")
    parser.read_dict(changes or {})
    for section in _SECTIONS:
        if section not in parser:
            raise InputError(f"the section [{section}] is missing. Add it.")
    for section in parser.sections():
        if section not in _SECTIONS:  # another program's, which neat-python passes over too
            parser.remove_section(section)
            continue
        for name, text in parser[section].items():
            parser[section][name] = " ".join(text.split())  # neat-python splits on single spaces
    _set_by_the_run(parser, task, settings)
    _update_spelling(parser["DefaultGenome"])
    check_items(parser)
    return parser


def _set_by_the_run(parser: ConfigParser, task: Task, settings: Settings) -> None:
    general, genome = parser["NEAT"], parser["DefaultGenome"]
    general.pop("seed", None)
    general["no_fitness_termination"] = "True"
    stated = general.get("pop_size", "")
    general["pop_size"] = str(Settings.read("population", settings.population or stated, called="pop_size"))
    genome["num_inputs"], genome["num_outputs"] = str(len(task.input_names)), str(len(thesis_layout(task).roles))
    if settings.search == "as-published" and not settings.neat_config and task.name != "recall":
        genome["weight_mutate_rate"], genome["weight_replace_rate"] = "0.8", "0.1"
        if task.name == "classification":
            genome["num_outputs"] = "3"


def _update_spelling(genome: SectionProxy) -> None:
    if "weight_replace_power" in genome:  # the thesis's table has this slip
        genome.setdefault("weight_mutate_power", genome["weight_replace_power"])
    connection = genome.get("initial_connection", "unconnected")
    genome["initial_connection"] = re.sub(r"^\w+", lambda m: _CONNECTIONS.get(m[0], m[0]), connection)


def _read_default_flags(genes: Any) -> None:
    """neat-python leaves an absent flag as the text of its default, and the text 'false' counts as true."""
    for item in genes._params:
        if item.value_type is bool:
            setattr(genes, item.name, str(getattr(genes, item.name)).lower() == "true")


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
                raise ConfigError(
                    f"{len(spawn_amounts):,} species of at least {min_species_size} do not fit in "
                    f"a population of {pop_size:,}. Raise compatibility_threshold, or lower elitism and "
                    "min_species_size."
                ) from None
            return spawn_amounts
