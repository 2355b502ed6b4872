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


@click.command()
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
    help="Write all layers, epochs and node values of some graphs as one file that works offline.",
)
@click.option("--target", help="With --html or --substructures: which target or class to show.")
@click.option("--substructures", is_flag=True, help="List the substructures that matter most.")
@click.option("--smarts", multiple=True, help="With --substructures: ask about this pattern.")
@json_flag
def inspect(
    run_id: str,
    graphs: tuple[int, ...],
    html: Path | None,
    target: str | None,
    substructures: bool,
    smarts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Show what RUN computes on one graph, in the fold that held it out."""
    run = mdw.load_run(run_id)
    if substructures or smarts:
        if graphs or html:
            raise click.UsageError(
                "--substructures is of all graphs, and takes no --graph or --html."
            )
        return show_substructures(run, smarts, target, as_json)
    if html:
        saved = mdw.save_inspection(run, html, graphs, target)
        if as_json:
            return print_json({"run": run.id, "html": str(html), "graphs": saved})
        return click.echo(f"Wrote {html}. It opens in any browser, with no server or network.")
    if len(graphs) > 1 or target:
        raise click.UsageError("Several graphs, and --target, go with --html.")
    show(run, graphs[0] if graphs else 0, as_json)


def show_substructures(
    run: "Run", smarts: tuple[str, ...], target: str | None, as_json: bool
) -> None:
    from mdw.api.model_inspection import towards

    table = mdw.inspect_model(run).substructures(smarts, target)
    high = towards(run.target, target).high
    if as_json:
        return print_json(
            {"run": run.id, "towards": high, "substructures": table.to_dict("records")}
        )
    print_table(
        ["Substructure", "Graphs", "Effect", "95% interval"],
        (
            [
                r.name,
                r.graphs,
                *[
                    f"{r.effect:+.3g}" * bool(r.graphs),
                    f"{r.low:+.3g} to {r.high:+.3g}" * (r.graphs > 1),
                ],
            ]
            for r in table.itertuples()
        ),
    )
    click.echo(
        f"\nAn effect is the nodes' importance beyond that of as many typical nodes, in held-out "
        f"graphs. Positive is towards {high}."
    )


def show(run: "Run", graph: int, as_json: bool) -> None:
    from mdw.api.runs import describe
    from mdw.inspection.selection import fold_of

    node = None
    if run.settings.task == "node":  # importance is for one node's outputs
        graph, node = 0, graph
    seen = mdw.inspect_graph(run, graph, node=node)
    data = seen.graph
    fold, held_out = (0, False) if data.is_network else fold_of(run, graph)
    if as_json:
        about = {"run": run.id, "graph": graph, "fold": fold, "held_out": held_out}
        about |= {"classes": data.classes, "outputs": seen.output_names, "truth": data.targets}
        about |= {"node": node} | importance_fields(seen)
        return print_json(about | {name: getattr(seen, name) for name in JSON_FIELDS})
    if data.is_network:
        click.echo(f"{describe(run)} on {data.name}, fold 0\n")
    else:
        where = f"held out in fold {fold}" if held_out else "NOT held out: training has seen it"
        click.echo(f"{describe(run)} on {data.name}, graph {graph} ({where})")
        click.echo("\n".join(verdicts(seen)) + "\n")
    columns = node_columns(seen, run.settings.task)
    print_table(list(columns), zip(*columns.values()))
    fusion = (
        "This model has no fusion." if seen.fusion is None else "c is a layer's fusion coefficient."
    )
    if run.settings.spec.opaque:
        fusion = "This is a whole model from your own code, so MDW can't see its layers."
    click.echo(f"\n{fusion}")
    if importance_fields(seen)["baseline"] is not None:
        from mdw.figures.importance import adding_up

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
