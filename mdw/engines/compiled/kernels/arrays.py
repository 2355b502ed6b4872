"""The groups of arrays that kernels take."""

from typing import NamedTuple

from mdw.engines.compiled.kernels.jit import Integers, Matrix, Places, PlaceTable, Vector


class Sparse(NamedTuple):
    """A matrix in CSR form. Row i has the entries starts[i] to starts[i + 1]."""

    starts: Places
    columns: Places
    values: Vector


class Messages(NamedTuple):
    """What each node hears. Node v gets the messages starts[v] to starts[v + 1], its own first."""

    starts: Places  # [N + 1]
    senders: Places  # [E]
    scales: Vector  # [E]
    types: Integers  # [E] -1 for none


class Batch(NamedTuple):
    """Some graphs, with a row for each colour. Level 0 is the input, and level l layer l's output.

    A node's place is its position among the batch's n nodes.
    """

    starts: Places  # [B + 1] graph b has the places starts[b] to starts[b + 1]
    nodes: Places  # [n] the dataset's number for the node at each place
    messages: Messages  # between places
    row_of: PlaceTable  # [1 + K, n] each place's row
    first: PlaceTable  # [1 + K, R] each row's first place, which stands for all of them
    counts: Matrix  # [1 + K, R] each row's number of nodes
    rows: Places  # [1 + K] how many rows there are
