"""From settings to a module of mdw.models."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import nn

from mdw.config.settings import Settings
from mdw.custom.adapters import OwnConv, WholeModel, own_degree_weight, own_similarity
from mdw.custom.loading import load
from mdw.engines.results import Weights
from mdw.models import LAYERS
from mdw.models.frame import FramedLayer
from mdw.models.network import GraphNetwork
from mdw.models.node_network import NodeNetwork
from mdw.models.weighting import FUSION_FORMS, WEIGHT_FORMS, DegreeWeight, Similarity, softmax_of
from mdw.tasks.encoding import Encoding

Network = GraphNetwork | NodeNetwork | WholeModel


def layer_of(settings: Settings) -> Callable[..., nn.Module]:
    spec, norm = settings.spec, settings.normalised
    if spec.own:
        own = partial(OwnConv, user_code=load(spec.layer), weighted=bool(settings.edge_weights))
        return partial(FramedLayer, conv=own, norm=norm)
    options = dict(spec.variant) | {name: getattr(settings, name) for name in spec.options}
    layer = partial(LAYERS[spec.layer], **options)
    if spec.framed:  # the frame brings the BatchNorm or the bias, and the ReLU
        return partial(FramedLayer, conv=partial(layer, last=True, bias=False), norm=norm)
    return partial(layer, norm=norm)


def degree_weight_of(settings: Settings) -> DegreeWeight | None:
    if settings.degree_weight:
        return own_degree_weight(load(settings.degree_weight))
    if not settings.weighted:
        return None
    return partial(WEIGHT_FORMS[settings.weight_form], power=settings.power)


def similarity_of(settings: Settings) -> Similarity | None:
    if settings.fusion is None:
        return None
    similarity = FUSION_FORMS.get(settings.fusion) or own_similarity(load(settings.fusion))
    return softmax_of(similarity) if settings.fusion_form == "softmax" else similarity


def build_network(settings: Settings, features: int, outputs: int, edge_types: int = 0) -> Network:
    width = settings.embedding if settings.task == "link" else outputs
    sizes = features, settings.hidden, settings.layers, width
    if settings.spec.opaque:
        return WholeModel(load(settings.model), *sizes)
    choices: dict[str, Any] = {
        "layer": layer_of(settings),
        "edge_types": edge_types,
        "weight_form": degree_weight_of(settings),
        "fusion_form": similarity_of(settings),
        "all_layers": settings.reads_all,
        "dropout": settings.dropout,
        "residual": settings.residual,
    }
    if settings.task != "graph":
        return NodeNetwork(*sizes, **choices)
    input_head = settings.input_head and settings.reads_all
    return GraphNetwork(*sizes, **choices, input_head=input_head, readout=settings.pooling)


def network_for(settings: Settings, encoding: Encoding, outputs: int) -> Network:
    """An untrained model that reads this encoding's node features and edge types."""
    return build_network(settings, encoding.width, outputs, len(encoding.edge_types))


def weights_of(network: nn.Module) -> Weights:
    """Without BatchNorm's count of batches, which nothing reads."""
    state = network.state_dict().items()
    return {k: v.cpu().numpy().copy() for k, v in state if not k.endswith("num_batches_tracked")}


def load_weights(network: nn.Module, weights: Weights) -> None:
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
