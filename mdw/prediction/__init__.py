"""Predictions for new graphs, and for what a network lacks."""
