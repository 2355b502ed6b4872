"""What a user can say about their files, where the column names don't make it plain."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from mdw.config.fields import setting
from mdw.datasets.dataset import Rejected
from mdw.errors import MDWError

NONE = "-"  # as a column: there is none, whatever the names suggest
Names = str | list[str]  # one column or several; in one text, commas separate them
TRAINING_ONLY = ("target", "target_kind", "threshold", "group", "keep")
NOT_COLUMNS = ("target_kind", "threshold", "encoding")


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
    ignore: Names | None = setting(None, "Leave out", "Columns that are not to be used at all.")
    keep: Names | None = setting(
        None, "Keep", "Node attributes to use though they look like ids, a drawing or the target."
    )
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

    def named(self) -> dict[str, Names]:
        """The columns that the user chose, by role."""
        return {r: v for r, v in self if v and v != NONE and r not in NOT_COLUMNS}


def make_columns(**values: Any) -> Columns:
    try:
        return Columns(**values)
    except ValidationError as error:
        first = error.errors()[0]
        raise MDWError(
            f"{first['loc'][0]}: {first['msg'].removeprefix('Value error, ')}."
        ) from None


class Reading:
    """One reading of some files: the user's choices going in, and what was found coming out."""

    def __init__(self, columns: Columns | None = None, labelled: bool = True) -> None:
        self.columns = columns or Columns()
        self.labelled = labelled  # graphs to predict need no target
        self.trained_with: dict[str, str | None] = {}  # for graphs to predict: the run's `found`
        self.found: dict[str, str | None] = {}  # the column taken for each role that applies
        self.targets: list[str] = []  # the columns read as targets
        self.numeric_targets = False  # whether those hold numbers, be they classes or not
        self.set_aside: list[str] = []  # columns of numbers that don't look like features
        self.headers: list[str] = []
        self.notes: list[str] = []
        self.rejected: list[Rejected] = []

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def saw(self, header: list[str]) -> None:
        self.headers = list(dict.fromkeys([*self.headers, *filter(None, header)]))


class ChoiceNeeded(MDWError):
    """Reading can go on once the user sets `choice`, a field of Columns, perhaps to `suggestion`.

    The last {} in the text is where a command names the flag. A page shows `sentence` instead.
    """

    def __init__(self, text: str, choice: str = "", suggestion: Any = None, more: str = "") -> None:
        flag = "--" + choice.replace("_", "-")
        if isinstance(suggestion, list):
            flag += f' "{",".join(suggestion)}"'
        elif suggestion is not None:
            flag += f" {suggestion}"
        before, _, after = text.rpartition("{}")
        super().__init__(f"{before} ({flag}{more}){after}" if before else text)
        self.sentence = before + after
        self.choice = choice
        self.suggestion = suggestion
