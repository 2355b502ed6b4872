"""Which columns are the target, what kind it is, and which columns qualify it."""

from collections import Counter
from typing import Literal

import numpy as np

from mdw.datasets.options import NONE, ChoiceNeeded
from mdw.datasets.readers.building.targets import measurements
from mdw.datasets.readers.looking.contents import (
    holds_measurements,
    holds_names,
    holds_numbers,
    holds_relations,
    holds_units,
    units_within,
)
from mdw.datasets.readers.looking.draft import TableDraft
from mdw.datasets.readers.looking.names import NAMES, is_id_name, words
from mdw.datasets.readers.table import key
from mdw.datasets.readers.values import is_blank, relation, split_bounds, unit_key, yes_or_no
from mdw.errors import MDWError
from mdw.words import first_few

FEW_VALUES = 10  # whole numbers with no more values than this are always classes
MAX_NUMERIC_CLASSES = 50
CLASS_NAMES = ("class", "graphclass", "category")
QUALIFIERS = {"value", "relation", "qualifier", "operator", "modifier", "sign", "unit", "units"}
WholeNumbersAre = Literal["class", "number"] | None  # what a format means by whole numbers


def varies(table: TableDraft, place: int) -> bool:
    return len(set(table.cells(place)) - {""}) > 1


def likely_targets(table: TableDraft, among: list[int]) -> list[int]:
    """Those with a target's name; and beside one, such as standard_value beside value."""
    named = [i for i in table.guess(NAMES["target"]) if i in among]
    ending = [i for i in among if set(words(table.header[i])[-1:]) & set(NAMES["target"])]
    likely = [i for i in sorted({*named, *ending}) if varies(table, i)]
    likely = [i for i in likely if not holds_names(table.cells(i))] or likely
    # Beside an activity, a target in words is a protein.
    if len(likely) > 1:
        called_target = [i for i in likely if key(table.header[i]) == "target"]
        likely = [i for i in likely if i not in called_target or holds_numbers(table.cells(i))]
    return likely if set(likely) & set(named) else []


def possible_targets(table: TableDraft) -> list[int]:
    """The free columns that are no names, ids, relations or units; those that vary, if any do."""
    names = (*NAMES["name"], *NAMES["graph_id"], "group", "")
    found = [i for i in table.free() if key(table.header[i]) not in names]
    found = [i for i in found if not is_id_name(table.header[i])]
    found = [i for i in found if not (holds_relations(table.cells(i)) or is_units(table, i))]
    varied = [i for i in found if varies(table, i)]
    return [i for i in varied if not holds_names(table.cells(i))] or varied or found


def the_target(table: TableDraft, candidates: list[int]) -> list[int]:
    """The only candidate, or a question."""
    if len(candidates) == 1:
        return candidates
    raise ask_for_target(table, candidates)


def ask_for_target(table: TableDraft, candidates: list[int]) -> ChoiceNeeded:
    name, titles = table.table.name, [table.header[i] for i in candidates]
    if not candidates:
        return ChoiceNeeded(f"{name} has no column that could be the target{{}}.", "target")
    question, listed = f"Which column of {name} holds the target?", ", ".join(titles[:40])
    assays = [t for t, i in zip(titles, candidates) if yes_or_no(table.cells(i)) is not None]
    if len(assays) > 1:
        advice = f"Choose one of {listed}; or take the {len(assays)} of yes/no together{{}}."
        answer = (f"Predict all {len(assays)}", "target", assays)
        return ChoiceNeeded(f"{question} {advice}", "target", [answer])
    return ChoiceNeeded(f"{question} Choose one or several{{}}: {listed}.", "target")


def take_targets(table: TableDraft, places: list[int], meant: WholeNumbersAre = None) -> None:
    """Give these columns the role, and decide what kind of target they are."""
    draft, several = table.draft, len(places) > 1
    kind, cut = draft.columns.target_kind, draft.columns.threshold
    draft.applies("target")
    for place in places:
        table.take("target", place)
    for place in places:
        title, cells = table.header[place], table.cells(place)
        if place in table.named.get("ignore", ()):
            raise MDWError(f"{title} is the target, so it can't be left out.")
        if not any(cells):
            raise MDWError(f"The target {title} of {table.table.name} is empty.")
        if several and yes_or_no(cells) is not None:
            continue
        if holds_measurements(cells):
            table.give(place, "target", decimal=table.decimal(place, split_bounds(cells)[1]))
        else:
            check_words(title, cells, table, several)
            table.give(place, "target", **table.blanks(place))
    if not places:
        return
    if not (several or table.given[places[0]].decimal):
        draft.applies("target_kind")
        draft.decided["target_kind"] = "class"
        return
    draft.applies("target_kind", "threshold")
    if cut is not None and kind == "number":
        raise MDWError("A threshold makes classes, so the target can't also be a number.")
    if cut is not None or kind != "class":
        for place in places:
            if table.given[place].decimal and key(table.header[place]) not in CLASS_NAMES:
                take_relation(table, place)
                take_units(table, place)
    if cut is not None:
        draft.decided |= {"target_kind": "yes/no" if several else "class", "threshold": cut}
    else:
        draft.decided |= kind_of(table, meant)


def check_words(title: str, cells: list[str], table: TableDraft, several: bool) -> None:
    columns = table.draft.columns
    units = units_within(cells)
    if columns.target_kind != "class" and (
        len(units) > 1 or (units and len(set(cells)) > FEW_VALUES)
    ):
        raise ChoiceNeeded(
            f"{title} has units in its cells, such as {max(cells, key=len)[:30]!r}. Put them in a "
            "column of their own, or say that these are classes{}.",
            "target_kind",
            [("They are classes", "target_kind", "class")],
        )
    if several:
        raise ChoiceNeeded(
            f"{title} holds words, and several targets must be numbers or yes/no. Choose it alone, "
            "or leave it out{}.",
            "target",
        )
    if columns.threshold is not None or columns.target_kind == "number":
        problem = "it is no number" if columns.threshold is None else "a threshold can't cut it"
        raise MDWError(f"{title} holds words, so {problem}.")


def kind_of(table: TableDraft, meant: WholeNumbersAre) -> dict[str, str]:
    """Of targets that hold numbers or yes/no, and that no threshold cuts."""
    kind, unit, part = table.draft.columns.target_kind, table.draft.columns.unit, table.part()
    part = part.without_repeats() if part.recipe.one("graph id") else part
    columns = part.recipe.all("target")
    if len(columns) == 1 and kind == "class":
        return {"target_kind": "class", "kind_from": "flag"}
    found = [measurements(part, column, unit) for column in columns]
    for column, (values, signs) in zip(columns, found):
        if any(signs) and kind != "number":
            middle = float(f"{np.nanmedian(values):g}")
            raise ChoiceNeeded(
                f"{column.name} holds bounds such as {signs[signs != ''][0]}"
                f"{values[signs != ''][0]:g}. Say that it is a number to leave those out, or cut "
                f"it in two at a threshold, such as its median {middle:g}{{}}.",
                "threshold",
                [
                    (f"Cut it at {middle:g}", "threshold", middle),
                    ("Leave the bounds out", "target_kind", "number"),
                ],
            )
    known = np.concatenate([values[~np.isnan(values)] for values, _ in found])
    distinct = set(np.unique(known).tolist())
    if kind == "number" or unit:
        return {"target_kind": "number", "kind_from": "flag"}
    if len(columns) > 1:
        return {"target_kind": kind_of_several(distinct, kind)}
    meant = "class" if key(columns[0].name) in CLASS_NAMES else meant
    repeated = len(known) >= 2 * len(distinct) and len(distinct) <= MAX_NUMERIC_CLASSES
    few = meant is None and (len(distinct) <= FEW_VALUES or repeated)
    classes = not (known % 1).any() and (meant == "class" or few)
    return {
        "target_kind": "class" if classes else "number",
        "kind_from": "name" if meant else "values",
    }


def kind_of_several(distinct: set[float], kind: str | None) -> str:
    if distinct <= {0, 1} or distinct <= {-1, 1}:
        return "yes/no"
    if distinct == {-1, 0, 1}:
        raise ChoiceNeeded(
            "The targets hold -1, 0 and 1. If -1 means unknown, empty those cells; if not, say "
            "that they are numbers{}.",
            "target_kind",
            [("Read them as numbers", "target_kind", "number")],
        )
    if kind == "class":
        raise MDWError("Several targets are all yes/no or all numbers. For classes, choose one.")
    return "number"


def stem(title: str) -> list[str]:
    """What Standard Value, Standard Relation and Standard Units have in common."""
    return [word for word in words(title) if word not in QUALIFIERS]


def is_units(table: TableDraft, place: int) -> bool:
    cells = table.cells(place)
    named = words(table.header[place])[-1:] in (["unit"], ["units"])
    return (named and not holds_numbers(cells)) or holds_units(cells)


def on_rows_with(table: TableDraft, target: int, place: int) -> list[str]:
    return [c for c, value in zip(table.cells(place), table.cells(target)) if not is_blank(value)]


def take_relation(table: TableDraft, target: int) -> None:
    """One that may be another column's is asked about: > for IC50 is < for pIC50."""
    title, several = table.header[target], len(table.recipe().all("target")) > 1
    table.draft.applies("relation_column")
    found = [i for i in table.free() if holds_relations(table.cells(i))]
    if not table.is_open("relation_column"):
        found = table.chosen("relation_column")
        if found and not holds_relations(table.cells(found[0])):
            raise MDWError(f"{table.header[found[0]]} holds more than =, <, <=, > and >=.")
    own = [i for i in found if stem(table.header[i]) == stem(title)]
    bounding = [i for i in found if any(map(relation, set(on_rows_with(table, target, i))))]
    if own or (found and not several and not table.is_open("relation_column")):
        table.take("relation_column", (own or found)[0], of=target)
    elif bounding and not (several and all(stem(table.header[i]) for i in bounding)):
        rivals = (i for i in possible_targets(table) if holds_numbers(table.cells(i)))
        name = table.header[bounding[0]]
        if several or len(bounding) > 1 or stem(name) or any(True for _ in rivals):
            answers = [
                ("It does", "relation_column", name),
                ("It doesn't", "relation_column", NONE),
            ]
            question = f"{name} marks some rows as bounds. Does it apply to {title}{{}}?"
            raise ChoiceNeeded(question, "relation_column", answers[several:])
        table.take("relation_column", bounding[0], of=target)


def take_units(table: TableDraft, target: int) -> None:
    """Those named after the target; else those that aren't named after another column."""
    title, unit = table.header[target], table.draft.columns.unit
    found = [i for i in table.free() if is_units(table, i)]
    own = [i for i in found if stem(table.header[i]) == stem(title)]
    if found and not own:
        rivals = [i for i in table.free() if holds_numbers(table.cells(i))]
        stems = [stem(table.header[i]) for i in rivals if table.header[i]]
        own = [i for i in found if stem(table.header[i]) not in stems]
    if not own:
        return
    table.give(own[0], "units", of=target)
    table.draft.applies("unit")
    cells = [cell for cell in on_rows_with(table, target, own[0]) if unit_key(cell)]
    spelled = {unit_key(cell): cell for cell in reversed(cells)}
    counts = Counter(spelled[unit_key(cell)] for cell in cells).most_common()
    if unit and unit_key(unit) in spelled:
        table.draft.decided["unit"] = unit
    elif counts and (unit or len(counts) > 1):
        name, commonest = table.header[own[0]], counts[0][0]
        problem = f"has no value in {unit}" if unit else "is in mixed units"
        raise ChoiceNeeded(
            f"{title} {problem}: {name} holds {first_few([f'{u} {n}' for u, n in counts], 8)}. "
            "Convert them, or use the rows of one unit{}.",
            "unit",
            [(f"Use the rows in {commonest}", "unit", commonest)],
        )
