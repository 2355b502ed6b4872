"""The findings as Markdown. The Paper page and docs/results.md both show these."""

import pandas as pd

from mdw.comparison.verdicts import MIN_DATASETS, Overall, Verdict
from mdw.paper import findings
from mdw.paper.causes import GRAPHS, KNOBS, NODES
from mdw.paper.claims import CLAIMS, TALLY, Judgement, judge
from mdw.paper.experiments import (
    ABLATION,
    DEPTH_SETS,
    DEVELOPMENT,
    OTHER_SETS,
    PAPER_SETS,
    PARTS,
    PTC_HELP,
    READINGS,
    SUITE,
    TABLE_MODELS,
    VARIANTS,
)
from mdw.paper.ideas import reasons, stored_ideas
from mdw.paper.results import Results
from mdw.reports.tables import caption, markdown_table, ranks_sentence, score_grid
from mdw.tasks.metrics import METRICS
from mdw.words import counted, in_a_row

NOT_RUN = "not run"
NOTHING = "Not run.\n"
PUBLISHED = [
    ["Published elsewhere", "MUTAG", "PTC", "PROTEINS", "IMDB-BINARY", "NCI1"],
    ["GIN-0, Xu et al. 2019 (best epoch, tuned)", "89.4", "64.6", "76.2", "75.1", "82.7"],
    ["WL, Xu et al. 2019", "90.4", "59.9", "75.0", "73.8", "86.0"],
    ["GIN, Errica et al. 2020 (held-out test)", "", "", "73.3", "71.2", "80.0"],
    ["GraphSAGE, Errica et al. 2020", "", "", "73.0", "68.8", "76.0"],
    ["Blind to structure, Errica et al. 2020", "", "", "75.8", "70.8", "69.8"],
    ["WL, Morris et al. 2020 (held-out test)", "", "", "72.6", "72.4", "84.2"],
]
OUR_READING = (
    "We had only the paper's prose, so the equations are our reading, the settings are ours, and "
    "no number here is the paper's own."
)
ABOUT_GAPS = (
    "Gaps are in points of accuracy, with a 95% interval in brackets. Two models are "
    "*equivalent* if that interval lies within ± 2 points. MDW's defaults were chosen on the "
    "*development* sets, and never on the *confirmation* sets."
)
ABOUT_CLAIMS = (
    "A claim holds only if each of its comparisons does, so each has its own 95% interval. A "
    "single one can refute it, so refuting and “at most” use intervals corrected for all of them. "
    "“Level” means within ± 2 points. Over the suite, each dataset is one observation."
)
ABOUT_NORMALISATION = (
    "On this page, GCN and GraphSAGE have BatchNorm, as GIN has, unless their name says otherwise."
)
ABOUT_ABLATION = (
    "These are the points of accuracy gained on GIN, with 95% intervals corrected for the three "
    "effects. MDW's defaults were chosen on the development sets alone."
)
ABOUT_IDEAS = (
    "Each idea is switched off in the trained models of seed 0. That shows what they lean on, "
    "which a model trained without the idea may not need. Accuracies are in %, ± the SD between "
    "folds."
)
ABOUT_READINGS = (
    "Each row changes one thing in MDW-GCN, with seed 0 alone. Gaps are in points of accuracy, "
    f"with 95% intervals corrected for the {len(READINGS)} readings."
)
ABOUT_CAUSES = (
    f"We generated sets of {GRAPHS:,} trees with {NODES} red or blue nodes, whose class is the "
    "colour that wins a vote. In one kind, hubs have more votes, so degree weights should help. In "
    "the other, only nodes at one distance from a marked node vote, so fusion should. GIN learns "
    "both rules almost perfectly, which leaves little to gain. We fixed the rules before any "
    "training, but chose the size and the settings later. A distance of four is left out, since "
    "even this many graphs can't decide it. Gaps to GIN are in points, with 95% intervals "
    "corrected for each table."
)
ABOUT_DEPTH = "These are test accuracies in %, as the mean ± SD over the folds of seed 0."
ABOUT_RIVALS = (
    "Here every model has only the seeds that the rivals have too. That is noisier, so a small gap "
    "can have another sign than in the table above."
)


def cell(verdict: Verdict | None) -> str:
    if not verdict:
        return NOT_RUN
    word = verdict.verdict if verdict.verdict == "cannot tell" else f"**{verdict.verdict}**"
    side = verdict.difference and verdict.verdict == "equivalent" and verdict.difference.direction
    return f"{verdict.interval()}, {word}" + (f", though {side}" if side else "")


def over(found: Overall | None) -> str:
    return (
        f"{cell(found)} ({counted(found.count, 'set')})"
        if found
        else f"{NOT_RUN} on {MIN_DATASETS} sets"
    )


def gap_table(results: Results) -> str:
    """The forest plot, in figures."""
    pair = results.comparison(["gin", "mdw-gcn"])
    rows = [
        [
            on,
            "development" if on in DEVELOPMENT else "confirmation",
            pair.on(on, "mdw-gcn", "gin", 1).interval() if on in pair.datasets else NOT_RUN,
        ]
        for on in SUITE
    ]
    return markdown_table([["Dataset", "Kind", "MDW-GCN minus GIN, in points"], *rows])


def group_table(results: Results) -> str:
    rows = [
        [title, over(findings.overall(results, "mdw-gcn", "gin", sets))]
        for title, sets in findings.GROUPS.items()
    ]
    return markdown_table([["Over", "MDW-GCN minus GIN, in points"], *rows])


def normalisation_table(results: Results) -> str:
    pairs = [("gcn", "textbook"), *(("mdw-gcn", b) for b in ("textbook", "gcn", "sage"))]
    rows = [
        [
            f"{VARIANTS[a].name} minus {VARIANTS[b].name}",
            *(over(findings.overall(results, a, b, sets)) for sets in findings.GROUPS.values()),
        ]
        for a, b in pairs
    ]
    return markdown_table([["Gap", *findings.GROUPS], *rows])


def claims_table(results: Results) -> str:
    def text(judgement: Judgement) -> str:
        reason = f" ({judgement.reason})." if judgement.reason else ""
        return f"**{judgement.words}**{reason} {judgement.bound}".strip()

    rows = [
        [f"{number}. {claim.text}", text(own), text(suite)]
        for number, (claim, own, suite) in enumerate(judge(results), 1)
    ]
    return markdown_table([["Claim", "On its datasets", "Over the suite"], *rows])


def evidence_table(*judgements: Judgement) -> str:
    rows = [
        [
            f"{VARIANTS[check.a].name} {'level with' if check.level else 'ahead of'} "
            + VARIANTS[check.b].name,
            where,
            verdict.interval() if verdict else "",
            TALLY[outcome],
        ]
        for judgement in judgements
        for check, where, verdict, outcome in judgement.parts
    ]
    return markdown_table([["Claimed", "On", "Gap in points", "Counts as"], *rows])


def ablation_table(results: Results) -> str:
    rows = [
        [
            f"{title} ({VARIANTS[variant].name})",
            *(over(findings.effect(results, variant, sets)) for sets in findings.GROUPS.values()),
        ]
        for variant, title in findings.EFFECTS.items()
    ]
    table = markdown_table([["Added to GIN", *findings.GROUPS], *rows])
    square = results.comparison(ABLATION)
    return f"{table}\n{ranks_sentence(square)}\n" if findings.headline(results) else table


def ideas_table() -> str:
    fusion, degrees = stored_ideas()

    def accuracy(mean: float, sd: float) -> str:
        return METRICS["accuracy"].with_spread(mean, sd)

    header = ["Dataset", "Accuracy", "Fusion off", "Changed", "Degree weights off", "Changed"]
    header += ["Mean coefficient", "Shuffled", "Correlation with length"]
    rows = [
        [str(name), accuracy(a.score, a.score_sd)]
        + [accuracy(a.score_off, a.score_off_sd), f"{a.changed:.1%}"]
        + [accuracy(b.score_off, b.score_off_sd), f"{b.changed:.1%}"]
        + [f"{value:.2f}" for value in (a.coefficient, a.shuffled, a.length_correlation)]
        for (name, a), (_, b) in zip(fusion.iterrows(), degrees.iterrows())
    ]
    return markdown_table([header, *rows])


def readings_table(results: Results) -> str:
    rows = [
        [variant.name, *(over(findings.reading(results, key, b)) for b in ("mdw-gcn", "gin"))]
        for key, variant in READINGS.items()
    ]
    return markdown_table([["Reading", "Against ours", "Against GIN"], *rows])


def cause_table(results: Results, knob: str) -> str:
    if not (found := findings.cause_verdicts(results, knob)):
        return NOTHING
    gin = results.scores[results.scores.variant == "gin"].groupby("dataset").score.mean()
    rows = [
        [
            str(value),
            f"{gin[name]:.1%}" if (name := f"generated-{knob}-{value}") in gin else NOT_RUN,
            *(cell(found.get((value, variant))) for variant in findings.EFFECTS),
        ]
        for value in KNOBS[knob].values
    ]
    return markdown_table([[KNOBS[knob].axis, "GIN", *findings.EFFECTS.values()], *rows])


def depth_table(results: Results, dataset: str) -> str:
    if (scores := findings.depth_scores(results, dataset)).empty:
        return NOTHING
    texts = [
        f"{100 * mean:.1f} ± {100 * sd:.1f}" for mean, sd in zip(scores["mean"], scores["std"])
    ]
    cells = scores.assign(text=texts).pivot(index="layers", columns="line", values="text")
    cells = cells[scores.line.unique()].fillna(NOT_RUN)
    header = ["Layers", *(VARIANTS[line].name for line in cells)]
    return markdown_table([header, *([str(k), *row] for k, row in cells.iterrows())])


def seeds_sentence(scores: pd.DataFrame) -> str:
    """Which seeds these scores are from, dataset by dataset if that differs."""
    datasets: dict[str, list[str]] = {}
    for on, rows in scores.groupby("dataset", sort=False):
        seeds = [str(seed) for seed in sorted(set(rows.seed))]
        words = f"seeds {in_a_row(seeds)}" if seeds[1:] else f"seed {seeds[0]} alone"
        datasets.setdefault(words, []).append(str(on))
    each = [f"{seeds} on {in_a_row(names)}" for seeds, names in datasets.items()]
    return f"From {'; '.join(each if each[1:] else datasets)}."


def accuracy_table(
    results: Results,
    datasets: tuple[str, ...],
    optimistic: bool = False,
    variants: tuple[str, ...] = TABLE_MODELS,
) -> str:
    """On each dataset, over the seeds that all its models have, so that they are paired."""
    rows = results.scores[results.scores.variant.isin(variants)]
    rows = rows[rows.dataset.isin(datasets)]
    models = rows.groupby("dataset").variant.transform("nunique")
    shared = rows[rows.groupby(["dataset", "seed"]).variant.transform("nunique") == models]
    found = Results(shared, results.datasets, results.about)
    if not (table := found.comparison(variants, datasets, paired=False)).datasets:
        return NOTHING
    grid = score_grid(table, optimistic=optimistic, costs=False, absent=NOT_RUN)
    if grid[0][0] == "Dataset" and datasets == PAPER_SETS:  # the paper has a row for each model
        grid = [list(column) for column in zip(["Model", *grid[0][1:]], *grid[1:])]
    absent = [name for name in datasets if name not in table.datasets]
    note = f" Not run: {in_a_row(absent)}." if absent else ""
    about = f"{caption(table, optimistic=optimistic)} {seeds_sentence(shared)}{note}"
    return f"{markdown_table(grid)}\n{about}\n"


def statistics_table(results: Results) -> str:
    header = ["Dataset", "Graphs", "Classes", "Mean nodes", "Mean edges", "Labels", "Majority"]
    rows = [
        [
            str(d["dataset"]),
            f"{d['graphs']:,}",
            str(d["classes"]),
            f"{d['nodes'] / d['graphs']:.1f}",
            f"{d['edges'] / d['graphs']:.1f}",
            str(d["node_labels"] or "none"),
            f"{d['majority']:.1%}",
        ]
        for d in results.datasets.to_dict("records")
        if d["dataset"] in SUITE
    ]
    return markdown_table([header, *rows])


def provenance(results: Results) -> str:
    parts = [
        f"`{name}` {len(results.trials.intersection(trials))} of {len(trials)}"
        for name, trials in PARTS.items()
    ]
    versions = ", ".join(f"{name} {value}" for name, value in results.about.items())
    return (
        f"The scores are {counted(len(results.scores), 'fold')}, made with {versions}. Runs of "
        f"each part: {', '.join(parts)}. The paper's datasets have node labels as features "
        "(degrees on IMDB-BINARY) and no edge features; the others have their catalogue defaults. "
        "All are scored by accuracy, at MDW's default settings."
    )


def summary(results: Results) -> list[str]:
    """Five plain sentences, the first of which is the finding. Fewer, if some runs are missing."""
    claims = findings.outcomes(own for _, own, _ in judge(results))
    tested = f"Of the paper's {len(CLAIMS)} claims, tested on its own datasets, {claims}."
    if not (main := findings.headline(results)):
        return [findings.answer(results)[0], tested, OUR_READING]

    def points(found: Verdict) -> str:
        return found.unit.number(found.gap, True)

    sentences = [
        f"Over {counted(main.count, 'dataset')}, MDW-GCN {findings.FINDINGS[main.verdict]} GIN: "
        f"its accuracy differs by {points(main)} points."
    ]
    degrees, fusion = findings.effect(results, "d-gcn"), findings.effect(results, "a-gcn")
    if degrees and fusion:
        sentences.append(
            f"Degree weights alone change GIN's accuracy by {points(degrees)} points, and fusion "
            f"alone by {points(fusion)}."
        )
    if leads := findings.leads_over_gcn(results):
        textbook, fair, _ = leads
        sentences.append(
            f"MDW-GCN's lead over the textbook GCN is {points(textbook)} points, and "
            f"{points(fair)} once GCN has BatchNorm too."
        )
    return [*sentences, tested, OUR_READING]


def report(results: Results, stored: bool = True) -> str:
    first, *more = summary(results)
    origin = "These are **stored results**, printed by `mdw paper --stored`." if stored else ""
    opening = " ".join(filter(None, [origin, findings.method_note(results), ABOUT_GAPS]))
    against_gin = findings.headline(results) or ""
    against_gcn = f"{findings.lead_over_gcn(results)} {ABOUT_NORMALISATION}".strip()
    evidence = {
        f"### {number}. {claim.text}": evidence_table(own, suite)
        for number, (claim, own, suite) in enumerate(judge(results), 1)
    }
    switched = f"{' '.join(reasons())}\n\n{ABOUT_IDEAS}\n\n{ideas_table()}"
    sections = {
        "# Results: does the paper hold?": f"**{first}** {' '.join(more)}\n\n{opening}",
        "## MDW-GCN against GIN": f"{against_gin}\n\n{group_table(results)}\nPTC and PTC_MR count "
        f"once above, since they hold the same molecules.\n\n{gap_table(results)}".lstrip(),
        "## MDW-GCN against GCN": f"{against_gcn}\n\n{normalisation_table(results)}",
        "## The claims": f"{ABOUT_CLAIMS}\n\n{claims_table(results)}",
        "## Does each idea help?": f"{ABOUT_ABLATION}\n\n{ablation_table(results)}",
        **({"## What the ideas do in a trained model": switched} if stored else {}),
        "## Does our reading matter?": f"{ABOUT_READINGS}\n\n{readings_table(results)}",
        "## When does each idea help?": ABOUT_CAUSES,
        **{f"### {knob.title}": cause_table(results, key) for key, knob in KNOBS.items()},
        "## Depth": ABOUT_DEPTH,
        **{f"### Depth on {name}": depth_table(results, name) for name in DEPTH_SETS},
        "## Accuracy on the paper's datasets (its Table 3)": accuracy_table(results, PAPER_SETS),
        "### With the epoch chosen on the test folds": accuracy_table(results, PAPER_SETS, True),
        "### Published figures": markdown_table(PUBLISHED),
        "## Accuracy on the other datasets": accuracy_table(results, OTHER_SETS, variants=ABLATION),
        "### Beside the rivals": f"{ABOUT_RIVALS}\n\n{accuracy_table(results, OTHER_SETS)}",
        "## The datasets": statistics_table(results),
        "## The evidence for each claim": "",
        **evidence,
        "## How this page is made": f"{provenance(results)}\n\n```text\n"
        "mdw paper --out data/reference        # trains what that folder lacks, so it resumes\n"
        "python -m benchmarks.ideas > ideas.csv && mv ideas.csv data/ideas.csv\n"
        f"mdw paper --stored > docs/results.md\n```\n\n{PTC_HELP}",
    }
    return "\n".join(f"{title}\n\n{body}".rstrip() + "\n" for title, body in sections.items())
