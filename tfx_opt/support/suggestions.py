"""Helps with a name that does not exist."""

from __future__ import annotations

from collections.abc import Iterable


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name, with the nearest known one."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, list(known), n=1, cutoff=0)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""
