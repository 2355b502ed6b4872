"""The steps that show stored experiments. Tests hold each title's conclusion to the results."""

from mdw.comparison.verdicts import Overall
from mdw.config.models import MODELS, SMOOTHING
from mdw.figures.tour_charts import Line, Row, dataset_dots, depth_lines, picture, score_bars
from mdw.figures.tour_graphs import Picture
from mdw.paper.findings import EFFECTS, effect
from mdw.paper.ideas import stored_ideas
from mdw.paper.results import stored, suite_families
from mdw.reports.tour.step import Step
from mdw.teaching.playground import evidence
from mdw.teaching.playground.evidence import Point
from mdw.teaching.stored_sweep import Score, StoredSweep, cora_sweep

MEASURED = "Measured in advance"
DEEPEST = {
    "textbook": "Textbook GCN",
    "eased": "GCN, with easier training",
    "gin": "GIN",
    "mdw-gcn": "MDW-GCN",
}


def score_row(name: str, score: Point) -> Row:
    mean, spread = score.mean, score.spread
    label = f"{mean:.0%} ± {100 * spread:.{int(spread < 0.01)}f}"
    return Row(name, MODELS[score.model].colour, mean, label, (mean - spread, mean + spread))


def accuracy() -> Step:
    names = {"gin": "GIN", "counts": "Just counting atoms", "majority": "Always saying yes"}
    scores = {point.model: point for point in evidence.stored().tour}
    molecules = stored().datasets.set_index("dataset").graphs["MUTAG"]
    return Step(
        "accuracy",
        "Does it work?",
        "We test it on molecules that training never saw. The share of right answers is its "
        f"**accuracy**. GIN gets {scores['gin'].mean:.0%}. But simply counting each kind of atom "
        f"gets {scores['counts'].mean:.0%}, so always compare.",
        picture(
            score_bars([score_row(name, scores[key]) for key, name in names.items()], "Accuracy"),
            "Does this molecule damage DNA?",
            f"{MEASURED} on {molecules} molecules. ± is the usual spread between tests.",
        ),
    )


def line_of(points: list[Score], name: str, named_at: int, above: bool) -> Line:
    scores = {point.layers: point.mean for point in points}
    return Line(name, MODELS[points[0].model].colour, scores, named_at, above)


def depth() -> list[Step]:
    sweep = cora_sweep()
    gcn = sweep.line("gcn")
    best, deep = max(gcn, key=lambda point: point.mean), gcn[-1]
    plain = line_of(gcn, "GCN", 4, above=False)
    alone = line_of(sweep.line(SMOOTHING), "Averaging alone", deep.layers, above=True)
    seen = plain._replace(scores={point.layers: point.training for point in gcn})
    once = f"{MEASURED}, with one training for each dot."

    def on_new_papers(*lines: Line) -> Picture:
        return picture(
            depth_lines(lines, (1 / sweep.topics, sweep.test_guess)),
            "Naming the topics of new papers",
            f"{once} Guessing goes from a random topic to always the commonest.",
        )

    return [
        Step(
            "fall",
            "A deep textbook GCN fails",
            f"**Cora** is a graph of {sweep.papers:,} papers, joined by citations. GCN names each "
            f"paper's topic. Its accuracy falls from {best.mean:.0%} with {best.layers} layers to "
            f"{deep.mean:.0%} with {deep.layers} layers. Is over-smoothing to blame?",
            on_new_papers(plain),
            "gcn",
        ),
        Step(
            "averaging",
            "Over-smoothing is not the main cause",
            "Let the layers only average, with no parameters, and learn just which states mean "
            f"which topic. After {deep.layers} rounds, accuracy is still "
            f"{alone.scores[deep.layers]:.0%}. Unlike the tiny graph, Cora's {sweep.papers:,} "
            "nodes haven't washed out yet.",
            on_new_papers(plain, alone),
        ),
        Step(
            "training",
            "It is training that fails",
            f"With {best.layers} layers, GCN gets {best.training:.0%} of its own training examples "
            f"right. With {deep.layers}, it gets {deep.training:.0%}, which is guessing among "
            f"their {sweep.topics} equally common topics. Training never finds good parameters "
            "for so many layers.",
            picture(
                depth_lines([seen], (sweep.training_guess, sweep.training_guess)),
                "Naming the topics of the papers that it trained on",
                once,
            ),
        ),
        remedy(sweep),
    ]


def remedy(sweep: StoredSweep) -> Step:
    rows = [score_row(name, sweep.deepest[key]) for key, name in DEEPEST.items()]
    eased = sweep.deepest["eased"]
    return Step(
        "normalisation",
        "Easier training helps",
        "Textbook training randomly erases parts of the states. Stop that, add **normalisation**, "
        f"which rescales them, and GCN recovers to {eased.mean:.0%}, with the same averaging. On "
        "Cora, deep GIN holds up, but deep MDW-GCN fails too.",
        picture(
            score_bars(rows, "Accuracy"),
            f"New papers again, with {eased.layers} layers",
            f"{MEASURED}: the average ± spread of {sweep.seeds} trainings. The GCN on MDW's Home "
            "page has normalisation and reads molecules, and there it doesn't fail.",
        ),
    )


def switched_off() -> Step:
    """Sets that hold the same graphs count once, as on the Paper page."""
    fusion, weights = (
        table.changed[~table.index.map(suite_families()).duplicated()] for table in stored_ideas()
    )
    rows = [
        Row(
            name,
            MODELS[key].colour,
            each.median(),
            f"{each.median():.0%} of answers change",
            each=each.tolist(),
        )
        for name, key, each in (
            ("Degree weights off", "d-gcn", weights),
            ("Fusion off", "a-gcn", fusion),
        )
    ]
    return Step(
        "switched-off",
        "Are the two ideas used?",
        f"Switch off a trained MDW-GCN's fusion, and typically only {fusion.median():.0%} of its "
        f"answers change, for better or worse. Without degree weights, {weights.median():.0%} "
        "change, so it uses those. But does it beat GIN?",
        picture(
            dataset_dots(rows, "Answers that change", tickformat=".0%", rangemode="tozero"),
            "Switching an idea off after training",
            f"{MEASURED}. Dots: {len(fusion)} collections of graphs. Diamond: the middle one.",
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
            f"{MEASURED}. Dots: the collections. Diamond: their average. Bar: where the true "
            "average likely lies. Every bar includes 0.",
        ),
    )
