"""Tables as text. Whatever a dataset or class is called, it stays text in each format."""

import re
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from mdw.comparison.comparison import Comparison
from mdw.datasets.readers.rows import is_number
from mdw.store.naming import unlearned_words
from mdw.tasks.metrics import METRICS
from mdw.words import counted

LATEX = {c: "\\" + c for c in "&%$#_{}"} | {c: f"${c}$" for c in "<>|"}
LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX |= {"±": r"$\pm$", "ε": r"$\varepsilon$", "²": "$^2$", "ß": r"\ss{}", "ø": r"\o{}"}
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc"))

MOST_COLUMNS = 3  # of datasets; more become the rows

Escape = Callable[[str], str]


class Emphasis(NamedTuple):
    best: str
    worse: str


MARKDOWN = Emphasis("**{}**", "{} †")
PLAIN = Emphasis("{} *", "{} †")
TEX = Emphasis(r"\textbf{{{}}}", r"{}$^\dagger$")
CSV_ROWS = 5000  # that are written at once


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~&$#!])", r"\\\1", " ".join(text.split()))


def latex_text(text: str) -> str:
    """Compiles with plain pdflatex. A character that has no command becomes its code point."""

    def spell(character: str) -> str:
        letter, *marks = list(unicodedata.normalize("NFD", character))
        if len(marks) == 1 and marks[0] in ACCENTS and letter.isascii():
            return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
        printable = character if " " <= character <= "~" else f"[U+{ord(character):04X}]"
        return LATEX.get(character, printable)

    return "".join(map(spell, unicodedata.normalize("NFC", " ".join(text.split()))))


def csv_parts(table: pd.DataFrame) -> Iterator[str]:
    """A spreadsheet would run a cell that starts with = + - or @, so such text gets a quote."""

    def inert(cell: Any) -> Any:
        risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if risky and not is_number(cell) else cell

    def lines(first: int) -> str:
        # Python writes a float as numpy does, in half the time but with more memory.
        part = table.iloc[first : first + CSV_ROWS].astype(object)
        return part.to_csv(index=False, header=not first, lineterminator="\n")

    table = table.apply(lambda c: c if c.dtype.kind == "f" else c.map(inert)).rename(columns=inert)
    return map(lines, range(0, len(table) or 1, CSV_ROWS))


def csv_text(table: pd.DataFrame) -> str:
    return "".join(csv_parts(table))


def csv_file(table: pd.DataFrame) -> bytes:
    """With the byte-order mark that Excel needs to read it as UTF-8."""
    return b"".join([BOM_UTF8, *map(str.encode, csv_parts(table))])


def score_text(row: Any, optimistic: bool = False) -> str:
    """From a row of Comparison.summary."""
    if pd.isna(row.mean):
        return "…" if row.finished < row.folds else "n/a"
    number = METRICS[row.metric].number
    text = METRICS[row.metric].with_spread(row.mean, row.sd)
    if optimistic:
        text = f"{number(row.optimistic)} ({number(row.optimistic - row.mean, signed=True)})"
    if row.unlearned:
        text += f" ({unlearned_words(row.unlearned)})"
    return text if row.scored == row.folds else f"{text} ({row.scored} of {row.folds} folds)"


def span(values: pd.Series, form: str) -> str:
    ends = dict.fromkeys(f"{value:{form}}" for value in (values.min(), values.max()))
    return " to ".join(ends) if values.count() else ""


def score_grid(
    comparison: Comparison,
    escape: Escape = str,
    marks: Emphasis = MARKDOWN,
    optimistic: bool = False,
    costs: bool = True,
    absent: str = "",
) -> list[list[str]]:
    """The comparison as cells, header first. Rows are models, or datasets if there are many."""
    table, benchmarks = comparison.summary, comparison.datasets
    cells = {}
    for row in table.itertuples():
        mark = marks.best if row.best else marks.worse if row.worse else "{}"
        text = escape(score_text(row, optimistic))
        cells[row.dataset, row.entry] = text if optimistic else mark.format(text)
    mixed = len({benchmark.metric for benchmark in benchmarks.values()}) > 1
    titles = [escape(on.name + f" ({on.metric.title})" * mixed) for on in benchmarks.values()]
    grid = [["Model", *titles]]
    for key, entry in comparison.entries.items():
        grid.append([escape(entry.name), *(cells.get((on, key), absent) for on in benchmarks)])
    if len(benchmarks) > MOST_COLUMNS:
        grid[0][0] = "Dataset"
        return [list(column) for column in zip(*grid)]
    if costs:
        grid[0] += ["Parameters", "Seconds a fold"]
        for line, key in zip(grid[1:], comparison.entries):
            rows = table[table.entry == key]
            line += [span(rows.parameters, ",.0f"), span(rows.seconds, ".2f")]
    return grid


def caption(comparison: Comparison, best: str = "Bold", optimistic: bool = False) -> str:
    metrics = dict.fromkeys(benchmark.metric for benchmark in comparison.datasets.values())
    scores = " or ".join(metric.heading + " in %" * metric.percent for metric in metrics)
    if optimistic:
        return (
            f"Optimistic: {scores} at the epoch that does best on the test folds, as the GIN paper "
            "reports it. In brackets, the change that this peek brings."
        )
    weighted = ", each weighted by its size" * comparison.weighted
    return (
        f"{scores}, mean ± SD over the test parts of {comparison.splits()}{weighted}. {best} marks "
        "the best mean, and † what is shown to be worse than it."
    )


def correction(comparisons: int) -> str:
    more = f" and for {counted(comparisons, 'comparison')}" if comparisons > 1 else ""
    return f"Intervals are 95%, corrected for overlapping folds{more}."


def ranks_sentence(comparison: Comparison) -> str:
    ranks = [
        f"{comparison.entries[str(e)].name} {rank:.1f}" for e, rank in comparison.ranks().items()
    ]
    return f"Mean ranks, where 1 is the best: {', '.join(ranks)}." if ranks else ""


def markdown_table(grid: list[list[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in grid]
    return "\n".join([lines[0], "|---" * len(grid[0]) + "|", *lines[1:]]) + "\n"


def latex_table(comparison: Comparison) -> str:
    """A tabular that needs no package."""
    grid = score_grid(comparison, latex_text, TEX)
    head, *body = ("{}" + " & ".join(row) + r" \\" for row in grid)  # {} shields a leading [
    opening = r"\begin{tabular}{l" + "r" * (len(grid[0]) - 1) + "}"
    return "\n".join([opening, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])
