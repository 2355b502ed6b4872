"""The models and functions that this person may choose. The browser only ever picks from lists."""

import streamlit as st

from mdw.config.models import MODELS, OWN_FUNCTION, OWN_MODEL, model_named
from mdw.custom.references import PYG_LAYERS, Offer, offers
from mdw.custom.sources import file_of, model_files
from mdw.errors import MDWError
from mdw.ui import access, view
from mdw.ui.workers import load_pyg

# The keys of the selection that can hold own code, each with its setting. A task may prefix them.
HOLDERS = {"models": "model", "degree_weight": "degree_weight", "similarity": "similarity"}
FILES: dict[str, str] = {}  # of all code that has been on offer, by reference


@st.cache_resource(max_entries=1, show_spinner="Reading the models folder…")
def read_offers(stamp: object) -> tuple[list[Offer], list[str]]:
    if stamp:
        load_pyg()
    found, problems = offers()
    FILES.update({offer.reference: offer.file for offer in found})
    return found, problems


def in_folder() -> tuple[list[Offer], list[str]]:
    """What the models folder holds, and its problems. It is read again when a file changes."""
    files = [file for file in model_files() if file.is_file()]
    return read_offers([(str(f), f.stat().st_mtime_ns, f.stat().st_size) for f in files])


def own_on_offer(setting: str) -> list[str]:
    """For "model", "degree_weight" or "similarity"."""
    own = [offer.reference for offer in in_folder()[0] if offer.setting == setting]
    found = dict.fromkeys([*own, *(PYG_LAYERS if setting == "model" else ())])
    return list(filter(access.person().may_use, found))


def chosen_code() -> list[tuple[str, str, str]]:
    """The key, the setting and the reference of each piece of own code in the selection."""
    return [
        (key, setting, item)
        for key, value in view.state().values.items()
        if (setting := HOLDERS.get(key.rpartition("-")[2]))
        for item in value.split(",")
        if "@" in item and (OWN_MODEL if setting == "model" else OWN_FUNCTION).fullmatch(item)
    ]


def follow_edits() -> None:
    """An edit gives code another hash, so the selection moves on to its new version."""
    for key, setting, old in chosen_code():
        name, _, digest = old.rpartition(":")[2].partition("@")
        if old in (offered := own_on_offer(setting)):
            continue
        file = FILES.get(old) or file_of(digest)
        for new in in_folder()[0]:
            if (new.name, new.file) == (name, file) and new.reference in offered:
                view.remember(**{key: view.recall(key).replace(old, new.reference)})
                view.notify(file, f"{file} has been edited, and its new version is chosen.")


def own_options(setting: str) -> list[str]:
    """Chosen code that has left the folder stays in its picker, and `refuse_missing` says so."""
    chosen = [code for _, kind, code in chosen_code() if kind == setting]
    return list(dict.fromkeys([*own_on_offer(setting), *filter(access.person().may_use, chosen)]))


def refuse_missing(codes: list[str]) -> None:
    for code in codes:
        found = OWN_FUNCTION.search(code)
        if found and code not in {offer.reference for offer in in_folder()[0]}:
            raise MDWError(
                f"The models folder no longer has this {found['name']}. Mend its file, or choose "
                "without it."
            )


def models_on_offer(task: str = "graph") -> list[str]:
    """The teacher is told of whatever in the folder can't be offered."""
    for problem in in_folder()[1] if access.is_teacher() else []:
        view.notify(problem, f"Something in the models folder is left out. {problem}")
    return [name for name in (*MODELS, *own_options("model")) if task in model_named(name).tasks]


def model_label(name: str) -> str:
    """Of a model or an own function. A picker's labels must differ, so own code has its file."""
    if not (found := OWN_FUNCTION.search(name)):
        return model_named(name).label + (" (PyG)" if name.startswith("pyg:") else "")
    in_folder()  # which fills FILES
    return f"{found['name']} ({FILES.get(name, found['hash'][:6])})"
