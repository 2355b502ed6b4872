"""How held-out and predicted links are drawn."""

from typing import Any

import numpy as np

from mdw.figures.style import GREY

Styles = dict[tuple[int, int], dict[str, Any]]
LINK_KINDS = {
    "held-out edge": {"color": "#009E73", "width": 5, "dashes": [10, 9]},
    "sampled non-edge": {"color": "#D55E00", "width": 3, "dashes": [2, 8]},
    "likeliest missing": {"color": "#AA4499", "width": 8, "dashes": False},
}
LINK_LEGEND = [
    ["training edge", GREY],
    *([name, style["color"]] for name, style in LINK_KINDS.items()),
]


def link_edges(*kinds: np.ndarray) -> Styles:
    """Pairs for each of LINK_KINDS in turn; a pair of two kinds keeps the first one's dashes."""
    styles: Styles = {}
    for (name, style), pairs in zip(LINK_KINDS.items(), kinds):
        for a, b in np.sort(pairs, axis=1).tolist():
            look = style | {"title": name}
            if first := styles.get((a, b)):
                look |= {"dashes": first["dashes"], "title": f"{name}, {first['title']}"}
            styles[a, b] = look
    return styles
