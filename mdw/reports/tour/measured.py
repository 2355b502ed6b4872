"""The steps that show stored experiments. Tests hold each title's conclusion to the results."""

import pandas as pd

from mdw.comparison.verdicts import Overall
from mdw.config.models import MODELS, SMOOTHING
from mdw.figures.tour_charts import Line, Row, dataset_dots, depth_lines, picture, score_bars
from mdw.figures.tour_graphs import Picture
from mdw.paper.findings import EFFECTS, effect
from mdw.paper.ideas import stored_ideas
from mdw.paper.results import stored, suite_families
from mdw.reports.tour.step import Step
from mdw.teaching.stored_sweep import cora_sweep

NORMALISED = "#B07AE0"  # no model has this colour


def accuracy() -> Step:
    names = {"gin": "GIN", "counts": "Just counting atoms", "majority": "Always saying yes"}
    results = stored()
    scores = results.scores[results.scores.dataset == "MUTAG"].groupby("variant").score
    mean, sd = scores.mean(), scores.std()
    rows = [
        Row(
            name,
            MODELS[key].colour,
            mean[key],
            f"{mean[key]:.0%} ± {100 * sd[key]:.0f}",
            (mean[key] - sd[key], mean[key] + sd[key]),
        )
        for key, name in names.items()
    ]
    molecules = results.datasets.set_index("dataset").graphs["MUTAG"]
    return Step(
        "accuracy",
        "Does it work?",
        "We test it on molecules that training never saw. The share of right answers is its "
        f"**accuracy**. GIN gets {mean['gin']:.0%}. But simply counting each kind of atom gets "
        f"{mean['counts']:.0%}, so always compare.",
        picture(
            score_bars(rows, "Accuracy"),
            "Does this molecule damage DNA?",
            f"Stored results on {molecules} molecules. ± is the usual spread between tests.",
        ),
    )


def line_of(rows: pd.DataFrame, name: str, colour: str, named_at: int, above: bool) -> Line:
    return Line(name, colour, rows["mean"].to_dict(), rows.spread.tolist(), named_at, above)


def depth() -> list[Step]:
    sweep = cora_sweep()
    by_line = dict(list(sweep.points.set_index("layers").groupby("line")))
    gcn, normalised = by_line["GCN"], by_line["GCN with normalisation"]
    smoothed = by_line[MODELS[SMOOTHING].label]
    best, deep = int(gcn["mean"].idxmax()), int(gcn.index.max())
    mended = int((normalised["mean"] - gcn["mean"]).idxmax())
    plain = line_of(gcn, "GCN", MODELS["gcn"].colour, mended // 2, above=False)
    alone = line_of(smoothed, "Averaging alone", MODELS[SMOOTHING].colour, deep, above=True)
    eased = line_of(normalised, "With normalisation", NORMALISED, mended, above=True)
    seen = Line(
        "On its training<br>examples", plain.colour, gcn.training.to_dict(), None, mended, True
    )

    def lines(*shown: Line) -> Picture:
        return picture(
            depth_lines(shown, sweep.trivial[0], "Best blind guess"),
            "Naming a paper's topic in the Cora graph",
            "Stored results, one run at each depth. Bands: the test's uncertainty.",
        )

    return [
        Step(
            "fall",
            "A deep GCN fails",
            "Here nodes are papers, edges are citations, and GCN names each paper's topic. Its "
            f"accuracy falls from {plain.scores[best]:.0%} with {best} layers to "
            f"{plain.scores[deep]:.0%} with {deep}. Is over-smoothing to blame?",
            lines(plain),
            "gcn",
        ),
        Step(
            "averaging",
            "Over-smoothing is not the main cause",
            "Average just as often, but leave out the layers' parameters, and train only the final "
            f"answer. After {deep} rounds, accuracy is still {alone.scores[deep]:.0%}. So the "
            "averaging does little harm here.",
            lines(plain, alone),
        ),
        Step(
            "training",
            "It is training that fails",
            f"With {best} layers, GCN gets {seen.scores[best]:.0%} of its own training examples "
            f"right. With {deep}, it gets {seen.scores[deep]:.0%}, no better than guessing. "
            "Training never finds good parameters for so many layers.",
            lines(plain._replace(name="On new<br>papers"), seen._replace(dash="dash")),
        ),
        Step(
            "normalisation",
            "Easier training delays the fall",
            "**Normalisation** rescales the states in every layer, which eases training. At "
            f"{mended} layers it lifts GCN from {plain.scores[mended]:.0%} to "
            f"{eased.scores[mended]:.0%}, with the same averaging. GIN and MDW-GCN have it built "
            "in.",
            lines(plain, eased),
        ),
    ]


def switched_off() -> Step:
    """Sets that hold the same graphs count once, as on the Paper page."""
    fusion, weights = (
        table.changed[~table.index.map(suite_families()).duplicated()] for table in stored_ideas()
    )
    rows = [
        Row(name, MODELS[key].colour, each.median(), f"{each.median():.0%}", each=each.tolist())
        for name, key, each in (
            ("Degree weights off", "d-gcn", weights),
            ("Fusion off", "a-gcn", fusion),
        )
    ]
    return Step(
        "switched-off",
        "Are the two ideas used?",
        f"In a trained MDW-GCN, switching off fusion typically changes only {fusion.median():.0%} "
        f"of the answers. Switching off degree weights changes {weights.median():.0%}, so it uses "
        "those. But does it beat GIN, which never had them?",
        picture(
            dataset_dots(rows, "Answers that change", tickformat=".0%", rangemode="tozero"),
            "Switching an idea off after training",
            f"Stored results. Dots: {len(fusion)} collections of graphs. Diamond: the middle one.",
        ),
    )


def gain_row(variant: str, overall: Overall) -> Row:
    """In percentage points."""
    assert overall.shown
    mean, half = 100 * overall.shown.mean, 100 * overall.shown.half_width
    label = f"{mean:+.1f} ± {half:.1f}".replace("-", "−")
    interval, gaps = (mean - half, mean + half), (100 * overall.gaps).tolist()
    return Row(EFFECTS[variant], MODELS[variant].colour, mean, label, interval, gaps)


def verdict() -> Step:
    rows = [gain_row(key, found) for key in EFFECTS if (found := effect(stored(), key))]
    count = len(rows[0].each)
    reach = 1.1 * max(abs(gap) for row in rows for gap in row.each)
    return Step(
        "verdict",
        "Did it help? Not\N{NO-BREAK SPACE}measurably.",
        f"We trained GIN with and without each idea on {count} collections of graphs. Neither "
        "degree weights nor fusion raised its accuracy, alone or together. We tested our reading "
        "of the ideas, not their authors' code.",
        picture(
            dataset_dots(rows, "← worse than GIN | better →", range=[-reach, reach]),
            "Accuracy gained, in percentage points",
            "Stored results. Dots: the collections. Diamond: their average. Bar: where the true "
            "average likely lies. Every bar includes 0.",
        ),
    )
