"""The history table of a 2-ply search in plain backgammon.

The second ply has much the same plays, of much the same value, after most replies of the first. So
the table remembers how much each has lost, and how far the full net corrected the pruning net.
"""

import numpy as np

from blotbook.analysis.engine.checkers.state import HOP_COUNT, HOPS, MIXER, PLAYED
from blotbook.analysis.engine.compiling import Array, kernel

_BITS, _PROBES = 13, 8
_ENTRY = np.dtype(
    [
        ("key", np.int32),
        # The play's smallest loss against its roll's best so far, and how often it was estimated.
        ("least_loss", np.float32),
        ("visits", np.int16),
        # The correction history: what to add to the pruning net's estimate, once that is known.
        ("is_corrected", np.int16),
        ("correction", np.float32),
    ]
)


def new_history() -> Array:
    return np.zeros(1 << _BITS, _ENTRY)


@kernel
def forget(history: Array) -> None:
    for index in range(len(history)):
        history[index].key = 0


@kernel
def entry_index(play: Array, history: Array) -> int:
    """The entry of a roll and its moves. In a crowded table it takes another play's place."""
    # The hops are one word, of which those that were not made are masked off.
    unused = np.uint64(64 - 16 * max(play[HOP_COUNT], 1))
    hops = play[HOPS : HOPS + 8].view(np.uint64)[0] << unused if play[HOP_COUNT] else np.uint64(0)
    mixed = ((hops >> unused) * MIXER ^ np.uint64(play[PLAYED] + 1)) * MIXER
    key = np.int64(mixed >> np.uint64(34)) | 1
    index = key >> 30 - _BITS
    for _ in range(_PROBES):
        if history[index].key == key or not history[index].key:
            break
        index = (index + 1) % (1 << _BITS)
    entry = history[index]
    if entry.key != key:
        entry.key, entry.least_loss, entry.visits = key, np.inf, 0
        entry.is_corrected, entry.correction = 0, 0.0
    return int(index)
