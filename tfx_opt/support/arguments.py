"""Refuses a wrong argument at the call, where the caller can still see what was meant."""

from __future__ import annotations

from types import NoneType


def require(parameter: str, given: object, kinds: type | tuple[type, ...], advice: str = "") -> None:
    if not isinstance(given, kinds):
        raise wrong_argument(parameter, given, kinds, advice)


def wrong_argument(parameter: str, given: object, kinds: type | tuple[type, ...], advice: str = "") -> TypeError:
    """For a hot path, which makes the test itself."""
    wanted = " or ".join(map(_name, kinds if isinstance(kinds, tuple) else [kinds]))
    return TypeError(f"{parameter} must be {wanted}, not {_name(type(given))}{advice and f'; {advice}'}")


def _name(kind: type) -> str:
    if kind is NoneType:
        return "None"
    return kind.__name__ if kind is bytes else f"{'an' if kind.__name__[0] in 'AEIOUaeiou' else 'a'} {kind.__name__}"
