"""Which engine trains a run. It follows from the request alone, so one request has one result."""

from mdw.config.settings import ABOUT, TITLES, Settings, grid_axes
from mdw.errors import MDWError


def not_compiled(settings: Settings) -> str:
    """What in these settings the compiled engine doesn't cover, or "" if it covers them all."""
    searched = grid_axes(settings.grid)
    for name, about in ABOUT.items():
        value = getattr(settings, name)
        is_default = value == Settings.model_fields[name].default and name not in searched
        if not (is_default or about.compiled is True or value in (about.compiled or ())):
            shown = settings.spec.label if name == "model" else str(value).partition("@")[0]
            return f"the {TITLES[name].lower()} {shown}"
    return ""


def engine_for(settings: Settings) -> str:
    """Gives "compiled" or "torch", or "auto" for a classical model, which needs neither."""
    if not settings.spec.layer:
        return "auto"
    gap = not_compiled(settings)
    if settings.engine == "compiled" and gap:
        raise MDWError(f"The compiled engine doesn't cover {gap}. Choose the engine auto or torch.")
    return "torch" if gap or settings.engine == "torch" else "compiled"
