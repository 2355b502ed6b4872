"""From settings to a network."""

from functools import partial
from pkgutil import resolve_name

from mdw.config import Settings
from mdw.models.network import GraphNetwork


def build_network(settings: Settings, features: int, classes: int) -> GraphNetwork:
    spec = settings.spec
    options = dict(spec.variant) | {name: getattr(settings, name) for name in spec.options}
    return GraphNetwork(
        features,
        settings.hidden,
        settings.layers,
        classes,
        layer=partial(resolve_name(f"mdw.models.{spec.layer}"), **options),
        weight_form=settings.weight_form if spec.degree_weights else None,
        fusion_form=settings.fusion_form if spec.reads == "fused" else None,
        all_layers=spec.reads != "last",
        input_head=settings.input_head and spec.reads != "last",
        readout=settings.usual_readout if settings.readout == "auto" else settings.readout,
        dropout=settings.dropout,
    )
