"""A pass's options as text: `key=value other-key=a,b flag`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.pipeline.option_types import option_type
from tfx_opt.pipeline.registry import OptionValue, Pass
from tfx_opt.support.suggestions import suggestion

_BRACKETS = "{}()[]"


def outside_quotes(text: str, start: int = 0, brackets: str = "{}") -> Iterator[tuple[int, int]]:
    """Each position that is not inside quotes, with the number of brackets that are open after it."""
    depth, quote = 0, ""
    for position in range(start, len(text)):
        character = text[position]
        if quote:
            quote = "" if character == quote else quote
        elif character in "\"'":
            quote = character
        else:
            depth = max(depth + (character in brackets[::2]) - (character in brackets[1::2]), 0)
            yield position, depth


def _split(text: str, separators: str, brackets: str) -> list[str]:
    cuts = [at for at, depth in outside_quotes(text, 0, brackets) if not depth and text[at] in separators]
    parts = [text[start + 1 : end].strip() for start, end in zip([-1, *cuts], [*cuts, len(text)])]
    return [part for part in parts if part]


def _unwrap(text: str) -> str:
    """Without the quotes or braces around it, if one pair holds it all."""
    if text.startswith("{"):
        end = next((position for position, depth in outside_quotes(text) if not depth), None)
    else:
        end = text.find(text[0], 1) if text.startswith(('"', "'")) else None
    return text[1:-1] if end == len(text) - 1 else text


def parse_options(owner: Pass, text: str) -> dict[str, OptionValue]:
    """As in MLIR, a list that is given again grows, and any other option keeps its last value."""
    options: dict[str, Any] = {}
    for item in _split(text, " \t\n", "{}"):
        key, _, value = item.partition("=")
        if key.replace("_", "-") in owner.defaults:  # A few of TensorFlow's options are spelled with underscores.
            key = key.replace("_", "-")
        if key not in owner.defaults:
            advice = suggestion(key, owner.defaults) or "; it has none"
            raise PipelineError(f"no such option '{key}' for the pass '{owner.name}'{advice}")
        type = option_type(owner, key)
        try:
            if type.container:
                elements = [type.convert(_unwrap(element)) for element in _split(_unwrap(value), ",", _BRACKETS)]
                options[key] = type.container([*options.get(key, ()), *elements])
            else:
                options[key] = type.convert(_unwrap(value))
        except ValueError:
            raise PipelineError(
                f"the option '{key}' of the pass '{owner.name}' takes {type.description}, not '{value}'"
            ) from None
    return options


def spell_options(given: Mapping[str, OptionValue], defaults: Mapping[str, OptionValue] | None = None) -> str:
    """Text that `parse_options` reads back. A default that is None or an empty list is left out."""
    shown = {key: value for key, value in (defaults or {}).items() if value not in (None, (), [])} | dict(given)
    return " ".join(f"{key}={_spell(value)}" for key, value in sorted(shown.items()))


def spell_pass(name: str, /, **options: OptionValue) -> str:
    """A pass for a pipeline's text, as `name{key=value}`. An option that is None or empty is left out."""
    given = {key.replace("_", "-"): value for key, value in options.items() if value not in (None, (), "")}
    return f"{name}{{{spell_options(given)}}}"


def _spell(value: OptionValue, is_element: bool = False) -> str:
    if isinstance(value, tuple | list):
        return f"{{{','.join(_spell(element, is_element=True) for element in value)}}}"
    text = value if isinstance(value, str) else str(value).lower()
    special = " \t\n\"'{}" + (f",{_BRACKETS}" if is_element else "")
    if not any(character in text for character in special) and (text or not is_element):
        return text
    return f"'{text}'" if '"' in text else f'"{text}"'
