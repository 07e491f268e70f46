"""Statistics, timing and sample files for the benchmarks."""

import json
import lzma
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from blotbook.analysis.referee import replay
from blotbook.notation import read
from blotbook.notation.records import Format

BLOTBOOK = (sys.executable, "-m", "blotbook.cli")


def sized(count, options):
    return max(round(count * options.scale), 2)


def reference_rows(path, options):
    """The file's second half, or its first, on which the engine is tuned."""
    with lzma.open(path, "rt") as lines:
        rows = [json.loads(line) for line in lines]
    return rows[: len(rows) // 2] if options.tuning else rows[len(rows) // 2 :]


def mean_with_error(values, form="+.3f"):
    values = [float(value) for value in values]
    error = statistics.stdev(values) / len(values) ** 0.5
    return f"{statistics.fmean(values):{form}} ± {error:{form.lstrip('+')}}"


def share(flags):
    return f"{mean_with_error((100 * flag for flag in flags), '.1f')}%"


class Usage(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def measure(*command, store=None):
    """Runs a command. The memory is that of its largest process. Its store is new, unless given."""
    if store is None:
        with tempfile.TemporaryDirectory() as folder:
            return measure(*command, store=Path(folder, "analysis.sqlite"))
    began = time.perf_counter()
    quiet = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.DEVNULL,
    }
    # A child starts out with its parent's peak memory, so a small process stands between.
    report = "import os,resource,subprocess,sys;c=subprocess.call(sys.argv[2:]);" + (
        "os.write(int(sys.argv[1]),b'%d'%resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss);"
        "sys.exit(c)"
    )
    reader, writer = os.pipe()
    arguments = [sys.executable, "-S", "-c", report, str(writer), *map(str, command)]
    environment = os.environ | {"BLOTBOOK_STORE": str(store)}
    process = subprocess.Popen(arguments, pass_fds=[writer], env=environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    os.close(writer)
    with os.fdopen(reader) as stream:
        kilobytes = int(stream.read())
    if os.waitstatus_to_exitcode(status) > 1:
        raise RuntimeError(f"{command} failed")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def real_matches(options):
    """The legal one-match .mat files under --matches, each with its replay."""
    found = []
    for path in sorted(options.matches.iterdir()) if options.matches else ():
        if path.suffix in (".mat", ".txt"):
            match, *others = read(path)
            replayed = replay(match, repair=False)
            if match.format is Format.MAT and not others and not replayed.errors:
                found.append((path, replayed))
    return found


def turns_of(replayed):
    return sum(game.turns for game in replayed.games)


NEEDS_MATCHES = "skipped: it needs --matches"
