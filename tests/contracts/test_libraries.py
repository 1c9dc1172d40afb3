"""A library may change its private names in any release. These tests notice when one that memgp relies on goes."""

import inspect
import pkgutil
import re
import sys
from importlib import import_module

import numba
from numba.core.caching import FunctionCache

PACKAGES = ("memgp.app", "memgp.champions", "memgp.engine", "memgp.tasks")
# The private names that memgp's classes take from a library's, for want of a public way.
INHERITED = {
    "DataTable._update_dimensions",
    "DefaultReproduction._adjust_spawn_exact",
}


def own_classes():
    for package in PACKAGES:
        for found in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            if not found.name.endswith("__main__"):
                classes = filter(inspect.isclass, vars(import_module(found.name)).values())
                yield from (kind for kind in classes if kind.__module__ == found.name)


def is_from_a_library(kind):
    return kind.__module__.partition(".")[0] not in {"memgp", *sys.stdlib_module_names}


def private(names):
    return {name for name in names if re.match("_[a-z]", name)}


def defined(kind):
    """Its private methods, and the private names that its constructor touches."""
    methods = {name: value for name, value in vars(kind).items() if inspect.isfunction(value)}
    return private([*methods, *(methods["__init__"].__code__.co_names if "__init__" in methods else ())])


def used(kind):
    return private(re.findall(r"\b(?:def |self\.|app\.)(\w+)", inspect.getsource(kind)))


def test_classes_share_only_the_listed_private_names_with_a_library():
    shared = set()
    for kind in own_classes():
        owners = {name: base for base in filter(is_from_a_library, kind.__mro__) for name in defined(base)}
        if owners:
            shared |= {f"{owners[name].__name__}.{name}" for name in used(kind) & owners.keys()}
    assert shared == INHERITED


def double(x):
    return 2 * x


def test_numba_has_the_parts_of_its_cache_that_are_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    disk = numba.njit(cache=True)(double)._cache
    assert isinstance(disk, FunctionCache)
    assert list(inspect.signature(disk._cache_file.load).parameters) == ["key"]
    assert list(inspect.signature(disk._cache_file.save).parameters) == ["key", "data"]
    assert hasattr(disk._guard_against_spurious_io_errors(), "__exit__")
