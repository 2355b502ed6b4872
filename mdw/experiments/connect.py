"""Local workers, or a cluster's."""

from importlib.util import find_spec

from mdw.errors import MDWError
from mdw.experiments.pool import LocalPool, Pool


def make_pool(workers: int | None = None, scheduler: str | None = None) -> Pool:
    if not scheduler:
        return LocalPool(workers)
    if not find_spec("distributed"):
        raise MDWError("A cluster needs Dask. In MDW's folder, run: pip install '.[cluster]'")
    from mdw.experiments.cluster import ClusterPool

    return ClusterPool(scheduler)
