"""The scripts that a PyG user would write, as yardsticks for whole commands. They use no MDW.

    python -m benchmarks.pyg_scripts gat MUTAG.zip     ten folds of GAT, at MDW's defaults
    python -m benchmarks.pyg_scripts node Cora         Kipf & Welling's GCN
    python -m benchmarks.pyg_scripts link Cora         their graph auto-encoder

Each evaluates after every epoch, as MDW does, and prints its score and its median epoch.
"""

import json
import sys
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, elu
from torch_geometric.data import Data, InMemoryDataset
from torch_geometric.io import read_planetoid_data, read_tu_data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GAE, GATConv, GCNConv, global_mean_pool
from torch_geometric.transforms import NormalizeFeatures, RandomLinkSplit

EPOCH_SECONDS: list[float] = []


def best_of(epochs: int, epoch: Callable[[], tuple[float, float]]) -> float:
    """The test score of the epoch that validated best."""
    scores = []
    for _ in range(epochs):
        began = time.perf_counter()
        scores.append(epoch())
        EPOCH_SECONDS.append(time.perf_counter() - began)
    return max(reversed(scores), key=lambda both: both[0])[1]


def step(adam: torch.optim.Adam, loss: Tensor) -> None:
    adam.zero_grad()
    loss.backward()
    adam.step()


class GCN(nn.Module):
    def __init__(self, features: int, hidden: int, outputs: int, rate: float) -> None:
        super().__init__()
        self.first = GCNConv(features, hidden, cached=True)
        self.second = GCNConv(hidden, outputs, cached=True)
        self.rate = rate

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        h = self.first(dropout(x, self.rate, self.training), edge_index).relu()
        return self.second(dropout(h, self.rate, self.training), edge_index)


class GAT(nn.Module):
    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        widths = [features, 32, 32, 32, 32]
        self.convs = nn.ModuleList(GATConv(width, 8, heads=4, bias=False) for width in widths)
        self.norms = nn.ModuleList(nn.BatchNorm1d(32) for _ in widths)
        self.head = nn.Linear(32, classes)

    def forward(self, data: Data) -> Tensor:
        h = data.x
        for conv, norm in zip(self.convs, self.norms):
            h = elu(norm(conv(h, data.edge_index)))
        return self.head(dropout(global_mean_pool(h, data.batch), 0.5, self.training))


def node(folder: Path) -> float:
    data = NormalizeFeatures()(read_planetoid_data(str(folder), folder.name))
    model = GCN(data.num_features, 16, int(data.y.max()) + 1, 0.5)
    adam = torch.optim.Adam(model.parameters(), 0.01, weight_decay=5e-4)

    def epoch() -> tuple[float, float]:
        logits = model.train()(data.x, data.edge_index)
        step(adam, cross_entropy(logits[data.train_mask], data.y[data.train_mask]))
        with torch.no_grad():
            right = (model.eval()(data.x, data.edge_index).argmax(dim=1) == data.y).float()
        return float(right[data.val_mask].mean()), float(right[data.test_mask].mean())

    return best_of(200, epoch)


def link(folder: Path) -> float:
    data = read_planetoid_data(str(folder), folder.name)
    split = RandomLinkSplit(0.05, 0.1, True, split_labels=True, add_negative_train_samples=False)
    train, validation, test = split(data)
    model = GAE(GCN(data.num_features, 32, 16, 0))
    adam = torch.optim.Adam(model.parameters(), 0.01)

    def epoch() -> tuple[float, float]:
        z = model.train().encode(train.x, train.edge_index)
        step(adam, model.recon_loss(z, train.pos_edge_label_index))
        with torch.no_grad():
            z = model.eval().encode(train.x, train.edge_index)
        pairs = ((d.pos_edge_label_index, d.neg_edge_label_index) for d in (validation, test))
        first, second = (float(model.test(z, *each)[0]) for each in pairs)
        return first, second

    return best_of(200, epoch)


def gat_fold(train: list[Data], validation: list[Data], test: list[Data], classes: int) -> float:
    model = GAT(train[0].num_features, classes)
    adam = torch.optim.Adam(model.parameters(), 0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(adam, 50)

    @torch.no_grad()
    def accuracy(graphs: list[Data]) -> float:
        right = sum((model.eval()(d).argmax(dim=1) == d.y).sum() for d in DataLoader(graphs, 64))
        return float(right) / len(graphs)

    def epoch() -> tuple[float, float]:
        for data in DataLoader(train, 64, shuffle=True):
            step(adam, cross_entropy(model.train()(data), data.y))
        schedule.step()
        return accuracy(validation), accuracy(test)

    return best_of(50, epoch)


def gat(archive: Path) -> float:
    with TemporaryDirectory() as folder, zipfile.ZipFile(archive) as files:
        files.extractall(folder)
        dataset = InMemoryDataset()
        dataset.data, dataset.slices, _ = read_tu_data(f"{folder}/{archive.stem}", archive.stem)
    graphs, scores = list(dataset.shuffle()), []
    for fold in range(10):
        rest = [graph for i, graph in enumerate(graphs) if i % 10 != fold]
        cut = len(rest) // 10
        scores.append(gat_fold(rest[cut:], rest[:cut], graphs[fold::10], dataset.num_classes))
    return mean(scores)


if __name__ == "__main__":
    torch.manual_seed(0)
    score = {"gat": gat, "node": node, "link": link}[sys.argv[1]](Path(sys.argv[2]))
    print(json.dumps({"score": score, "epoch": median(EPOCH_SECONDS)}))
