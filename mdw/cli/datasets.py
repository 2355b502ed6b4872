"""The commands about datasets: info, import and datasets."""

from typing import TYPE_CHECKING, Any

import click

import mdw
from mdw.cli.data_options import column_flags, table_flags
from mdw.cli.options import given, json_flag
from mdw.cli.output import print_json, print_notes, print_table
from mdw.words import counted

if TYPE_CHECKING:
    from mdw.datasets.dataset import Dataset

FACTS_HELP = """A column that no flag names is guessed, and - says that there is none.

With --json, the keys are graphs, nodes, edges, features, classes, targets, edge_types, metric,
trivial_score, notes and rejected; columns, each with file, column and role; and folds, with the
sizes [train, validation, test] of the data's own. info adds audit.
"""


def print_recipe(dataset: "Dataset") -> None:
    from mdw.datasets.own_folds import folds_sentence

    if not dataset.origin.credit and (rows := dataset.origin.recipe.rows()):
        click.echo("\n".join(map(str, dataset.origin.recipe.tables)) + "\n")
        print_table(["File", "Column", "Role", ""], rows)
        click.echo()
    if folds := folds_sentence(dataset):
        click.echo(folds + "\n")


@click.command(epilog=FACTS_HELP)
@click.argument("dataset")
@column_flags()
@table_flags
@json_flag
def info(dataset: str, as_json: bool, **flags: Any) -> None:
    """Describe and audit DATASET, a name or a path."""
    from mdw.api.datasets import read
    from mdw.audit.facts import edges_sentence, inputs_sentence, target_table
    from mdw.audit.findings import findings

    data = read(dataset, **given(flags))
    found = mdw.describe_dataset(data)
    if as_json:
        return print_json(found)
    click.echo(
        "\n".join(filter(None, [data.name, data.origin.description, data.origin.credit])) + "\n"
    )
    sizes = ("graph", "node", "edge", "feature")
    click.echo(", ".join(counted(found[f"{thing}s"], thing) for thing in sizes))
    click.echo("\n".join(filter(None, [inputs_sentence(found), edges_sentence(found)])) + "\n")
    print_recipe(data)
    if data.has_targets:
        print_table(*target_table(data))
        click.echo()
    for care, sentence in findings(data, found["audit"]):
        click.echo(f"{'!' if care else ' '} {sentence}")
    print_notes(data.notes)
    if data.rejected:
        print_table(["File", "Line", "Left out, because"], [row[:3] for row in data.rejected[:20]])
    if len(data.rejected) > 20:
        click.echo(f"--json lists all {len(data.rejected)}.")


@click.command("import", epilog=FACTS_HELP)
@click.argument("file")
@click.option("--name", help="What to call it.  [default: the file's name]")
@column_flags()
@table_flags
@json_flag
def import_(file: str, name: str | None, as_json: bool, **flags: Any) -> None:
    """Keep FILE as a dataset, to be used by name here and in the dashboard."""
    from mdw.api.datasets import read
    from mdw.audit.facts import facts

    dataset = read(file, **given(flags))
    saved = mdw.save_dataset(dataset, name or dataset.name)
    if as_json:
        return print_json(facts(saved))
    sizes = counted(len(saved), "graph"), counted(saved.node_count, "node")
    click.echo(f"Imported {saved.name}: {', '.join(sizes)}.\n")
    print_recipe(saved)
    print_notes(saved.notes)


@click.command(epilog="With --json, each dataset has name, path and bytes.")
@click.option("--delete", metavar="NAME", help="Delete a dataset's file or folder. Its runs stay.")
@click.option("--rename", nargs=2, metavar="OLD NEW", help="Give a dataset another name.")
@json_flag
def datasets(delete: str | None, rename: tuple[str, str] | None, as_json: bool) -> None:
    """List, rename or delete the datasets on this machine.

    Only the datasets folder in MDW_HOME is changed. Of a symbolic link, only the link is deleted.
    """
    if delete is not None and rename:
        raise click.UsageError("Give --delete or --rename, not both.")
    done = ""
    if delete is not None:
        mdw.delete_dataset(delete)
        done = f"Deleted {delete}. Its runs keep their own copy of the data; see mdw runs."
    if rename:
        done = f"Renamed {rename[0]} to {mdw.rename_dataset(*rename)}."
    if as_json:
        print_json(mdw.list_datasets())
    elif done:
        click.echo(done)
    else:
        print_listing(mdw.list_datasets())


def print_listing(rows: list[dict[str, Any]]) -> None:
    from rich.filesize import decimal

    from mdw.datasets.catalogue import CATALOGUE

    cells = [
        (row["name"], decimal(row["bytes"]) if row["path"] else "", row["path"] or "comes with MDW")
        for row in rows
    ]
    print_table(["Name", "Size", "Where"], cells)
    if missing := sorted(CATALOGUE.keys() - {row["name"] for row in rows}, key=str.lower):
        click.echo(f"\nDownloaded when first used: {', '.join(missing)}.")
