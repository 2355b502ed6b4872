"""Models side by side on the same folds: tables, sweeps and verdicts."""
