"""The Learn page: the tour, and the six lessons that are its side trips."""
