"""GIN and MDW-GCN as a competent PyG user writes them: the yardstick for MDW's speed.

Network, batches, optimiser, schedule and evaluation are the same as MDW's.
"""

import copy
import time

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, cross_entropy
from torch_geometric.data import Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GINConv, MessagePassing, global_add_pool
from torch_geometric.utils import degree, to_undirected

from mdw.config.settings import Settings
from mdw.datasets.dataset import Dataset
from mdw.tasks.encoding import fit_encoding
from mdw.tasks.features import encode, encode_edges
from mdw.tasks.splits import Split

WIDE = 1000


def as_graphs(dataset: Dataset, settings: Settings) -> list[Data]:
    """With the inputs that MDW uses at these settings. Making them is never timed."""
    encoding = fit_encoding(dataset, settings, np.arange(len(dataset)))
    rows, types = encode(dataset, encoding), encode_edges(dataset, encoding).types
    # Nobody writes out a one-hot of 40,000 columns: they look its position up in an Embedding.
    x = rows.indices.astype(np.int64) if encoding.width > WIDE else rows.toarray()
    graphs = []
    for g, target in enumerate(dataset.targets):
        nodes, edges = (
            slice(*dataset.node_starts[g : g + 2]),
            slice(*dataset.edge_starts[g : g + 2]),
        )
        pairs = torch.tensor(dataset.edges[edges].T - nodes.start).long()
        kinds = None if types is None else torch.tensor(types[edges]).long()
        pairs, kinds = to_undirected(pairs, kinds, num_nodes=int(dataset.sizes[g]))
        graphs.append(Data(torch.tensor(x[nodes]), pairs, kinds, y=torch.tensor(target).long()))
    return graphs


def mlp(features: int, width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(features, width, bias=False),
        nn.BatchNorm1d(width),
        nn.ReLU(),
        nn.Linear(width, width, bias=False),
        nn.BatchNorm1d(width),
        nn.ReLU(),
    )


class BondConv(MessagePassing):
    """GIN, in which each bond type's learned vector scales the message."""

    def __init__(self, features: int, width: int, types: int) -> None:
        super().__init__(aggr="sum")
        layers = mlp(features, width)
        self.first, self.rest = layers[0], layers[1:]
        self.vectors = nn.Parameter(torch.ones(types, width))

    def forward(self, x: Tensor, edge_index: Tensor, edge_type: Tensor) -> Tensor:
        z, scale = self.first(x), self.vectors.index_select(0, edge_type)
        return self.rest(z + self.propagate(edge_index, z=z, scale=scale))

    def message(self, z_j: Tensor, scale: Tensor) -> Tensor:
        return scale * z_j


class Network(nn.Module):
    def __init__(self, settings: Settings, features: int, classes: int, types: int) -> None:
        super().__init__()
        self.spec = settings.spec
        widths = [features] + [settings.hidden] * (settings.layers - 1)
        self.convs = nn.ModuleList(
            BondConv(width, settings.hidden, types)
            if types
            else GINConv(mlp(width, settings.hidden))
            for width in widths
        )
        self.embedding = nn.Embedding(features, settings.hidden) if features > WIDE else None
        if self.embedding:  # it stands for the first Linear
            self.convs[0] = GINConv(mlp(settings.hidden, settings.hidden)[1:])
        self.dropout = nn.Dropout(settings.dropout)
        self.heads = nn.Linear(settings.layers * settings.hidden, classes)
        self.input_head: nn.Module = (
            nn.Embedding(features, classes)
            if self.embedding
            else nn.Linear(features, classes, False)
        )

    def forward(self, data: Data) -> Tensor:
        x, edge_index, batch, graphs = data.x, data.edge_index, data.batch, data.num_graphs
        bonds = () if data.edge_attr is None else (data.edge_attr,)
        if self.spec.degree_weights:
            weights = 1 + degree(edge_index[1], len(x)).unsqueeze(1)
        h, states = self.embedding(x) if self.embedding else x, []
        for conv in self.convs:
            h = conv(weights * h if self.spec.degree_weights else h, edge_index, *bonds)
            states.append(h)
        if self.spec.reads == "fused":
            total = sum(states[1:], states[0])
            states = [cosine_similarity(h, total).unsqueeze(1) * h for h in states]
        pooled = torch.cat([global_add_pool(h, batch, graphs) for h in states], dim=1)
        return self.heads(self.dropout(pooled)) + global_add_pool(self.input_head(x), batch, graphs)


class Trainer:
    def __init__(
        self, graphs: list[Data], settings: Settings, split: Split, seed: int, device: str
    ) -> None:
        torch.manual_seed(seed)
        self.graphs, self.settings, self.split, self.device = graphs, settings, split, device
        self.random = np.random.RandomState(seed)
        classes = max(int(graph.y) for graph in graphs) + 1
        types = 0
        if graphs[0].edge_attr is not None:
            types = int(torch.cat([graph.edge_attr for graph in graphs]).max()) + 1
        features = graphs[0].num_features
        if graphs[0].x.dim() == 1:
            features = int(torch.cat([graph.x for graph in graphs]).max()) + 1
        self.network = Network(settings, features, classes, types).to(device)
        self.adam = torch.optim.Adam(self.network.parameters(), lr=settings.learning_rate)
        self.schedule = torch.optim.lr_scheduler.CosineAnnealingLR(self.adam, settings.epochs)

    def loader(self, ids: np.ndarray) -> DataLoader:
        batches = np.array_split(ids, -(-len(ids) // self.settings.batch_size))
        return DataLoader(self.graphs, batch_sampler=[batch.tolist() for batch in batches])

    def train_epoch(self) -> None:
        self.network.train()
        for data in self.loader(self.random.permutation(self.split.train)):
            data = data.to(self.device)
            self.adam.zero_grad()
            cross_entropy(self.network(data), data.y).backward()
            self.adam.step()
        self.schedule.step()

    @torch.no_grad()
    def accuracy(self, ids: np.ndarray) -> float:
        self.network.eval()
        batches = (data.to(self.device) for data in self.loader(ids))
        return float(sum((self.network(d).argmax(dim=1) == d.y).sum() for d in batches)) / len(ids)

    def epoch_seconds(self) -> list[float]:
        """Of each epoch with its evaluation."""
        times = []
        for _ in range(self.settings.epochs):
            started = time.perf_counter()
            self.train_epoch()
            self.accuracy(self.split.validation), self.accuracy(self.split.test)
            times.append(time.perf_counter() - started)
        return times

    def fit(self) -> float:
        """Train every epoch, and give the test accuracy of the one that validated best."""
        best = -1.0
        for _ in range(self.settings.epochs):
            self.train_epoch()
            validation = self.accuracy(self.split.validation)
            test = self.accuracy(self.split.test)
            if validation >= best:
                best = validation
                score = test
                self.kept = copy.deepcopy(self.network.state_dict())
        return score
