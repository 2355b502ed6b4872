"""The command that looks inside a run."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import mdw
from mdw.cli.options import json_flag
from mdw.cli.output import print_json, print_table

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
@click.option("--target", help="With --html: which of several targets to show.")
@click.option("--smiles", help="A molecule that need not be in the dataset, through all folds.")
@click.option("--ideas", is_flag=True, help="Switch fusion and degree weights off, one at a time.")
@json_flag
def inspect(
    run_id: str,
    graphs: tuple[int, ...],
    html: Path | None,
    target: str | None,
    smiles: str | None,
    ideas: bool,
    as_json: bool,
) -> None:
    """Show what RUN computes on one graph, in the fold that held it out.

    With --smiles, RUN can also be a model file.
    """
    if (smiles is not None) + bool(graphs) > 1 or (ideas and (smiles or graphs or html)):
        raise click.UsageError("Choose one of --graph, --smiles and --ideas, which has no --html.")
    if not html and (len(graphs) > 1 or target):
        raise click.UsageError("Several graphs, and --target, go with --html.")
    if ideas:
        return show_ideas(mdw.load_run(run_id), as_json)
    if not html:
        return show(run_id, (graphs or [0])[0] if smiles is None else smiles, as_json)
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
    from mdw.inspection.ideas import ideas_table

    table = ideas_table(run)
    if as_json:
        rows = [row.dropna().to_dict() for _, row in table.iterrows()]
        return print_json({"run": run.id, "metric": run.metric.name, "ideas": rows})
    click.echo("\n".join(table.sentence))


def show(model: str, graph: int | str, as_json: bool) -> None:
    from mdw.inspection.selection import fold_of  # --help shouldn't wait for numpy

    seen = mdw.inspect_graph(model, graph)
    data = seen.graph
    about: dict[str, Any] = {"run": model, "smiles": graph}
    task, where = "graph", "the folds' mean, with the layers of fold 0"
    if isinstance(graph, int):
        run = mdw.load_run(model)
        fold, held_out = (0, False) if data.is_network else fold_of(run, graph)
        about = {"run": run.id, "graph": graph, "fold": fold, "held_out": held_out}
        about["truth"], task = data.targets, run.settings.task
        where = f"held out in fold {fold}" if held_out else "NOT held out: training has seen it"
    if as_json:
        about |= {"classes": data.classes, "outputs": seen.output_names}
        return print_json(about | {name: getattr(seen, name) for name in JSON_FIELDS})
    if data.is_network:
        click.echo(f"{seen.title}, fold 0\n")
    else:
        click.echo(f"{seen.title} ({where})")
        click.echo("\n".join(verdicts(seen)) + "\n")
    if seen.module and not len(seen.states):
        return click.echo("This is a whole model from your own code, so MDW can't see its layers.")
    columns = node_columns(seen, task)
    print_table(list(columns), zip(*columns.values()))
    fusion = (
        "This model has no fusion." if seen.fusion is None else "c is a layer's fusion coefficient."
    )
    click.echo(f"\n{fusion}")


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
    parts = seen.contributions.sum(axis=0)
    for column, name in named_columns(seen).items():
        if task == "node":
            columns[f"Predicted{name}"] = [target.say(row, column) for row in seen.predictions]
        elif task == "graph":
            shown = parts[:, target.leading(seen.outputs, column)[0]]
            columns[f"Part of{name or ' the winning logit'}"] = [f"{c:+.3f}" for c in shown]
    return columns
