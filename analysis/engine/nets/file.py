"""A net on disk, which says what it was trained for."""

import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.inputs import layout as checkers_inputs
from blotbook.analysis.engine.checkers.state import TILES
from blotbook.analysis.engine.nets.forward import CHANCES, Layers
from blotbook.analysis.engine.nets.layout import MOST_LAYERS, MOST_UNITS, Layout
from blotbook.analysis.engine.power import inputs as power_inputs
from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.variants import VARIANTS, Variant

WEIGHTS = Path(__file__).parents[1] / "weights"
USUAL_SETUPS = ("standard", "nackgammon")
"""Where a variant has a second net, `VARIANT-other.npz`, its first plays only these."""

_LAYOUTS: dict[Family, Callable[[Variant], Layout]] = {
    CHECKERS: checkers_inputs.layout,
    POWER: power_inputs.layout,
}


def layout_of(variant: Variant) -> Layout:
    return _LAYOUTS[variant.family](variant)


def _fits(layers: Layers, inputs: int, outputs: int) -> bool:
    """The kernels check no bounds, so every layer must take what the one before it gives."""
    if not 2 <= len(layers) // 2 <= MOST_LAYERS:
        return False
    for weights, bias in zip(layers[::2], layers[1::2], strict=True):
        if bias.ndim != 1 or not 0 < len(bias) <= MOST_UNITS:
            return False
        if weights.shape != (inputs, len(bias)):
            return False
        inputs = len(bias)
    return inputs == outputs and bool(layers[0].any()) and all(np.isfinite(a).all() for a in layers)


def _layer_names(count: int) -> list[str]:
    return [f"{kind}{layer}" for layer in range(1, count + 1) for kind in "wb"]


class NetFile(NamedTuple):
    variant: Variant
    layers: Layers
    # The files of its pruning net and its luck head, in the same folder.
    pruning: str = ""
    luck: str = ""
    # It reads only the inputs that are cheap to keep up to date, as a pruning net may.
    board_only: bool = False

    @classmethod
    def load(
        cls, path: Path, variant: Variant, *, or_alike: bool = False, outputs: int = CHANCES
    ) -> "NetFile":
        """Raises `ValueError` unless the net is for this variant.

        With `or_alike`, it may be for another variant whose inputs are among this one's.
        """
        try:
            with np.load(path) as stored:
                own, layout = VARIANTS[str(stored["variant"])], str(stored["layout"])
                count = sum(bool(re.fullmatch(r"w\d+", key)) for key in stored)
                layers = [stored[layer].astype(np.float32) for layer in _layer_names(count)]
                pruning, luck = (str(stored.get(key, "")) for key in ("pruning", "luck"))
                board_only = bool(stored.get("board_only"))
        except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
            message = f"{path} is not a net that names its variant and features: train a new one"
            raise ValueError(message) from error
        # Inputs that were added after a net was trained get weights of zero.
        latest = layout_of(own)
        expected = next((each for each in latest.shorter if each.name == layout), latest)
        unread = layout_of(variant).size - expected.size
        if own != variant and not (or_alike and own.family == variant.family and unread >= 0):
            raise ValueError(f"{path} is a net for {own.name}, not for {variant.name}")
        if layout != expected.name:
            raise ValueError(
                f"{path} was trained on the features {layout}, and {own.name} now has "
                f"{expected.name}: train a new one"
            )
        if not _fits(layers, expected.size, outputs):
            raise ValueError(f"{path} is damaged: its layers do not make a net")
        layers[0] = np.pad(layers[0], ((0, unread), (0, 0)))
        return cls(variant, layers, pruning, luck, board_only)

    def save(self, path: Path, **more: Any) -> None:
        more |= zip(_layer_names(len(self.layers) // 2), self.layers, strict=True)
        more |= {"pruning": self.pruning, "luck": self.luck, "board_only": self.board_only}
        draft = path.with_suffix(".part")
        with draft.open("wb") as stream:
            np.savez(stream, variant=self.variant.name, layout=layout_of(self.variant).name, **more)
        draft.replace(path)

    def __repr__(self) -> str:
        return f"<NetFile {self.variant.name}>"


class Nets(NamedTuple):
    """A net with its pruning net and its luck head."""

    full: NetFile
    pruning: NetFile
    luck: NetFile

    @classmethod
    def alone(cls, net: NetFile) -> "Nets":
        """The net does its own pruning, and has a luck head that sees no luck."""
        shapes = (len(net.layers[0]), 1), 1, (1, TILES), TILES
        return cls(net, net, NetFile(net.variant, [np.zeros(shape) for shape in shapes]))

    @classmethod
    def load(cls, path: Path, variant: Variant, *, or_alike: bool = False) -> "Nets":
        """With whichever helpers have been trained so far."""
        nets = cls.alone(NetFile.load(path, variant, or_alike=or_alike))
        if (small := path.parent / nets.full.pruning).is_file():
            nets = nets._replace(pruning=NetFile.load(small, variant, or_alike=True))
        if (head := path.parent / nets.full.luck).is_file():
            nets = nets._replace(luck=NetFile.load(head, variant, or_alike=True, outputs=TILES))
        return nets
