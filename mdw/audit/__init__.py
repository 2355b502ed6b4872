"""What a dataset holds, and what in it could mislead."""
