"""Time each feature through the command line, the library and the page, beside a yardstick.

Each has a small input, and one of ten times the size or more. A ratio is MDW's time over the
yardstick's, so lower is better. The inputs come from MDW_TEST_DATA.
"""

import re
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.common import header, machine, row
from benchmarks.rows import commands, library, pages
from benchmarks.rows.inputs import Inputs
from benchmarks.rows.timing import Row
from mdw.engines.compiled.cache import compile_now


def figure(number: float) -> str:
    return np.format_float_positional(number, 3, fractional=False, trim="-")


def show(each: Row) -> None:
    ours, yardstick = each.measure()
    times = (
        figure(ours.seconds),
        each.yardstick,
        figure(yardstick),
        figure(ours.seconds / yardstick),
    )
    row(each.what, each.door, each.input, *times, round(ours.megabytes) or "")


@click.command(help=__doc__)
@click.option("--only", metavar="PATTERN", help="Rows whose 'what, door, input' matches this.")
@click.option("--list", "listing", is_flag=True, help="Name the rows, and time none.")
@click.option("--keep", type=Path, help="A folder that keeps the inputs for the next time.")
def main(only: str | None, listing: bool, keep: Path | None) -> None:
    with ExitStack() as stack:
        inputs = Inputs((keep or Path(stack.enter_context(TemporaryDirectory()))).resolve())
        rows = [*commands.rows(inputs), *library.rows(inputs), *pages.rows(inputs, stack)]
        if only:
            rows = [each for each in rows if re.search(only, each.name, re.IGNORECASE)]
        if listing:
            return print(*(each.name + " (by name)" * each.by_name for each in rows), sep="\n")
        compile_now()
        print(machine())
        header("What", "Door", "Input", "Seconds", "Yardstick", "Its seconds", "Ratio", "Peak, MB")
        failed = []
        for each in rows:
            try:
                if only or not each.by_name:
                    show(each)
            except Exception as error:  # ten minutes of other rows are worth keeping
                row(each.what, each.door, each.input, "failed", *[""] * 4)
                failed.append(f"{each.name}: {error!r}")
    if failed:
        raise click.ClickException("\n".join(failed))


if __name__ == "__main__":
    main()
