"""Small turns of phrase that messages share."""

from collections.abc import Iterable, Sequence


def counted(count: int, thing: str) -> str:
    ending = "" if count == 1 else "es" if thing.endswith("s") else "s"
    return f"{count:,} {thing}{ending}"


def first_few(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + (", …" if len(items) > most else "")


def in_a_row(items: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def spoken(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    if seconds < 5400:
        return f"{round(seconds / 60)} min"
    hours = seconds / 3600
    return f"{hours:.1f} h" if hours < 48 else f"{hours / 24:,.0f} days"
