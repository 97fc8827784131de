"""Word's highlighter colours, and which bullet's colour a shade was meant to be."""

import colorsys
from collections.abc import Iterable

# By their names in the file, in the order that bullets get them: the easiest to read through come first.
HIGHLIGHTS = {
    "yellow": "FFFF00",
    "green": "00FF00",
    "cyan": "00FFFF",
    "magenta": "FF00FF",
    "red": "FF0000",
    "lightGray": "C0C0C0",
    "darkYellow": "808000",
    "darkCyan": "008080",
    "darkGreen": "008000",
    "darkGray": "808080",
    "blue": "0000FF",
    "darkMagenta": "800080",
    "darkRed": "800000",
    "darkBlue": "000080",
    "black": "000000",
}
PALETTE = tuple(HIGHLIGHTS.values())[:-1]
NAMES = {colour: name for name, colour in HIGHLIGHTS.items()}

_SAME_HUE_DEGREES = 12
_GREY_SATURATION = 0.1


def name_of(colour: str) -> str:
    return NAMES.get(colour, f"#{colour}")


def meant_colour(colour: str, used: Iterable[str]) -> str | None:
    """Shading menus lack the highlighter's colours, so a shade stands for the only one used of its hue."""
    if colour in (used := set(used)):
        return colour
    if colour in NAMES or (hue := _hue(colour)) is None:
        return None
    alike = [
        other
        for other in used
        if (other_hue := _hue(other)) is not None
        and abs((hue - other_hue + 180) % 360 - 180) <= _SAME_HUE_DEGREES
    ]
    return alike[0] if len(alike) == 1 else None


def _hue(colour: str) -> float | None:
    hue, saturation, _ = colorsys.rgb_to_hsv(*bytes.fromhex(colour))
    return hue * 360 if saturation > _GREY_SATURATION else None
