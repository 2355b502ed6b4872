"""One node's equations as LaTeX, with its numbers in them."""

import re
from itertools import repeat

import numpy as np
from torch import nn

from mdw.config.settings import Settings
from mdw.engines.inspection import Inspection
from mdw.inspection.arithmetic import Update, convolution

MAX_TERMS = 4


def with_dots(terms: list[str], most: int) -> list[str]:
    return terms if len(terms) <= most else [*terms[:most], r"\dots"]


def vector_tex(values: np.ndarray, shown: int = 4) -> str:
    numbers = [
        f"{value:.3g}" if abs(value) >= 1 else f"{value:z.2f}".replace("0.00", "0")
        for value in values
    ]
    return "[" + r",\ ".join(with_dots(numbers, shown)) + "]"


def equation_of(layer: nn.Module, typed: bool) -> str:
    """m is the weighted sum, OWN the node's own state, and MLP′ the MLP after its first Linear.

    With edge types that Linear has been taken before the sum, so m is past it.
    """
    conv = convolution(layer)
    form = getattr(conv, "equation", r"(\mathrm{conv}(OWN, \text{neighbours}))")
    if typed:
        form = form.replace("W m", "m").replace(r"W_{\text{head}} m", "m").replace("MLP}", "MLP}'")
    return form if conv is layer else r"\mathrm{MLP}'" + form.replace(" + b", "")


def update_tex(update: Update, part: nn.Module, layer: int, own_weight: float = 1) -> str:
    """`own_weight` is the node's degree weight, which also scales a state that bypasses the sum."""
    node, before = update.senders[0], f"h^{{{layer - 1}}}"
    typed = bool(update.edge_types) and update.weights is not None
    lines = []
    if update.weights is not None and update.gathered is not None:
        terms = [
            rf"{w:.3g}\,{scale_tex(kind)}{'W' if typed else ''}{before}_{{{u}}}"
            for u, w, kind in zip(update.senders, update.weights, update.edge_types or repeat(""))
            if w
        ]
        written = " + ".join(with_dots(terms, MAX_TERMS - typed)) or "0"
        lines = [f"m &= {written}", f"&= {vector_tex(update.gathered)}"]
    factor = "" if own_weight == 1 else rf"\cdot {own_weight:.3g}\,"
    equation = equation_of(part, typed).replace("W' OWN", f"W'{factor} OWN")
    equation = ("OWN + " * update.shortcut + equation).replace("OWN", f"{before}_{{{node}}}")
    joint = r" \\ &= " if len(equation) > 20 else " = "
    lines.append(f"h^{{{layer}}}_{{{node}}} &= {equation}{joint}{vector_tex(update.output)}")
    return r"\begin{aligned} " + r" \\ ".join(lines) + r" \end{aligned}"


def scale_tex(edge_type: str) -> str:
    """Only letters and digits of the user's name for the type get into LaTeX."""
    name = re.sub(r"[^A-Za-z0-9]", "", edge_type)[:8] or "type"
    return rf"s_\text{{{name}}}{{\odot}}" if edge_type else ""


def similarity_tex(name: str, own: str, h: np.ndarray, layers: np.ndarray) -> tuple[str, str]:
    """The formula, and the same with numbers. t is the sum of the layers and a their average."""
    t, a = layers.sum(axis=0), layers.mean(axis=0)
    norm = np.linalg.norm
    fractions = {
        "cosine": [
            (rf"{own} \cdot t", rf"\|{own}\|\,\|t\|"),
            (f"{h @ t:.4g}", rf"{norm(h):.4g} \times {norm(t):.4g}"),
        ],
        "projection": [(rf"{own} \cdot a", r"\|a\|^2"), (f"{h @ a:.4g}", f"{a @ a:.4g}")],
        "tanimoto": [
            (rf"{own} \cdot a", rf"\|{own}\|^2 + \|a\|^2 - {own} \cdot a"),
            (f"{h @ a:.4g}", f"{h @ h + a @ a - h @ a:.4g}"),
        ],
    }
    if name not in fractions:
        return rf"\operatorname{{similarity}}({own})", ""
    symbols, numbers = (rf"\frac{{{above}}}{{{below}}}" for above, below in fractions[name])
    return symbols, numbers


def fusion_tex(seen: Inspection, node: int, layer: int, settings: Settings) -> str:
    assert seen.fusion is not None
    assert settings.fusion
    layers = seen.states[:, node]
    steps = similarity_tex(settings.fusion, f"h^{{{layer}}}_{{{node}}}", layers[layer - 1], layers)
    outer = r"\operatorname{softmax}_l " if settings.fusion_form == "softmax" else ""
    sides = [outer + step for step in steps if step]
    return " = ".join([f"c^{{{layer}}}_{{{node}}}", *sides, f"{seen.fusion[layer - 1, node]:.3f}"])
