"""The command line. Each command imports what it needs when it runs, so --help is instant."""

import gc
import sys
from io import TextIOWrapper
from typing import Any

import click

from mdw import __version__
from mdw.cli import app, compare, datasets, export, inspect, paper, predict, runs, train
from mdw.errors import MDWError


class Commands(click.Group):
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        """The libraries make many objects that never die. Searching them slows a short command."""
        gc.set_threshold(50_000)
        try:
            return super().__call__(*arguments, **options)
        finally:
            gc.freeze()

    def main(self, *arguments: Any, **options: Any) -> Any:
        # Redirected on Windows, the output has a code page that lacks ε and most names.
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MDWError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            where = f": {error.filename}" if error.filename else ""
            raise click.ClickException(f"{error.strerror or error}{where}.") from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="mdw")
def main() -> None:
    """Train graph neural networks and see inside them."""


for command in (
    app.app,
    datasets.info,
    train.train,
    train.depth,
    inspect.inspect,
    runs.runs,
    compare.compare,
    export.export,
    paper.paper,
    datasets.import_,
    datasets.datasets,
    predict.predict,
):
    main.add_command(command)
