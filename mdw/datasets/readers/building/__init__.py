"""From tables to a Dataset, by following their recipe. Nothing here guesses."""
