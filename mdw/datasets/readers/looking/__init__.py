"""Guessing a table's dialect and its columns' roles, and writing them down as a recipe."""
