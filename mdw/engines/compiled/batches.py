"""A dataset as the kernels take it, from which batches are cut."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from mdw.engines.compiled.colours import colours_of
from mdw.engines.compiled.kernels.arrays import Batch, Messages, Sparse
from mdw.engines.compiled.kernels.rows import number_rows, place_nodes
from mdw.engines.compiled.messages import messages_of
from mdw.engines.learner import Problem
from mdw.tasks.features import encode, encode_edges


def sparse(matrix: csr_array) -> Sparse:
    matrix = matrix.sorted_indices()
    starts, columns = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
    return Sparse(starts, columns, matrix.data.astype(np.float32))


def spans(items: int, most: int) -> list[slice]:
    """Nearly equal batches, as the torch engine cuts them: the longer ones come first."""
    count = -(-items // most)
    size, longer = divmod(items, count)
    return [slice(*ends) for ends in pairwise(i * size + min(i, longer) for i in range(count + 1))]


class Graphs:
    """In a network each node has outputs, so each counts as a graph, and one batch has them all."""

    def __init__(self, problem: Problem) -> None:
        dataset, settings, encoding = problem.dataset, problem.settings, problem.encoding
        nodes, whole_graphs = dataset.node_count, settings.task == "graph"
        starts = dataset.node_starts if whole_graphs else np.arange(nodes + 1)
        self.node_starts, self.sizes = starts.astype(np.uint32), np.diff(starts)
        self.depth = settings.layers
        self.features = encode(dataset, encoding)  # [N, F]
        self.x = sparse(self.features)
        self.messages = messages_of(dataset, encode_edges(dataset, encoding), settings)
        self.heard = np.diff(self.messages.starts[starts])  # how many messages each graph has
        self.colours = np.arange(nodes, dtype=np.uint32)[None]  # in a network, dropout parts them
        if whole_graphs:
            self.colours = colours_of(self.x, self.messages, self.depth)
        self.row_by_colour = np.full(nodes, -1, np.int32)

        # What a node counts for in its graph's read-out.
        divisors = self.sizes if settings.pooling == "mean" else np.ones(len(self.sizes))
        self.shares = (1 / divisors).astype(np.float32)
        members = np.repeat(1 / divisors, self.sizes), np.arange(nodes), starts
        self.pooled_x = sparse(csr_array(members) @ self.features)  # [graphs, F]

    def cut(self, graphs: np.ndarray) -> Batch:
        nodes, messages = int(self.sizes[graphs].sum()), int(self.heard[graphs].sum())
        shape = 1 + self.depth, nodes
        batch = Batch(
            starts=np.empty(len(graphs) + 1, np.uint32),
            nodes=np.empty(nodes, np.uint32),
            messages=Messages(
                starts=np.empty(nodes + 1, np.uint32),
                senders=np.empty(messages, np.uint32),
                scales=np.empty(messages, np.float32),
                types=np.empty(messages, np.int32),
            ),
            row_of=np.empty(shape, np.uint32),
            first=np.empty(shape, np.uint32),
            counts=np.zeros(shape, np.float32),
            rows=np.empty(1 + self.depth, np.uint32),
        )
        place_nodes(graphs, self.node_starts, self.messages, batch)
        number_rows(self.colours, self.row_by_colour, batch)
        return batch
