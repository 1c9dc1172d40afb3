import errno
import sys
from importlib import import_module, invalidate_caches
from pathlib import Path

import pytest

from memgp.engine.runtime import jit

FILES = {
    "__init__": "",
    "constants": "STEP = 1\n",
    "helpers": "from memgp.engine.runtime.jit import inline\nfrom .constants import STEP\n"
    "@inline\ndef step(x): return x + STEP\n",
    "kernel": "from memgp.engine.runtime.jit import jit\nfrom . import helpers\n"
    "@jit\ndef run(x): return helpers.step(x)\n",
    "unrelated": "OTHER = 1\n",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Gives a function that imports a small kernel as a new process would."""
    Path("toy").mkdir()
    for name, source in FILES.items():
        Path(f"toy/{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))

    def forget():
        for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
            del sys.modules[name]
        for remembered in (jit._source_stamp, jit._source, jit._imports):
            remembered.cache_clear()
        invalidate_caches()

    def fresh_kernel():
        forget()
        import_module("toy.unrelated")
        return import_module("toy.kernel").run

    yield fresh_kernel
    forget()


def test_the_cache_follows_a_constant_two_imports_away_and_no_other_module(load):
    assert not jit.is_cached(load())
    assert load()(1) == 2
    Path("toy/unrelated.py").write_text("OTHER = 2\n")
    kernel = load()
    assert jit.is_cached(kernel)
    assert (kernel(1), len(kernel.stats.cache_hits)) == (2, 1)
    Path("toy/constants.py").write_text("STEP = 5\n")
    assert not jit.is_cached(load())
    assert load()(1) == 6


def test_a_damaged_cache_file_is_replaced(load):
    load()(1)
    (path,) = Path("cache").glob("*/*")
    whole = path.read_bytes()
    for damaged in (b"", whole[:200], whole[:900] + bytes([whole[900] ^ 1]) + whole[901:]):
        path.write_bytes(damaged)
        assert not jit.is_cached(load())
        assert load()(1) == 2
        assert jit.is_cached(load())


@pytest.mark.parametrize("failing", ["os.replace", "tempfile.TemporaryFile"])
def test_a_full_disk_costs_only_the_cache(load, monkeypatch, failing):
    def full(*args, **kwargs):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(failing, full)
    assert load()(1) == 2
    assert not jit.is_cached(load())
    assert not list(Path("cache").glob("*/*"))
