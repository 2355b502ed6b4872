"""The rows of `benchmarks.everything`, with a module for each door."""
