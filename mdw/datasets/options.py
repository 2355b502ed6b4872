"""What a user can say about their files, to amend the recipe that looking at them gives."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from mdw.config.fields import setting
from mdw.errors import MDWError

NONE = "-"  # as a column: there is none, whatever the names suggest
Names = str | list[str]  # one column or several; in one text, commas separate them
TRAINING_ONLY = (
    *("target", "target_kind", "threshold", "relation_column", "unit"),
    *("group", "split_column", "keep"),
)
ROLES = {  # the options that name a column, and the role that they give it
    "target": "target",
    "smiles_column": "smiles",
    "edge_from": "edge from",
    "edge_to": "edge to",
    "edge_weight": "edge weight",
    "edge_type": "edge type",
    "graph_id": "graph id",
    "node_id": "node id",
    "node_type": "node type",
    "group": "group",
    "split_column": "split",
    "relation_column": "relation",
}
SEVERAL = ("target", "split_column", "ignore", "keep")  # the options that take several columns


class Columns(BaseModel):
    """Left out, a column is guessed. Flags and widgets are made from these."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    target: Names | None = setting(
        None, "Target", "The column to predict, or several columns of numbers or of yes/no."
    )
    target_kind: Literal["class", "number"] | None = setting(
        None, "Kind of target", "Left out, whole numbers with few values are classes."
    )
    threshold: float | None = setting(None, "Threshold", "Cut a numeric target in two here.")
    smiles_column: str | None = setting(None, "SMILES", "The column that holds the molecule.")
    edge_from: str | None = setting(None, "Edge from", "The column of an edge's one end.")
    edge_to: str | None = setting(None, "Edge to", "The column of an edge's other end.")
    edge_weight: str | None = setting(None, "Edge weight", "The column of an edge's weight.")
    edge_type: str | None = setting(None, "Edge type", "The column of an edge's type.")
    graph_id: str | None = setting(
        None, "Graph id", "The column that says which graph a row is in."
    )
    node_id: str | None = setting(None, "Node id", "The node table's id column.")
    node_type: str | None = setting(
        None, "Node type", "The column of node labels, used as features."
    )
    group: str | None = setting(None, "Group", "A column whose groups a split keeps on one side.")
    split_column: Names | None = setting(
        None, "Split", "The column of train, valid and test or of fold numbers; or the masks."
    )
    relation_column: str | None = setting(
        None, "Relation", "The column of <, = and > that says which targets are only bounds."
    )
    unit: str | None = setting(None, "Unit", "Of targets in mixed units, use those in this one.")
    bipartite: bool | None = setting(
        None,
        "Two sets of ids",
        "Whether an edge's ends are numbered apart, as users and films are.",
    )
    ignore: Names | None = setting(None, "Leave out", "Columns that are not to be used at all.")
    keep: Names | None = setting(
        None,
        "Keep",
        "Columns to take as they are: attributes that look like ids, a drawing or the target, and "
        "ids or classes in which NA is a name.",
    )
    header: bool | None = setting(None, "Header", "Whether the first row names the columns.")
    separator: str | None = setting(None, "Separator", "The character between cells, or tab.")
    decimal: Literal[".", ","] | None = setting(None, "Decimal mark", "A point or a comma.")
    encoding: str | None = setting(
        None, "Encoding", "How the text was saved, such as gbk or cp1252. Left out, it is UTF-8."
    )

    @field_validator("encoding")
    @classmethod
    def is_known(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, UnicodeError):
            raise ValueError(f"{name} is no encoding. Try utf-8, gbk, cp1252 or utf-16") from None
        return name

    @field_validator("separator")
    @classmethod
    def is_one_character(cls, given: str | None) -> str | None:
        found = given and {"tab": "\t", r"\t": "\t", "space": " "}.get(given.lower(), given)
        if found is not None and (len(found) != 1 or found in '"\r\n'):
            raise ValueError("give one character, or tab or space")
        return found

    def named(self) -> dict[str, Names]:
        """The columns that the user chose, by option."""
        return {r: v for r, v in self if v and v != NONE and (r in ROLES or r in SEVERAL)}


def make_columns(**values: Any) -> Columns:
    try:
        return Columns(**values)
    except ValidationError as error:
        first = error.errors()[0]
        raise MDWError(
            f"{first['loc'][0]}: {first['msg'].removeprefix('Value error, ')}."
        ) from None


@dataclass(frozen=True)
class Reading:
    """What is asked of a reader."""

    columns: Columns = field(default_factory=Columns)
    labelled: bool = True  # graphs to predict need no target
    nodes: str = ""  # the name of the node table among the files, where a page must ask for it
    # For graphs to predict: the column that had each role in training.
    trained_with: Mapping[str, str | None] = field(default_factory=dict)


def flag(option: str, value: Any = None) -> str:
    """As it is typed in a command."""
    name = option.replace("_", "-")
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    if value is None:
        return f"--{name}"
    text = ",".join(value) if isinstance(value, list) else str(value)
    return f"--{name} {text}" if re.fullmatch(r"[\w.+-]+|,", text) else f'--{name} "{text}"'


class ChoiceNeeded(MDWError):
    """Reading can go on once the user sets `choice`, a field of Columns.

    The last {} in the text is where a command names the flag. A page shows `sentence` instead,
    and a button for each of the `answers`: its words, an option, and that option's value.
    """

    def __init__(
        self,
        text: str,
        choice: str = "",
        answers: Sequence[tuple[str, str, Any]] = (),
        more: str = "",
    ) -> None:
        flags = ", or ".join(flag(*answer[1:]) for answer in answers) or flag(choice)
        before, _, after = text.rpartition("{}")
        super().__init__(f"{before} ({flags}{more}){after}" if before else text)
        self.sentence = before + after
        self.choice = choice
        self.answers = answers
