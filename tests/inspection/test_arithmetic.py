"""The Node tab's sums and formulas lead to the forward pass's own numbers."""

import re

import numpy as np
import pytest
import torch

from mdw.config.settings import make_settings
from mdw.engines.pytorch.builder import network_for, weights_of
from mdw.engines.pytorch.fitted import load_network
from mdw.inspection.arithmetic import node_update
from mdw.inspection.formulas import fusion_tex, update_tex
from mdw.tasks.defaults import for_data
from mdw.tasks.encoding import fit_encoding
from tests.samples import with_edges


def random_model(data, **values):
    """With every parameter moved off its start, where edge types would scale nothing."""
    settings = for_data(data, make_settings(layers=2, **values))
    encoding = fit_encoding(data, settings, np.arange(len(data)))
    torch.manual_seed(0)
    network = network_for(settings, encoding, 2)
    weights = {
        name: array if "running" in name else array + 0.3 * torch.randn(array.shape).numpy()
        for name, array in weights_of(network).items()
    }
    return load_network(settings, encoding, weights, 2)


@pytest.mark.parametrize("model", ["gcn", "gin-eps", "mdw-gcn", "sage", "gat", "gcn-framed"])
@pytest.mark.parametrize("layer", [1, 2])
@pytest.mark.parametrize(
    ("typed", "weighted", "norm", "residual"),
    [
        (False, False, "none", False),
        (False, True, "batch", True),
        (True, True, "batch", False),
        (True, True, "none", True),
    ],
)
def test_the_displayed_sum_leads_to_the_state(mutag, model, layer, typed, weighted, norm, residual):
    data = with_edges(mutag, typed, weighted)
    more = {"edge_types": True, "degree_power": 0.5} if typed else {}
    fitted, graph = (
        random_model(data, model=model, norm=norm, residual=residual, **more),
        data.graph(0),
    )
    seen, part = fitted.trace(graph), fitted.network.layers[layer - 1]
    update = node_update(fitted, graph, seen, 3, layer, head=1)
    conv = getattr(part, "conv", part)
    first = next(getattr(conv, n) for n in ("linear1", "lin_l", "lin") if hasattr(conv, n))
    head = slice(8, 16) if model == "gat" else slice(None)
    z = torch.tensor(update.gathered).float()[None]
    z = z if typed else z @ first.weight[head].T

    def shifted(z, bias):
        if norm == "none":
            return z + bias[head]
        return z / (1 + 1e-5) ** 0.5 * part.norm.weight[head] + part.norm.bias[head]

    if model == "gcn":
        expected = shifted(z, part.bias).relu()
    elif model == "gat":
        expected = torch.nn.functional.elu(shifted(z, part.bias))
    elif model == "sage":
        own = seen.states[0, 3] if layer == 2 else np.eye(fitted.encoding.width, dtype="f")[0]
        own = own * (seen.degree_weights[3] if typed else 1)
        expected = shifted(z + part.lin_r(torch.tensor(own)), part.lin_l.bias).relu()
    else:
        expected = part.norm2(part.linear2(part.norm1(z).relu())).relu()
    if shortcut := residual and layer == 2:
        expected = expected + torch.tensor(seen.states[0, 3, head])
    np.testing.assert_allclose(update.output[head], expected[0], rtol=1e-4, atol=1e-4)
    assert sorted(update.senders[1:]) == [2, 4, 9]
    assert update.senders[0] == 3
    written = update_tex(update, part, layer)
    assert (r"\odot" in written) == typed
    assert ("h^{2}_{3} &= h^{1}_{3} + " in written) == shortcut
    assert ("{BN}" in written) == (norm == "batch" and model in ("gcn", "sage", "gat"))


def test_degree_weights_are_written_into_the_sum(mutag):
    fitted, graph = random_model(mutag), mutag.graph(0)
    update = node_update(fitted, graph, fitted.trace(graph), 3, 2)
    assert r"4\,h^{1}_{3} + 3\,h^{1}_{2}" in update_tex(update, fitted.network.layers[1], 2)


@pytest.mark.parametrize("similarity", ["cosine", "projection", "tanimoto"])
def test_each_similaritys_fraction_gives_its_coefficient(mutag, similarity):
    fitted = random_model(mutag, similarity=similarity)
    seen = fitted.trace(mutag.graph(0))
    written = fusion_tex(seen, 3, 1, fitted.settings).split("= \\frac")[-1]
    above, *below, result = map(float, re.findall(r"[\d.]+(?:e[-+]\d+)?", written))
    assert above / np.prod(below) == pytest.approx(seen.fusion[0, 3], abs=2e-3)
    assert result == pytest.approx(seen.fusion[0, 3], abs=1e-3)
