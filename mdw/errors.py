"""The one exception whose message is written for the user."""


class MDWError(Exception):
    """A mistake or mishap the user can act on. Shown as a sentence, never as a traceback."""
