"""Splits, batches and the training loop. Nothing here prints or writes files."""
