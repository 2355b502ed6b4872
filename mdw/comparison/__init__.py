"""Scores, comparisons and predictions, from stored runs."""
