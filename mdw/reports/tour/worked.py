"""The steps that work through the example by hand."""

from collections.abc import Iterable

import numpy as np

from mdw.figures.tour_charts import picture, state_arrows
from mdw.figures.tour_graphs import LISTENER, SENDER, example_graph, molecule, read_out, ring
from mdw.reports.tour.step import Step
from mdw.teaching import example
from mdw.teaching.example import EDGES, NAMES, PARAMETER, STATES, A, B, C
from mdw.words import in_a_row

SENDERS = example.neighbours(A)
ROLES = {A: LISTENER} | dict.fromkeys(SENDERS, SENDER)
EVERY_NODE = dict.fromkeys(range(len(NAMES)), LISTENER)
HIGH = 100  # made up, like the states
ROUNDS = 32  # as many as the deepest GCN of the later steps has layers


def addition(terms: np.ndarray) -> str:
    return f"{' + '.join(f'{term:g}' for term in terms)} = **{terms.sum():g}**"


def named(notes: Iterable[str]) -> list[str]:
    return [f"{name}: {note}" for name, note in zip(NAMES, notes)]


def graphs() -> list[Step]:
    neighbours = in_a_row(NAMES[node] for node in SENDERS)
    return [
        Step(
            "graph",
            "This is a graph",
            "A **graph** shows things and their connections, such as people and friendships. Each "
            "circle is a **node**, and each line an **edge**. Nodes that share an edge are "
            "**neighbours**.",
            example_graph(
                None,
                f"{len(NAMES)} nodes and {len(EDGES)} edges",
                f"A's neighbours are {neighbours}.",
                ROLES,
            ),
        ),
        Step(
            "molecule",
            "A molecule is a graph",
            "Its atoms are nodes, and its bonds are edges. A **graph network** is a program that "
            "reads a graph and answers a question about it. How can it do that?",
            molecule("Does this molecule damage DNA?"),
        ),
    ]


def layers() -> list[Step]:
    messages = {(node, A): (f"{STATES[node]:g}", STATES[node]) for node in SENDERS}
    sums, after = example.sums(STATES), example.after_layer()
    return [
        Step(
            "message",
            "One message",
            "Each node starts with a number, its **state**, such as a code for its kind of atom. "
            "B sends a copy along the edge: a **message**. A adds it to its own state, to start a "
            "sum.",
            example_graph(
                STATES,
                "Each node shows its state",
                f"A's sum so far is {addition(STATES[[A, B]])}",
                {A: LISTENER, B: SENDER},
                messages={(B, A): messages[B, A]},
            ),
        ),
        Step(
            "sum",
            "Every neighbour sends one",
            "A adds up its own state and all its messages. That one sum now says something about "
            "A and about its surroundings.",
            example_graph(
                STATES,
                "Each node shows its state",
                f"A's sum is {addition(STATES[[A, *SENDERS]])}",
                ROLES,
                messages=messages,
            ),
            "images",
        ),
        Step(
            "layer",
            "All nodes at once",
            "Every node takes its sum and multiplies it by an adjustable number, a **parameter**. "
            "The result is its new state. One such round is a **layer**. Real layers have "
            "thousands of parameters.",
            example_graph(
                after,
                "Each node shows its new state",
                f"A's new state: sum {sums[A]:g} × parameter {PARAMETER} = **{after[A]:g}**",
                EVERY_NODE,
                named(f"{each:g} × {PARAMETER}" for each in sums),
            ),
        ),
        reach(),
        Step(
            "answer",
            "From states to an answer",
            "Finally, add up each layer's states. High totals mean yes. **Training** adjusts the "
            "parameters, and what counts as high, until known examples come out right. This graph "
            "network is called **GIN**.",
            read_out(after, f"If “high” starts at {HIGH}, then {after.sum():g} means **yes**."),
        ),
    ]


def reach() -> Step:
    first = example.layers_to_reach(C)
    shades = (LISTENER, SENDER, "#f0c566", "#faecc9")
    return Step(
        "depth",
        "More layers reach farther",
        "After one layer, C has heard from its neighbour. After two, it has heard from that "
        "neighbour's neighbours. The number of layers is the **depth**.",
        example_graph(
            None,
            "When C first hears from each node",
            f"At depth {first.max()}, C has heard from every node.",
            {node: shades[layer] for node, layer in enumerate(first)},
            [f"layer {layer}" if layer else "" for layer in first],
        ),
        "wl",
    )


def degree_weights() -> list[Step]:
    degrees, weights = example.degrees(), example.degree_weights()
    sizes, loud = 24 + 6 * weights, weights * STATES
    products = [f"{state:g}×{weight:g}" for state, weight in zip(STATES, weights)]
    total = example.sums(loud)[A]
    before, after = STATES[B] / example.sums(STATES)[A], loud[B] / total
    return [
        Step(
            "degree",
            "Can GIN do better?",
            "**MDW-GCN** is GIN plus two ideas from a research paper. The first starts from a "
            "node's **degree**: its number of neighbours. A node with many is a **hub**.",
            example_graph(
                degrees,
                "Each node shows its degree",
                f"B is a hub: its degree is **{degrees[B]:g}**.",
                {B: SENDER},
            ),
        ),
        Step(
            "degree-weights",
            "Idea 1: degree weights",
            "A node's **degree weight** is one plus its degree. Its state is multiplied by that "
            "weight, in its messages and in its own sum, so hubs speak louder. Training never "
            "changes these weights.",
            example_graph(
                weights,
                "Each node shows its degree weight",
                f"B's messages count **{weights[B]:g}** times, and C's only **{weights[C]:g}**.",
                {B: SENDER},
                named(f"1 + {degree:g}" for degree in degrees),
                sizes,
            ),
        ),
        Step(
            "louder",
            "The hub speaks loudest",
            "Here is A's sum again, with every state, A's too, multiplied by its degree weight. "
            f"The hub B supplied {before:.0%} of the sum before. Now it supplies {after:.0%}.",
            example_graph(
                STATES,
                "Each message is a state × a degree weight",
                f"A's sum is {' + '.join(products[n] for n in (A, *SENDERS))} = **{total:g}**",
                ROLES,
                sizes=sizes,
                messages={(n, A): (products[n], loud[n]) for n in SENDERS},
            ),
            "attention",
        ),
    ]


def fusion() -> list[Step]:
    states = example.layer_states(A)
    coefficients = example.fusion_coefficients(states)
    names = [f"Layer {k}" for k in range(1, len(states) + 1)]
    odd = int(coefficients.argmin())
    pairs = [f"<b>{name}</b><br>({x:.1f}, {y:.1f})" for name, (x, y) in zip(names, states)]
    scored = [f"{name}: <b>{c:.2f}</b>" for name, c in zip(names, coefficients)]
    scaled = [f"{name}<br><b>× {c:.2f}</b>" for name, c in zip(names, coefficients)]
    return [
        Step(
            "arrows",
            "Each layer leaves a state",
            "A real state is a list of numbers. With two, we can draw it as an arrow. GIN builds "
            "its answer from the states of all its layers, each taken in full.",
            picture(
                state_arrows(states, pairs),
                "Node A's state after each layer",
                "A made-up example with two numbers on each node.",
            ),
        ),
        Step(
            "fusion",
            "Idea 2: fusion",
            "**Fusion** checks which layers agree. It adds up a node's arrows, then gives each "
            "layer a **fusion coefficient**: 1 if its arrow points along that total, and 0 if it "
            "is at right angles.",
            picture(
                state_arrows(states, scored, total=states.sum(axis=0)),
                "Node A's fusion coefficients",
                f"{names[odd]} agrees least with the total.",
            ),
        ),
        Step(
            "fused",
            "Disagreeing layers count less",
            "Before the answer is built, fusion multiplies each layer's state by its coefficient. "
            "Layers that agree stay almost whole, and the others shrink. Every node has its "
            "own coefficients.",
            picture(
                state_arrows(states, scaled, shrunk_by=coefficients),
                "Node A's states after fusion",
                f"{names[odd]} keeps {coefficients[odd]:.0%} of its length. Dotted: before fusion.",
            ),
            "fusion",
        ),
    ]


def smoothing() -> Step:
    starts, ends = example.RING_STATES, example.averaged(ROUNDS)
    return Step(
        "smoothing",
        "Is deeper better?",
        "An older graph network, **GCN**, averages each node's state with its neighbours' in every "
        f"layer. On this tiny graph, {ROUNDS} rounds wash out all differences. That danger of "
        "depth is called **over-smoothing**.",
        ring(
            starts,
            ends,
            f"The states after {ROUNDS} rounds of averaging",
            f"Every state is now **{starts.mean():g}**, the average of them all.",
        ),
        "smoothing",
    )
