"""Values and colour scales in the form that frames.js plays.

A frame is a number for each drawn node. A scale is a row of looks, and says which numbers stand
at its two ends. So the browser only looks up what Python has computed.
"""

from decimal import ROUND_05UP, Context
from math import isfinite
from typing import Any

import numpy as np

from mdw.figures.drawing import ink_on
from mdw.figures.paint import Paint, by_value

STEPS = 33
# The browser rounds these five digits again. In this mode that gives what rounding once would:
# 0.570496 becomes 0.57049, where the usual 0.57050 would go on to 0.571.
SHORTEN = Context(prec=5, rounding=ROUND_05UP).create_decimal_from_float

Scale = dict[str, Any]


def numbers(values: np.ndarray) -> list[Any]:
    """For JSON: short, and with null for NaN."""
    if values.ndim > 1:
        return [numbers(row) for row in values]
    return [float(SHORTEN(v)) if isfinite(v) else None for v in values.tolist()]


def look_of(paint: Paint, node: int) -> list[Any]:
    colour, ring = paint.colours[node], paint.rings[node] if paint.rings else None
    return [colour, ink_on(colour), round(float(paint.sizes[node]), 1), ring]


def value_scale(title: str, low: float, high: float, ends: tuple[str, str] = ("", "")) -> Scale:
    """A value beyond an end gets that end's look. `ends` say what low and high values mean."""
    paint = by_value(title, np.linspace(low, high, STEPS), low, high)
    shown = f"{ends[0]} ≤ {low:.3g}".strip(), f"≥ {high:.3g} {ends[1]}".strip()
    legend = paint.legend | dict(zip(("low", "high"), shown))
    looks = [look_of(paint, step) for step in range(STEPS)]
    return {"low": low, "high": high, "looks": looks, "legend": legend}


def named_scale(
    paints: list[Paint], nodes: np.ndarray, names: list[list[str]]
) -> tuple[Scale, list[list[int]]]:
    """For paints that show names, not numbers: one scale, and each paint's positions in it."""
    places: dict[tuple[Any, ...], int] = {}
    frames = [
        [places.setdefault((said[v], *look_of(paint, v)), len(places)) for v in nodes]
        for paint, said in zip(paints, names)
    ]
    scale = {"low": 0, "high": len(places) - 1, "legend": paints[-1].legend}
    return scale | {"names": [p[0] for p in places], "looks": [p[1:] for p in places]}, frames
