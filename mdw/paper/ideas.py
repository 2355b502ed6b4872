"""What the two ideas do in the suite's trained models, as `benchmarks/ideas.py` stored it."""

from functools import cache

import pandas as pd

from mdw.home import APP_FOLDER
from mdw.paper.results import suite_families


@cache
def stored_ideas() -> tuple[pd.DataFrame, pd.DataFrame]:
    """For fusion and for degree weights, a row for each dataset."""
    table = pd.read_csv(APP_FOLDER / "data" / "ideas.csv", index_col="dataset")
    return table[table.idea == "fusion"], table[table.idea == "degree weights"]


def reasons() -> list[str]:
    """Medians, in which sets that hold the same graphs count once."""
    fusion, degrees = (t[~t.index.map(suite_families()).duplicated()] for t in stored_ideas())

    def effect(table: pd.DataFrame) -> str:
        points = 100 * (table.score_off - table.score).median()
        changed = f"{table.changed.median():.1%} of its held-out predictions"
        return f"{changed}, and its accuracy by {points:+z.1f} points"

    return [
        f"As a median over {len(fusion)} datasets, switching fusion off in a trained MDW-GCN "
        f"changes {effect(fusion)}. Switching degree weights off changes {effect(degrees)}.",
        f"The mean fusion coefficient is {fusion.coefficient.median():.2f}, and "
        f"{fusion.shuffled.median():.2f} after shuffling each layer's channels, which leaves only "
        f"chance agreement. It correlates at {fusion.length_correlation.median():.2f} with the "
        "layer's share of the length of a node's states.",
    ]
