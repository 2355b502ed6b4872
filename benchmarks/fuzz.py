"""Fuzz the readers: python -m benchmarks.fuzz [--minutes 10] [--seed 0]

Each round writes a random dataset in a random format. Whole, it must read as that dataset or give
a question. With its bytes cut or shuffled, it must give a dataset or a sentence. Each failure is
printed with the seed that repeats it.
"""

import argparse
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from itertools import count
from random import Random

from mdw.datasets.options import ChoiceNeeded, Columns
from mdw.errors import MDWError
from tests.written import content, random_case, read

DAMAGES = 8  # for each dataset
JUNK = [b"", b",", b";", b"\t", b"\n", b'"', b"-1", b"9" * 30, b"\xff", b"NA", b" ", b"<", b"1e999"]


def damaged(data: bytes, random: Random) -> bytes:
    start, end = sorted(random.randint(0, len(data)) for _ in range(2))
    near = min(end, start + 8)
    lines = data.split(b"\n")
    return random.choice(
        [
            data[:end],
            data[start:],
            data[:start] + data[end:],
            data[:start] + random.choice(JUNK) + data[random.choice([start, near]) :],
            data[:start] + bytes(random.sample(data[start:near], near - start)) + data[near:],
            b"\n".join(random.sample(lines, len(lines))),
        ]
    )


def read_and_answer(files: dict[str, bytes], random: Random) -> None:
    """Take the answers that the questions offer, as a user would."""
    chosen: dict[str, object] = {}
    for _ in range(3):
        try:
            read(files, **chosen)
        except ChoiceNeeded as question:
            if question.answers and question.choice in Columns.model_fields:
                _, option, chosen[option] = random.choice(question.answers)
                continue
        break


def one_round(seed: int) -> str:
    files, right = random_case(seed)
    random, outcome = Random(seed), "the same"
    try:
        found = content(read(files))
        if {part: found.get(part) for part in right} != right:
            outcome = "FAILED: another dataset"
    except ChoiceNeeded:
        outcome = "a question"
    except MDWError as error:
        outcome = f"FAILED: refused: {error}"
    for name in random.choices(list(files), k=DAMAGES):
        with suppress(MDWError):
            read_and_answer(files | {name: damaged(files[name], random)}, random)
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    end = time.monotonic() + 60 * arguments.minutes
    outcomes: Counter[str] = Counter()
    for seed in count(arguments.seed):
        try:
            outcome = one_round(seed)
        except Exception:
            outcome = f"FAILED: a traceback\n{traceback.format_exc(-3)}"
        if outcome.startswith("FAILED"):
            print(f"Seed {seed} {outcome}", flush=True)
        outcomes[outcome.partition(":")[0]] += 1
        if time.monotonic() > end:
            break
    print(f"{outcomes.total():,} datasets, each damaged {DAMAGES} times: {dict(outcomes)}")
    sys.exit("FAILED" in outcomes)


if __name__ == "__main__":
    main()
