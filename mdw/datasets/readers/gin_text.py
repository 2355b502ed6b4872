"""The text format of DGCNN and GIN.

The number of graphs; then for each graph a line "nodes class", and for each of its nodes a line
"label degree neighbours… attributes…". Nodes count from 0 within their graph.
"""

from array import array
from collections.abc import Iterator

import numpy as np

from mdw.config.limits import MAX_TABLE_BYTES
from mdw.datasets.assembly import assemble
from mdw.datasets.catalogue import describe
from mdw.datasets.dataset import Dataset
from mdw.datasets.options import Reading
from mdw.datasets.readers.files import File, check_size
from mdw.datasets.readers.report import Report
from mdw.datasets.readers.rows import Rows, is_number, plain_label, spellings, unquoted
from mdw.datasets.readers.table import Table
from mdw.datasets.readers.tables import listed_targets
from mdw.errors import MDWError


class Lines:
    """The file's lines as words, remembering where we are."""

    def __init__(self, file: File) -> None:
        rows = Rows(file)
        rows.heading = rows.count_heading()
        self.lines: Iterator[tuple[int, str]] = rows.numbered()
        self.number = 0

    def __next__(self) -> list[str]:
        self.number, line = next(self.lines)
        return [unquoted(word) for word in line.split()]


def is_gin_text(file: File) -> bool:
    """It starts with a lone count, where a table would have two columns."""
    if file.suffix != ".txt":
        return False
    return is_number(unquoted(next(Lines(file).lines, (0, ""))[1]))


def read_gin_text(file: File, reading: Reading, report: Report) -> Dataset:
    check_size(file.name, [file], MAX_TABLE_BYTES)
    lines = Lines(file)
    try:
        dataset = parse(lines, file, reading, report)
    except StopIteration:
        raise MDWError(f"{file.name} ends at line {lines.number}, before its last graph.") from None
    except ValueError as error:
        raise MDWError(
            f"{file.name}, line {lines.number}, is not in the GIN text format: {error}."
        ) from None
    if extra := next(lines.lines, None):
        raise MDWError(f"{file.name}, line {extra[0]}: more graphs than the first line announces.")
    return describe(dataset)


def whole_number(word: str, below: float = np.inf) -> int:
    if not (word := plain_label(word)).isdecimal() or int(word) >= below:
        raise ValueError(f"{word[:30]!r} is not a possible count or node")
    return int(word)


def next_words(lines: Lines, expected: str) -> list[str]:
    if len(found := next(lines)) != len(expected.split(" and ")):
        raise ValueError(f"expected {expected}")
    return found


def parse(lines: Lines, file: File, reading: Reading, report: Report) -> Dataset:
    owners, edges, attributes = array("i"), array("i"), array("d")
    classes, labels = [], []
    width = None
    for graph in range(whole_number(next_words(lines, "the number of graphs")[0])):
        count, label = next_words(lines, "a node count and a class")
        first = len(owners)
        size = whole_number(count)
        classes.append((lines.number, [label]))
        for node in range(first, first + size):
            label, *rest = next(lines)
            degree = whole_number(rest[0] if rest else "", below=len(rest))
            for word in rest[1 : degree + 1]:
                edges.extend((node, first + whole_number(word, below=size)))
            numbers = [float(word) for word in rest[degree + 1 :]]
            width = len(numbers) if width is None else width
            if len(numbers) != width or not all(abs(number) < 1e38 for number in numbers):
                raise ValueError("the attributes don't match the first node's, or aren't numbers")
            attributes.extend(numbers)
            owners.append(graph)
            labels.append(label)
    if not owners:
        raise ValueError("there are no nodes")
    labels = list(map(spellings(labels).__getitem__, labels))
    return assemble(
        file.path.stem,
        np.array(owners),
        np.array(edges).reshape(-1, 2),
        listed_targets(Table.of(file.name, ["class"], classes), reading, report),
        # One label for all is this format's "none"; but a graph to predict may be all carbon.
        [labels] if len(set(labels)) > 1 or not reading.labelled else [],
        np.array(attributes).reshape(-1, width) if width else None,
    )
