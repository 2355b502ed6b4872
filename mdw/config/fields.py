"""How a setting describes itself. Flags, controls, keywords and the choice of engine read this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

TASKS = ("graph", "node", "link")
Group = Literal["Data and test", "Model", "Training"]


@dataclass(frozen=True)
class About:
    group: Group = "Model"  # under which a page lists it
    tasks: tuple[str, ...] = TASKS
    # The models that it affects: all; any network; MDW's layers, but no whole model of the user's;
    # or none but those that name it among their `options`.
    affects: Literal["all", "networks", "layers", "named"] = "layers"
    needs: Callable[[Any], object] = lambda settings: True  # without this, it has no effect
    implied: Callable[[Any], object] | None = None  # the value that the model has anyway
    usual: Mapping[str, Any] = field(default_factory=dict)  # other defaults, by "task [model]"
    sweep: tuple[float, ...] = ()  # the usual values; without any, it can't be swept or searched
    # Does the compiled engine cover it, or which values? Otherwise all but its default go to torch.
    compiled: bool | tuple[str, ...] = False
    step: float = 0.001  # of its box on a page, if it is a fraction


def setting(default: Any, title: str, description: str, **more: Any) -> Any:
    """A field. `more` has its bounds, `ge` and `le`, and whatever `About` holds."""
    bounds = {name: more.pop(name) for name in ("ge", "le") if name in more}
    info = Field(default, title=title, description=description, **bounds)
    info.metadata.append(About(**more))
    return info
