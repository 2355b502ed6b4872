"""What pandas and networkx write reads as the same dataset, or gives a question."""

from mdw.datasets.options import ChoiceNeeded
from tests.written import content, random_case, read


def test_a_written_dataset_reads_back_or_asks_but_is_never_another():
    seeds, asked = range(400), 0
    for seed in seeds:
        files, right = random_case(seed)
        try:
            found = content(read(files))
        except ChoiceNeeded:
            asked += 1
        else:
            assert {part: found.get(part) for part in right} == right, (seed, files)
    assert asked < len(seeds) / 10
