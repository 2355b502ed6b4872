"""Every guess about a file is made here, and is written down in its recipe."""
