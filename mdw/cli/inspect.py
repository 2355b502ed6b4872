"""The command that looks inside a run."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import mdw
from mdw.cli.options import json_flag
from mdw.cli.output import print_json, print_table
from mdw.errors import MDWError

if TYPE_CHECKING:
    from mdw.api.inspecting import GraphInspection
    from mdw.api.runs import Run

JSON_FIELDS = (
    *("logits", "probabilities", "predictions", "degree_weights", "fusion", "attention"),
    *("entries", "contributions", "bias"),
)
JSON_HELP = """With --json, a graph has logits, predictions and the names of the outputs;
importance and importance_sd [node][output], with baseline and mean_outputs [output], all null where
there is no importance; degree_weights [node]; fusion [layer][node]; and contributions [layer, input
first][node][output], which add up to the logits with the bias.

Each of ideas has idea, changed (the share of held-out predictions), score and score_off. Fusion
also has the mean coefficient, the shuffled one and length_correlation.

Each of substructures has name, graphs, effect, low, high and found_in. A positive effect is towards
the class or target in towards.
"""


@click.command(epilog=JSON_HELP)
@click.argument("run_id", metavar="RUN")
@click.option(
    "--graph",
    "graphs",
    type=int,
    multiple=True,
    help="Which graph, counting from 0. With --html it can be repeated; in a network it is a node.",
)
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write all layers, epochs and node values of some graphs as one file that works offline. "
    "Without --graph, it takes six held-out graphs.",
)
@click.option("--target", help="With --html or --substructures: which target or class to show.")
@click.option("--smiles", help="A molecule that need not be in the dataset, through all folds.")
@click.option("--ideas", is_flag=True, help="Switch fusion and degree weights off, one at a time.")
@click.option("--node", type=int, help="In a network: the node whose outputs importance explains.")
@click.option("--substructures", is_flag=True, help="List the substructures that matter most.")
@click.option("--smarts", multiple=True, help="Ask about this connected pattern. May be repeated.")
@json_flag
def inspect(
    run_id: str,
    graphs: tuple[int, ...],
    html: Path | None,
    target: str | None,
    smiles: str | None,
    ideas: bool,
    node: int | None,
    substructures: bool,
    smarts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Show what RUN computes on one graph, in the fold that held it out.

    With --smiles, RUN can also be a model file.
    """
    if node is not None and (html or smiles or ideas or substructures or smarts):
        raise click.UsageError(
            "--node goes with none of --html, --smiles, --ideas, --substructures."
        )
    if substructures or smarts:
        if graphs or html or smiles or ideas:
            raise click.UsageError(
                "--substructures is of all graphs. It takes --smarts and --target."
            )
        return show_substructures(mdw.load_run(run_id), smarts, target, as_json)
    if (smiles is not None) + bool(graphs) > 1 or (ideas and (smiles or graphs or html)):
        raise click.UsageError("Choose one of --graph, --smiles and --ideas, which has no --html.")
    if not html and (len(graphs) > 1 or target):
        raise click.UsageError("Several graphs, and --target, go with --html.")
    if ideas:
        return show_ideas(mdw.load_run(run_id), as_json)
    if not html:
        return show(run_id, (graphs or [0])[0] if smiles is None else smiles, node, as_json)
    if smiles is None:
        run = mdw.load_run(run_id)
        about = {"run": run.id, "graphs": mdw.save_inspection(run, html, graphs, target)}
    else:
        mdw.inspect_graph(run_id, smiles).save(html, target)
        about = {"run": run_id, "smiles": smiles}
    if as_json:
        return print_json(about | {"html": str(html)})
    click.echo(f"Wrote {html}. It opens in any browser, with no server or network.")


def show_ideas(run: "Run", as_json: bool) -> None:
    table = mdw.inspect_model(run).ideas
    if as_json:
        rows = [row.dropna().to_dict() for _, row in table.iterrows()]
        return print_json({"run": run.id, "metric": run.metric.name, "ideas": rows})
    click.echo("\n".join(table.sentence))


def show_substructures(
    run: "Run", smarts: tuple[str, ...], target: str | None, as_json: bool
) -> None:
    from mdw.api.model_inspection import towards

    rows = mdw.inspect_model(run).substructures(smarts, target).to_dict("records")
    high = towards(run.target, target).high
    if as_json:
        return print_json({"run": run.id, "towards": high, "substructures": rows})
    print_table(["Substructure", "Graphs", "Effect", "95% interval"], map(substructure_cells, rows))
    click.echo(
        "\nAn effect is the nodes' importance beyond that of as many typical nodes, in held-out "
        f"graphs. Positive is towards {high}."
    )


def substructure_cells(row: dict[Any, Any]) -> list[object]:
    effect = f"{row['effect']:+.3g}" if row["graphs"] else ""
    interval = f"{row['low']:+.3g} to {row['high']:+.3g}" if row["graphs"] > 1 else ""
    return [row["name"], row["graphs"], effect, interval]


def show(model: str, graph: int | str, node: int | None, as_json: bool) -> None:
    from mdw.inspection.results import adding_up  # --help shouldn't wait for numpy
    from mdw.inspection.selection import fold_of

    seen = mdw.inspect_graph(model, graph, node=node)
    data = seen.graph
    about: dict[str, Any] = {"run": model, "smiles": graph}
    task, where = "graph", "the folds' mean, with the layers of fold 0"
    if isinstance(graph, int):
        run = mdw.load_run(model)
        item = {"graph": graph, "node": node}.get(run.settings.task)
        fold, held_out = (0, False) if item is None else fold_of(run, item)
        about = {"run": run.id, "graph": graph, "fold": fold, "held_out": held_out}
        about["truth"], task = data.targets, run.settings.task
        where = f"held out in fold {fold}" if held_out else "NOT held out: training has seen it"
    if as_json:
        about |= {"classes": data.classes, "outputs": seen.output_names} | importance_fields(seen)
        return print_json(about | {name: getattr(seen, name) for name in JSON_FIELDS})
    if data.is_network:
        click.echo(f"{seen.title}, fold {fold}\n")
    else:
        click.echo(f"{seen.title} ({where})")
        click.echo("\n".join(verdicts(seen)) + "\n")
    columns = node_columns(seen, task)
    print_table(list(columns), zip(*columns.values()))
    fusion = (
        "This model has no fusion." if seen.fusion is None else "c is a layer's fusion coefficient."
    )
    if not len(seen.states) and seen.module:
        fusion = "This is a whole model from your own code, so MDW can't see its layers."
    click.echo(f"\n{fusion}")
    if importance_fields(seen)["baseline"] is not None:
        for column, name in named_columns(seen).items():
            found = seen.explanation
            contrast = seen.target.explaining(found.outputs, column)
            of = f" for node {node}" * (node is not None)
            click.echo(f"Importance{name}{of}. {adding_up(found, contrast)}")


def importance_fields(seen: "GraphInspection") -> dict[str, Any]:
    """Null where there is none: in the link task, and past the limit of size."""
    names = "importance", "importance_sd", "baseline", "mean_outputs"
    try:
        return {name: getattr(seen, name) for name in names}
    except MDWError:
        return dict.fromkeys(names)


def named_columns(seen: "GraphInspection") -> dict[int, str]:
    """Classes are one question; other targets are one question a column."""
    return {i: f" {name}" for i, name in enumerate(seen.target.questions)} or {0: ""}


def verdicts(seen: "GraphInspection") -> list[str]:
    return [
        f"Predicted{name and name + ':'} {seen.target.say(seen.predictions, column)}; "
        f"the truth is {seen.target.say_truth(0, column) or 'not known'}."
        for column, name in named_columns(seen).items()
    ]


def node_columns(seen: "GraphInspection", task: str) -> dict[str, Any]:
    data, target = seen.graph, seen.target
    columns: dict[str, Any] = {
        "Node": range(data.node_count),
        "Type": data.shown_types(),
        "Degree": data.degrees,
    }
    if seen.degree_weights is not None:
        columns["Degree weight"] = [f"{w:.3g}" for w in seen.degree_weights]
    for layer, row in enumerate([] if seen.fusion is None else seen.fusion, 1):
        columns[f"c{layer}"] = [f"{c:.3f}" for c in row]
    values = importance_fields(seen)["importance"]
    for column, name in named_columns(seen).items():
        if task == "node":
            columns[f"Predicted{name}"] = [target.say(row, column) for row in seen.predictions]
        if values is not None:
            shown = values @ target.explaining(seen.mean_outputs, column).weights
            columns[f"Importance{name}"] = [f"{c:+.3f}" for c in shown]
    return columns
