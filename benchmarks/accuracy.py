"""Ten-fold accuracy at the default settings, beside the floor it must clear."""

import sys

import mdw
from benchmarks.common import dataset, header, machine, row
from mdw.analysis.summary import score_so_far

FLOORS = {"MUTAG": 0.80, "PROTEINS": 0.70, "IMDB-BINARY": 0.70, "NCI1": 0.74}


def main() -> None:
    print(machine())
    header("Dataset", "GIN", "MDW-GCN", "Majority class", "Floor")
    missed = False
    for name, floor in FLOORS.items():
        data = dataset(name)
        runs = [mdw.train(data, model) for model in ("gin", "mdw-gcn")]
        row(name, *map(score_so_far, runs), f"{data.majority_rate:.1%}", f"{floor:.0%}")
        missed |= any(run.accuracy < floor for run in runs)
    sys.exit("A floor was missed." if missed else 0)


if __name__ == "__main__":
    main()
