"""Which of a net's inputs is which, and how large a net may be."""

from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple, TypeVar

MOST_UNITS, MOST_LAYERS = 4096, 16
"""The widest layer and the deepest net that the kernels have room for."""

Block = TypeVar("Block", bound=NamedTuple)
"""Features that are written together. Each field is a name, with how many inputs it takes."""


def offsets(block: Block) -> Block:
    """The block with each feature's first index instead. A kernel takes these as constants."""
    return block._make(accumulate(block[:-1], initial=0))


class Layout(NamedTuple):
    size: int
    # Differs for any other names, sizes or order.
    name: str
    # The same without its last block, then without its last two, and so on.
    shorter: "tuple[Layout, ...]" = ()

    @classmethod
    def of(cls, *blocks: NamedTuple) -> "Layout":
        size = sum(map(sum, blocks))
        name = f"{size}-{blake2b(repr(blocks).encode(), digest_size=4).hexdigest()}"
        if len(blocks) == 1:
            return cls(size, name)
        shorter = cls.of(*blocks[:-1])
        return cls(size, name, (shorter, *shorter.shorter))
