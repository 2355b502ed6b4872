"""The tour's pictures of graphs. vis-network draws them, and tour.js writes the notes on top."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from pyvis.network import Network

from mdw.figures.bonds import STRANDS
from mdw.figures.drawing import OPTIONS, ink_on
from mdw.figures.paint import ELEMENTS
from mdw.figures.style import GREY, PALETTE
from mdw.teaching.example import EDGES, NAMES, A, B

Picture = dict[str, Any]  # what tour.js is given
Place = tuple[float, float]

LISTENER, SENDER, QUIET = PALETTE[0], PALETTE[1], "#d9dce1"
RADIUS, LETTERS = 38, 40  # in the drawing's units
PLACES = [
    (0, 0),
    (260, 0),
    (-210, -130),
    (-210, 130),
    (340, -140),
    (480, -60),
    (480, 60),
    (340, 140),
]
NOTE_SIDES = {A: "above-right", B: "below-left"}  # where their edges leave room


def network_of(
    places: Sequence[Place], labels: Iterable[str], colours: Iterable[str], sizes: Iterable[float]
) -> Network:
    network = Network()
    network.options = OPTIONS
    for node, ((x, y), label, colour, size) in enumerate(zip(places, labels, colours, sizes)):
        network.add_node(node, label=label, x=x, y=y, size=float(size), borderWidth=1)
        font = {"color": ink_on(colour), "size": LETTERS}
        network.nodes[-1] |= {"color": {"background": colour, "border": GREY}, "font": font}
    return network


def join(network: Network, sender: int, receiver: int, **look: Any) -> None:
    edge = {"id": f"{sender}-{receiver}", "from": sender, "to": receiver}
    network.edges.append(edge | {"color": GREY, "width": 4} | look)


def arrow(width: float = 7, colour: str = SENDER) -> dict[str, Any]:
    return {
        "color": colour,
        "width": width,
        "arrows": {"to": {"scaleFactor": 0.6, "enabled": True}},
    }


def note(network: Network, node: int, text: str, side: str = "") -> dict[str, Any]:
    """Unless a side is given, above a node, or below one in the lower half."""
    x, y, size = (network.nodes[node][key] for key in ("x", "y", "size"))
    side = side or ("below" if y > 0 else "above")
    return {"x": x, "y": y + (size if "below" in side else -size), "side": side, "text": text}


def picture(network: Network, title: str, caption: str, **overlays: Any) -> Picture:
    graph = {"nodes": network.nodes, "edges": network.edges, "options": network.options}
    return {"graph": graph, "title": title, "caption": caption, "messages": []} | overlays


def example_graph(
    values: np.ndarray | None,
    title: str,
    caption: str,
    colours: Mapping[int, str] | None = None,
    notes: Sequence[str] | None = None,
    sizes: np.ndarray | None = None,
    messages: Mapping[tuple[int, int], tuple[str, float]] | None = None,
) -> Picture:
    """`values` stand in the nodes. `messages` has a text and a size for (sender, receiver)."""
    nodes, messages = range(len(NAMES)), messages or {}
    network = network_of(
        PLACES,
        NAMES if values is None else [f"{round(value, 1):g}" for value in values.tolist()],
        [(colours or {}).get(node, QUIET) for node in nodes],
        np.full(len(NAMES), RADIUS) if sizes is None else sizes,
    )
    for (sender, receiver), (_, size) in messages.items():
        join(network, sender, receiver, **arrow(3 + 0.6 * size))
    for a, b in EDGES:
        if (a, b) not in messages and (b, a) not in messages:
            join(network, a, b)
    texts = notes or ([] if values is None else NAMES)
    return picture(
        network,
        title,
        caption,
        notes=[
            note(network, n, text, NOTE_SIDES.get(n, "")) for n, text in enumerate(texts) if text
        ],
        messages=[{"from": a, "to": b, "text": text} for (a, b), (text, _) in messages.items()],
    )


def hexagon(radius: float) -> list[Place]:
    angles = np.arange(6) * np.pi / 3
    return [(radius * float(np.cos(angle)), radius * float(np.sin(angle))) for angle in angles]


def ring(before: np.ndarray, after: np.ndarray, title: str, caption: str) -> Picture:
    """Six nodes, each with its state in it and its earlier one beside it."""
    places = [(1.7 * x, y) for x, y in hexagon(150)]
    labels = [f"{round(value, 1):g}" for value in after.tolist()]
    network = network_of(places, labels, [LISTENER] * 6, [RADIUS] * 6)
    for node in range(6):
        join(network, node, (node + 1) % 6)
    sides = ("above-right", "below", "below", "above-left", "above", "above")
    notes = [note(network, n, f"was {before[n]:g}", side) for n, side in enumerate(sides)]
    return picture(network, title, caption, notes=notes)


def molecule(caption: str) -> Picture:
    atoms = "CCCCCCNOO"
    places = [*hexagon(150), (330, 0), (405, -130), (405, 130)]
    network = network_of(places, atoms, map(ELEMENTS.__getitem__, atoms), [RADIUS] * len(atoms))
    for a, b in (1, 2), (3, 4), (5, 0), (0, 6), (6, 8):
        join(network, a, b)
    for a, b in (0, 1), (2, 3), (4, 5), (6, 7):
        join(network, a, b, strands=STRANDS["double"])
    names = {4: "carbon", 7: "oxygen"}
    notes = [note(network, atom, name) for atom, name in names.items()]
    return picture(
        network,
        "Nitrobenzene, without its hydrogen atoms",
        caption,
        notes=[*notes, note(network, 6, "nitrogen", "above-left")],
    )


def read_out(states: np.ndarray, caption: str) -> Picture:
    """The example's nodes in a row, and their total below them."""
    count = len(states)
    places = [*((92.0 * node, -130.0) for node in range(count)), (46.0 * (count - 1), 110.0)]
    labels = [f"{value:g}" for value in (*states, states.sum())]
    network = network_of(places, labels, [SENDER] * count + [LISTENER], [RADIUS] * count + [60])
    for node in range(count):
        join(network, node, count, **arrow(4))
    notes = [note(network, node, text) for node, text in enumerate([*NAMES, "total"])]
    return picture(network, "The first layer's states, added up", caption, notes=notes)
