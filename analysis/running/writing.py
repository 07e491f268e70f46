"""Replaces the user's files whole or not at all."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from blotbook.analysis.running.failures import Failure

# Seconds between tries to replace a file.
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(f"{folder} cannot be made: {error.strerror}") from error


def is_read_only(path: Path) -> bool:
    """Replacing a file needs only its folder's permission, and an administrator needs none."""
    return path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def _copy_permissions(old: Path, new: Path) -> None:
    if sys.platform != "win32":
        # A user who may not give a file away may still give it to a group.
        for owner, group in ((-1, old.stat().st_gid), (old.stat().st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)
    shutil.copymode(old, new)


def _replace(draft: Path, target: Path, approve: Callable[[Path], None]) -> None:
    """On Windows, a virus scanner or an indexer may hold either file for a moment."""
    for pause in _PAUSES:
        try:
            approve(draft)
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    approve(draft)
    draft.replace(target)


def write_atomically(
    path: str | Path,
    content: str | bytes | Iterable[str],
    approve: Callable[[Path], None] = lambda draft: None,
) -> None:
    """Replaces a file so that a crash leaves either the old content or the new.

    `approve` sees the new content in a file of its own, and raises if it must not be written.
    """
    pieces = [content] if isinstance(content, str | bytes) else content
    chunks = (piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe cannot be replaced, and a folder gives the right error.
            with Path(path).open("wb") as device:
                device.writelines(chunks)
            return
        target = Path(path).resolve()
        if is_read_only(target):
            raise Failure(f"{path} is read-only, and is left as it is")
        # Not from `tempfile`, whose files stay private on Windows after they are moved.
        draft = target.with_name(f".blotbook-{os.urandom(8).hex()}.tmp")
        stream = draft.open("xb")
        try:
            with stream:
                if target.exists():
                    _copy_permissions(target, draft)
                stream.writelines(chunks)
                stream.flush()
                os.fsync(stream.fileno())
            _replace(draft, target, approve)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise Failure(f"{path} cannot be written: {error.strerror}") from error


def unchanged(path: str | Path, seen: bytes) -> Callable[[Path], None]:
    """For `write_atomically`: approves only while the file is still as it was last seen."""

    def approve(draft: Path) -> None:
        if Path(path).exists() and Path(path).read_bytes() != seen:
            raise Failure(f"{path} was changed by another program meanwhile, and is left as it is")

    return approve
