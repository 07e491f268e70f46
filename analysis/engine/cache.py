"""Where compiled kernels are kept between runs."""

import os
import pickle
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import numba
from numba.core import caching, serialize
from platformdirs import user_cache_path

# A folder's name: the release that made it, which old folders lack, and the hash of its source.
_FOLDER = re.compile(r"(?:(\d+(?:\.\d+)*)-)?[0-9a-f]{16}")


def frozen_sources() -> list[Path]:
    """Every file whose code or constants a kernel may have compiled in."""
    analysis = Path(__file__).parents[1]
    folders = analysis / "engine", analysis / "rules"
    nested = (path for folder in folders for path in folder.rglob("*.py"))
    return sorted([*nested, *(analysis.parent / "notation").glob("*.py")])


def _release() -> str:
    with suppress(PackageNotFoundError):
        return ".".join(re.findall(r"\d+", version("blotbook"))[:3])
    return "0"


def _remove_older(folder: Path) -> None:
    """A later release's folder stays, or two installs would keep removing each other's."""

    def release_of(path: Path) -> list[int] | None:
        found = _FOLDER.fullmatch(path.name)
        return [*map(int, re.findall(r"\d+", found[1] or ""))] if found else None

    ours = release_of(folder) or []
    for other in folder.parent.iterdir():
        if other != folder and (theirs := release_of(other)) is not None and theirs <= ours:
            shutil.rmtree(other, ignore_errors=True)


@cache
def cache_folder() -> Path | None:
    """A folder of the user's, so that the install may be read-only.

    It is named after the source, because Numba misses a change in any file but a kernel's own.
    """
    source = b"".join(path.read_bytes() for path in frozen_sources())
    name = f"{_release()}-{blake2b(source, digest_size=8).hexdigest()}"
    with suppress(OSError, RuntimeError):
        chosen = os.environ.get("NUMBA_CACHE_DIR")
        base = Path(chosen, "blotbook") if chosen else user_cache_path("blotbook", appauthor=False)
        folder = base / name
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            _remove_older(folder)
        tempfile.TemporaryFile(dir=folder).close()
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
    """What cannot be loaded is compiled again, and what cannot be saved is only not kept."""

    _impl_class = _WithChecksum

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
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
