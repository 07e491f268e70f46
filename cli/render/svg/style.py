"""How each class of shape is painted. Where a shape has several, the later one here wins."""

Paint = dict[str, str | float]


def _shape(fill: str, stroke: str = "", width: float = 1.4, **more: str | float) -> Paint:
    outline: Paint = {"stroke": stroke, "stroke-width": width} if stroke else {}
    return {"fill": fill, **outline, **{key.replace("_", "-"): more[key] for key in more}}


def _text(fill: str, size: float, weight: int = 400, anchor: str = "middle") -> Paint:
    return {"fill": fill, "font-size": f"{size}px", "font-weight": weight, "text-anchor": anchor}


_INK, _CREAM, _AMBER, _BROWN = "#23201b", "#e9dcc3", "#ffb020", "#2a1a00"

COLOUR: dict[str, Paint] = {
    "paper": _shape("#fbfaf7"),
    "frame": _shape("#4b3427"),
    "tray": _shape("#33231a"),
    "felt": _shape("#2f6654"),
    "odd": _shape("#d8c9a6"),
    "even": _shape("#a5573c"),
    # `color` is that of a die's spots.
    "W": _shape("#fdfaf1", "#6f6552", color=_INK),
    "B": _shape("#22252d", "#9aa1b1", color="#f6f3ea"),
    "red": _shape("#c62f2f", "#f3c1c1", color="#fff"),
    "cube": _shape("#f1dfa6", "#6f6552"),
    "discard": _shape(_CREAM),
    "used": _shape("none", "#8a8794", stroke_dasharray="3 3"),
    "total": _shape("#173a2f", _CREAM, 1),
    "button": _shape("#6d3fb3", "#e6dafa", 1),
    "spent": _shape("#8a8794", fill_opacity=0.3, stroke_opacity=0.3),
    "new": {"stroke": _AMBER, "stroke-width": 2.5},
    "pips": _shape(_AMBER, _BROWN, 1),
    "casing": _shape("none", _BROWN, 8, stroke_opacity=0.55),
    "arrow": _shape("none", _AMBER, 5),
    "head": _shape(_AMBER, _BROWN, 1),
    "pickup": {"stroke-dasharray": "4 5", "stroke-width": 4},
    "thin": {"stroke-width": 3.5},
    "ring": _shape("none", _AMBER, 3),
    "struck": {"stroke": "#ff5545"},
    "hit": _shape("none", "#ff5545", 4),
    "picked": _shape("none", "#f0a010", 3.5),
    "number": _text(_CREAM, 18),
    "tray-name": _text(_CREAM, 14),
    "name": _text(_INK, 20, 700, "start"),
    "facts": _text("#6b655a", 15, anchor="start"),
    "caption": _text("#6b655a", 17),
    "letter": _text(_INK, 20, 700) | {"font-style": "italic"},
    "count": _text(_INK, 18, 700),
    "small": {"font-size": "11px"},
    "on-W": {"fill": _INK},
    "on-B": {"fill": "#f6f3ea"},
    "on-button": _text("#fff", 13, 700),
    "on-pips": _text(_BROWN, 15, 700),
}

_BLACK, _WHITE = "#000", "#fff"
_FOR_PRINT: dict[str, Paint] = {
    **dict.fromkeys(("paper", "on-B", "on-button"), _shape(_WHITE)),
    **dict.fromkeys(("frame", "tray", "felt", "cube", "discard", "pips"), _shape(_WHITE, _BLACK)),
    **dict.fromkeys(("total", "button"), _shape("#444", _WHITE, 1)),
    **dict.fromkeys(("number", "tray-name", "name", "facts"), _shape(_BLACK)),
    **dict.fromkeys(("caption", "letter", "count", "on-W", "on-pips"), _shape(_BLACK)),
    **{name: {"stroke": _BLACK} for name in ("used", "new", "arrow", "ring", "picked")},
    **{name: {"stroke": _BLACK, "stroke-dasharray": "5 4"} for name in ("struck", "hit")},
    "odd": _shape(_WHITE, "#777", 1),
    "even": _shape("#ccc", "#777", 1),
    "W": _shape(_WHITE, _BLACK, color=_BLACK),
    "B": _shape("#222", "#999", color=_WHITE),
    "red": _shape("#999", _BLACK, color=_BLACK),
    "spent": _shape("#888"),
    "casing": {"stroke": _WHITE, "stroke-opacity": 1},
    "head": _shape(_BLACK, _WHITE),
}
BLACK_AND_WHITE = {name: paint | _FOR_PRINT.get(name, {}) for name, paint in COLOUR.items()}


def stylesheet() -> str:
    """For the boards of a page, which share their shapes and so have to inherit their paint."""
    return "\n".join(
        f".{name} {{ {' '.join(f'{key}: {value};' for key, value in paint.items())} }}"
        for name, paint in COLOUR.items()
    )
