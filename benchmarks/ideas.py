"""What the two ideas do in the suite's trained MDW-GCNs, as CSV for the Paper page.

    python -m benchmarks.ideas > ideas.csv && mv ideas.csv data/ideas.csv

It trains any of those runs, with seed 0, that MDW_HOME lacks. Name datasets to take only them.
"""

import sys

import pandas as pd

import mdw
from mdw.api.paper import open_datasets
from mdw.api.planning import run_plan
from mdw.paper.experiments import SUITE, plan_paper, trials


def main(names: list[str]) -> None:
    datasets, tables = open_datasets(set(names)), {}
    for name in filter(datasets.__contains__, names):
        run_plan(plan := plan_paper(trials([name], ["mdw-gcn"], [0]), datasets))
        tables[name] = mdw.inspect_model(plan.specs[0].run).ideas.drop(columns="sentence")
    table = pd.concat(tables, names=["dataset", "row"]).droplevel("row")
    table.round(4).to_csv(sys.stdout, lineterminator="\n")


if __name__ == "__main__":
    main(sys.argv[1:] or list(SUITE))
