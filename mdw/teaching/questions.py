"""The question that each lesson asks before its experiment, by the lesson's id."""

from typing import NamedTuple


class Question(NamedTuple):
    text: str
    options: tuple[str, ...]  # a stored guess is a place in these, so keep their order
    right: int
    because: str


QUESTIONS = {
    "images": Question(
        "Which kernel can a graph convolution not copy?",
        ("Sum", "Sharpen", "Left edge"),
        2,
        "A node's neighbours have no order, so there is no left or right. They all get one "
        "weight, and for this kernel the eight weights average 0.",
    ),
    "gcn": Question(
        "Node 1 gets one more neighbour. What happens to the weight it gives node 0?",
        ("It grows", "It stays", "It shrinks"),
        2,
        "That weight is $1 / \\sqrt{(1 + d_0)(1 + d_1)}$, where $d$ is the degree. Add the edge "
        "1-4 and watch it in “Normalised”.",
    ),
    "wl": Question(
        "Which can tell a hexagon from two triangles?",
        ("Only the sum", "Sum and mean", "None of them"),
        2,
        "In both, every node has two neighbours that look just like itself, in every round.",
    ),
    "attention": Question(
        "In MDW-GCN, whom does node 0 hear loudest?",
        ("Itself", "Node 1, the hub", "Node 3, which has only node 0"),
        1,
        "The weight belongs to the sender. The hub has six neighbours, so it counts seven times; "
        "node 3 counts twice.",
    ),
    "smoothing": Question(
        "After forty rounds, what still tells the nodes of a connected graph apart?",
        ("Their own features", "Their community", "Little but their degree"),
        2,
        "Every node ends at one common number times $\\sqrt{1 + \\text{degree}}$. The tour "
        "shows how little that costs on real data.",
    ),
    "fusion": Question(
        "Does fusion stop neighbours from growing alike?",
        ("Yes", "No"),
        1,
        "It changes the length of a finished state and never its direction, so the two lines "
        "coincide. The differences survive in the early layers, which GIN reads too.",
    ),
}
