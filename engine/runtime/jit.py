"""How kernels are compiled and cached. Import this only where code is about to run: numba is slow to load."""

import ast
import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, wraps
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps
from numba.extending import overload, register_jitable

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Kernels take only type names from the tasks, so a change in a task compiles nothing anew.
_UNWATCHED = "memgp.tasks"
_SEAL_BYTES = hashlib.sha256().digest_size
_BARE = {"_nrt": False, "error_model": "numpy"}
# The options of a function that is built into its callers.
BUILT_IN = {"no_cfunc_wrapper": True, "forceinline": True, **_BARE}
_allowed: set[Callable[..., Any]] = set()


def jit(function: Kernel) -> Kernel:
    """Compile with IEEE arithmetic: no fast-math, and division by zero does not raise."""
    return _cached(numba.njit(nogil=True, error_model="numpy")(function), function)


def bare(function: Kernel) -> Kernel:
    """A kernel that makes no arrays. It counts no references to them either, which saves most of its time."""
    return _cached(numba.njit(nogil=True, no_cfunc_wrapper=True, **_BARE)(function), function)


def part(function: Kernel) -> Kernel:
    """A part of a bare kernel. It is compiled once however often it is called."""
    register_jitable(no_cfunc_wrapper=True, **_BARE)(function)
    return function


def hot_part(function: Kernel) -> Kernel:
    """A part that is built into its callers, since handing it its arrays would take longer than its work."""
    if function not in _allowed:
        _allowed.add(function)
        register_jitable(**BUILT_IN)(function)
    return function


def allow_in_kernels(*functions: Callable[..., Any]) -> None:
    """Let bare kernels call these plain functions."""
    for function in functions:
        hot_part(function)


def compiled_as(target: Callable[..., Any]) -> Callable[[Kernel], Kernel]:
    """Where a kernel calls `target`, it runs the decorated function instead."""

    def register(function: Kernel) -> Kernel:
        _allowed.add(target)
        overload(target, jit_options=BUILT_IN, strict=False)(wraps(function)(lambda *types: function))
        return function

    return register


def generated(source: str, name: str, names: dict[str, Any]) -> Any:
    """The function of that name in source that memgp has written from its own records. No file has a part in it."""
    namespace = {"__name__": __name__, **names}
    exec(source, namespace)
    return namespace[name]


def _cached(kernel: Any, function: Kernel) -> Kernel:
    """numba has no public way to change how its cache is stored, so pyproject.toml bounds its version."""
    with suppress(RuntimeError, OSError):  # no folder is writable for the cache
        disk = FunctionCache(function)
        disk._cache_file = _SealedFiles(Path(disk.cache_path), function)
        disk._guard_against_spurious_io_errors = lambda: suppress(OSError)  # such as a full disk
        kernel._cache = disk
    return cast(Kernel, kernel)


def inline(function: Kernel) -> Kernel:
    """A helper for a kernel's inner loop."""
    return cast(Kernel, numba.njit(inline="always", error_model="numpy")(function))


def is_cached(kernel: Any) -> bool:
    """Whether the kernel is compiled from today's source, in this process or on disk."""
    if numba.config.DISABLE_JIT or kernel.signatures:
        return True
    return isinstance(kernel._cache, FunctionCache) and bool(kernel._cache._cache_file.has_any())


class _SealedFiles:
    """A file for each signature of a kernel, in place of numba's index and data files.

    Each begins with a digest of its content and of the source, so a damaged or stale file counts as absent.
    """

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        module = function.__module__.rpartition(".")[2]
        self._folder = folder
        self._prefix = f"{module}.{function.__name__}.{sys.implementation.cache_tag}"
        self._stamp = _source_stamp(function.__module__)

    def load(self, key: object) -> Any:
        content = self._read(self._path(key))
        if content is None:
            return None
        saved_key, compiled = pickle.loads(content)
        return compiled if saved_key == key else None

    def save(self, key: object, compiled: Any) -> None:
        content = dumps((key, compiled))
        draft = self._folder / f"{uuid.uuid4().hex}.tmp"
        try:
            draft.write_bytes(self._seal(content) + content)
            os.replace(draft, self._path(key))
        finally:
            draft.unlink(missing_ok=True)

    def has_any(self) -> bool:
        return any(self._read(path) for path in self._folder.glob(f"{self._prefix}.*.nbc"))

    def _path(self, key: object) -> Path:
        return self._folder / f"{self._prefix}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"

    def _seal(self, content: bytes) -> bytes:
        return hashlib.sha256(self._stamp + content).digest()

    def _read(self, path: Path) -> bytes | None:
        try:
            whole = path.read_bytes()
        except OSError:
            return None
        seal, content = whole[:_SEAL_BYTES], whole[_SEAL_BYTES:]
        return content if seal == self._seal(content) else None


@cache
def _source_stamp(module: str) -> bytes:
    """A digest of the module and of those of its package that it imports, directly or not.

    Their constants and helpers are compiled into the kernel, and numba itself watches only the kernel's own file.
    """
    package = module.partition(".")[0]
    found, waiting = {module}, [module]
    while waiting:
        for name in _imports(waiting.pop()):
            if name.startswith(f"{package}.") and not name.startswith(_UNWATCHED) and name not in found:
                found.add(name)
                waiting.append(name)
    sources = [(name, _source(name)) for name in sorted(found)]
    return hashlib.sha256(repr((numba.__version__, sources)).encode()).digest()


@cache
def _source(module: str) -> bytes:
    path = getattr(sys.modules.get(module), "__file__", None)
    return Path(path).read_bytes() if path else b""


@cache
def _imports(module: str) -> list[str]:
    """The modules that this one imports at its top level."""
    statements = ast.parse(_source(module)).body
    return [name for statement in statements for name in _imported_by(statement, module)]


def _imported_by(statement: ast.stmt, module: str) -> Iterator[str]:
    if isinstance(statement, ast.Import):
        yield from (alias.name for alias in statement.names)
    elif isinstance(statement, ast.ImportFrom):
        origin = resolve_name("." * statement.level + (statement.module or ""), sys.modules[module].__package__)
        for alias in statement.names:
            submodule = f"{origin}.{alias.name}"
            yield submodule if submodule in sys.modules else origin
