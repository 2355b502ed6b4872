"""Controls that amend the recipe of uploaded files."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mdw.datasets.options import NONE, ROLES, SEVERAL, TRAINING_ONLY, Columns
from mdw.datasets.readers.table import split_names
from mdw.datasets.recipe import NOT_USED, SEPARATOR_NAMES, Recipe

ENCODINGS = {
    "utf-8": "UTF-8",
    "gbk": "GBK (Simplified Chinese)",
    "cp1252": "Windows-1252 (Western)",
    "utf-16": "UTF-16 (Unicode Text)",
    "big5": "Big5 (Traditional Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "cp949": "Windows-949 (Korean)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "mac-roman": "Mac Roman",
}
KINDS = {"class": "Classes", "number": "Number"}
FORMS: dict[str, dict[Any, str]] = {  # the options that are a choice among a few
    "encoding": ENCODINGS,
    "separator": {mark: name.capitalize() for mark, name in SEPARATOR_NAMES.items()},
    "header": {True: "Yes", False: "No"},
    "decimal": {".": "Point", ",": "Comma"},
    "bipartite": {True: "Yes", False: "No"},
}
OF_TARGET = ("target_kind", "threshold", "relation_column", "unit")
OF_COLUMNS = (*ROLES, *OF_TARGET, "ignore", "keep")
# Changing the first makes the others meaningless.
DEPENDENTS = {
    **dict.fromkeys(("encoding", "separator", "header"), OF_COLUMNS),
    "target": OF_TARGET,
    "target_kind": ("threshold",),
    "threshold": ("target_kind",),
}
Chosen = dict[str, Any]  # what the user has set, by field of Columns


def choose(chosen: Chosen, role: str, value: Any) -> None:
    for dependent in DEPENDENTS.get(role, ()):
        chosen.pop(dependent, None)
    chosen[role] = value


def control(
    widget: Callable[..., Any],
    role: str,
    value: Any,
    changed: Callable[[Any], None],
    /,
    **more: Any,
) -> None:
    field, key = Columns.model_fields[role], f"column-{role}"
    st.session_state[key] = value
    more = {"help": field.description, "width": 190} | more
    widget(str(field.title), key=key, on_change=lambda: changed(st.session_state[key]), **more)


def column_pickers(recipe: Recipe, chosen: Chosen, labelled: bool, asked: str) -> None:
    """`asked` is the option that reading waits for."""
    titles = list(dict.fromkeys(c.title for table in recipe.tables for c in table.in_file_order))
    applying = {"encoding", asked, *recipe.options, *chosen}
    if not recipe.tables:  # the files could not be read as tables at all
        applying |= {"separator", "header"}
    if labelled:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if "target" in applying and titles:
                targets = chosen.get("target", recipe.names("target"))
                several(
                    "target", targets, titles, partial(choose, chosen, "target"), "One or several"
                )
            if {"threshold", "target_kind"} & {asked, *chosen} or "threshold" in applying:
                kind_pickers(recipe, chosen)
            if "ignore" in applying:
                leave_out(recipe, titles, chosen)
    others = [
        option for option in (*ROLES, "unit", "keep", *FORMS) if option in applying - {"target"}
    ]
    with (
        st.expander("Other columns and the file's form", asked in others, icon=":material/table:"),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        for option in others:
            if labelled or option not in TRAINING_ONLY:
                other_picker(option, recipe, titles, chosen)


def other_picker(option: str, recipe: Recipe, titles: list[str], chosen: Chosen) -> None:
    changed, said = partial(choose, chosen, option), chosen.get(option)
    found = recipe.names(ROLES.get(option, ""))
    if option in FORMS:
        names = FORMS[option] if option == "encoding" else {"": "As found"} | FORMS[option]
        control(
            st.selectbox,
            option,
            next(iter(names)) if said is None else said,
            lambda value: changed(None if value == "" else value),
            options=list(names),
            format_func=names.get,
        )
    elif option == "unit":
        control(st.text_input, option, said or "", lambda unit: changed(unit or None))
    elif option in SEVERAL:
        listed = found if said is None else split_names(said, titles)
        several(option, listed, titles, changed, "None", 190)
    else:
        column = said or next(iter(found), NONE)
        control(
            st.selectbox,
            option,
            column,
            changed,
            options=list(dict.fromkeys([NONE, *titles, column])),
            format_func=lambda title: "(none)" if title == NONE else title,
        )


def kind_pickers(recipe: Recipe, chosen: Chosen) -> None:
    found = "class" if recipe.target_kind == "yes/no" else recipe.target_kind
    control(
        st.selectbox,
        "target_kind",
        chosen.get("target_kind") or found,
        partial(choose, chosen, "target_kind"),
        options=list(KINDS),
        format_func=KINDS.get,
        placeholder="Choose",
        width=140,
    )
    control(
        st.number_input,
        "threshold",
        chosen.get("threshold"),
        partial(choose, chosen, "threshold"),
        value=None,
        format="%g",
        placeholder="None",
        width=140,
    )


def several(
    option: str,
    value: list[str],
    titles: list[str],
    changed: Callable[[Any], None],
    hint: str,
    width: int | str = "stretch",
) -> None:
    options = list(dict.fromkeys([*titles, *value]))
    control(st.multiselect, option, value, changed, options=options, placeholder=hint, width=width)


def leave_out(recipe: Recipe, titles: list[str], chosen: Chosen) -> None:
    """It also shows the numbers that were left out unasked. Taking one off the list keeps it."""
    set_aside = [column.name for column in recipe.all(NOT_USED) if column.decimal]

    def changed(columns: list[str]) -> None:
        chosen["keep"] = [
            each for each in [*chosen.get("keep", []), *set_aside] if each not in columns
        ]
        chosen["ignore"] = columns

    several(
        "ignore",
        list(dict.fromkeys([*chosen.get("ignore", []), *set_aside])),
        titles,
        changed,
        "Nothing",
    )
