"""Explains a name that is no pass of ours: it is another tool's pass, or perhaps a typo."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cache

from tfx_opt.support.suggestions import suggestion

_LEAST_LIKENESS = 0.8


@cache
def passes_by_owner() -> dict[str, list[str]]:
    import tomllib

    with open(os.path.join(os.path.dirname(__file__), "other_passes.toml"), "rb") as file:
        return {owner: names.split() for owner, names in tomllib.load(file).items()}


def missing_pass_message(name: str) -> str | None:
    """The error for a real pass that we lack."""
    owners = [owner for owner, names in passes_by_owner().items() if name in names]
    if not owners:
        return None
    return f"'{name}' belongs to {owners[0]}, and tfx-opt does not implement it; --list-passes shows those it has"


def typo_advice(name: str, known: Iterable[str]) -> str:
    """The end of a message, with a known name only if one is close."""
    from difflib import get_close_matches

    known = list(known)
    holders = [each for each in known if name.lstrip("-") in each]
    return suggestion(name, get_close_matches(name, known, n=1, cutoff=_LEAST_LIKENESS) or holders)
