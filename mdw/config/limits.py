"""Limits, all set above real use. Past one, MDW refuses at once."""

# Reading a file of these sizes fits in 8 GB of memory: see benchmarks/growth.py.
MAX_UNPACKED_BYTES = 500 * 10**6
MAX_STORED_BYTES = 2 * 10**9  # MDW's own dataset file, which needs no parsing
MAX_TABLE_BYTES = 100 * 10**6  # a table, a workbook, GIN text, a matrix, or graph files
MAX_CELLS = 100_000_000  # in one table, empty ones included
MAX_MOLECULES = 500_000
MAX_ATOMS = 2000  # in one molecule
MAX_NODES = 20_000_000
MAX_UNLISTED_NODES = 100_000  # that a file declares beyond one for each of its bytes
MAX_QUEUED_FOLDS = 20_000
MAX_WORKERS = 256
MAX_REPEATS = 10
MAX_KERNEL_GRAPHS = 10_000  # the WL kernel holds a number for every pair of graphs
MAX_SMOOTHED_CELLS = 100_000_000  # nodes times features, which smoothing alone holds densely
MAX_CANDIDATES = 64  # combinations in a grid
MAX_SAVED_GRAPHS = 50  # in one offline page
