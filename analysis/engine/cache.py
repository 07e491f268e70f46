"""Where compiled kernels are kept between runs."""

import os
import pickle
import re
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

import numba
from numba.core import caching, serialize
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

# Earlier releases put their version before the hash, or nothing.
_FOLDER = re.compile(r"(?:kernels-|[\d.]+-)?[0-9a-f]{16}")
_UNUSED_SECONDS = 30 * 24 * 3600
# These define no kernel, but kernels use their constants, types or code. A test finds any omission.
_ALSO_COMPILED_IN = (
    "analysis/engine/cache.py",
    "analysis/engine/checkers/inputs/layout.py",
    "analysis/engine/game.py",
    "analysis/engine/nets/layout.py",
    "analysis/engine/nets/vectors.py",
    "analysis/engine/power/inputs.py",
    "analysis/engine/training/trajectories.py",
    "analysis/rules/position.py",
    "analysis/rules/power/house.py",
    "analysis/rules/variants.py",
    "notation/actions.py",
)


def frozen_sources() -> list[Path]:
    """Every file whose code or constants a kernel may have compiled in."""
    engine = Path(__file__).parent
    kernels = (path for path in engine.rglob("*.py") if b"\n@kernel" in path.read_bytes())
    return sorted([*kernels, *(engine.parents[1] / name for name in _ALSO_COMPILED_IN)])


def _remove_unused(base: Path) -> None:
    """A folder that was used lately may belong to another installed build, so it stays."""
    cutoff = time.time() - _UNUSED_SECONDS
    for folder in base.iterdir():
        with suppress(OSError):
            if _FOLDER.fullmatch(folder.name) and folder.stat().st_mtime < cutoff:
                shutil.rmtree(folder)


@cache
def cache_folder() -> Path | None:
    """A folder of the user's, so that the install may be read-only.

    It is named after the source, because Numba misses a change in any file but a kernel's own.
    """
    source = b"".join(path.read_bytes() for path in frozen_sources())
    with suppress(OSError, RuntimeError):
        chosen = os.environ.get("NUMBA_CACHE_DIR")
        base = Path(chosen, "blotbook") if chosen else user_cache_path("blotbook", appauthor=False)
        folder = base / f"kernels-{blake2b(source, digest_size=8).hexdigest()}"
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        # Its time of last change records its last use.
        os.utime(folder)
        _remove_unused(base)
        return folder
    return None


class _WithChecksum(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Keeps a checksum with the machine code, which would crash the process if it were damaged."""

    def reduce(self, compiled: object) -> tuple[int, bytes]:
        data = serialize.dumps(super().reduce(compiled))
        return zlib.crc32(data), data

    def rebuild(self, context: object, stored: tuple[int, bytes]) -> object:
        checksum, data = stored
        if zlib.crc32(data) != checksum:
            raise ValueError("damaged")
        return super().rebuild(context, pickle.loads(data))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A kernel that cannot be loaded is compiled again, and a failure to save one is ignored."""

    _impl_class = _WithChecksum

    def load_overload(self, signature: object, context: object) -> object:
        try:
            # Numba's own method first imports its whole compiler, which loading does not need.
            rtsys.initialize(context)
            with self._guard_against_spurious_io_errors():
                return self._load_overload(signature, context)
        # Unpickling damaged bytes can raise anything.
        except Exception:
            with suppress(OSError):
                self.flush()
        return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def cache_for(function: Callable[..., object]) -> object:
    if not (folder := cache_folder()):
        return caching.NullCache()
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return _Cache(function)
    finally:
        numba.config.CACHE_DIR = theirs
