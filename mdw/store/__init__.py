"""What is stored of a run, and what is read from it."""
