"""A pass's options as text: `key=value other-key=a,b flag`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tfx_opt.ir.suggestions import suggestion
from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.pipeline.registry import OptionValue, Pass

_BOOLEANS = {"": True, "true": True, "1": True, "false": False, "0": False}


def outside_quotes(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """Each position that is not inside quotes, with the number of braces that are open after it."""
    depth, quote = 0, ""
    for position in range(start, len(text)):
        character = text[position]
        if quote:
            quote = "" if character == quote else quote
        elif character in "\"'":
            quote = character
        else:
            depth += (character == "{") - (character == "}")
            yield position, depth


def _split(text: str, separators: str) -> list[str]:
    cuts = [position for position, depth in outside_quotes(text) if not depth and text[position] in separators]
    parts = [text[start + 1 : end].strip() for start, end in zip([-1, *cuts], [*cuts, len(text)])]
    return [part for part in parts if part]


def _unwrap(text: str) -> str:
    is_wrapped = text[:1] + text[-1:] in ('""', "''", "{}") and not any(mark in text[1:-1] for mark in text[0])
    return text[1:-1] if is_wrapped else text


def parse_options(owner: Pass, text: str) -> dict[str, OptionValue]:
    options: dict[str, OptionValue] = {}
    for item in _split(text, " \t\n"):
        key, _, value = item.partition("=")
        if key not in owner.defaults:
            advice = suggestion(key, owner.defaults) or "; it has none"
            raise PipelineError(f"no such option '{key}' for the pass '{owner.name}'{advice}")
        try:
            options[key] = _convert(_unwrap(value), owner.defaults[key])
        except (KeyError, ValueError):
            kind = "true or false" if isinstance(owner.defaults[key], bool) else "an integer"
            raise PipelineError(f"the option '{key}' of the pass '{owner.name}' takes {kind}, not '{value}'") from None
    return options


def _convert(text: str, default: OptionValue) -> OptionValue:
    if isinstance(default, bool):
        return _BOOLEANS[text.lower()]
    if isinstance(default, int):
        return int(text, 0)
    return text if isinstance(default, str) else tuple([_unwrap(element) for element in _split(text, ",")])


def spell_options(options: Mapping[str, OptionValue]) -> str:
    def spell(value: OptionValue, special: str = " \t\n\"'{}") -> str:
        if isinstance(value, tuple):
            return f"{{{','.join(spell(element, special + ',') for element in value)}}}"
        text = str(value).lower() if isinstance(value, bool) else str(value)
        mark = "'" if '"' in text else '"'
        return mark + text + mark if any(character in text for character in special) else text

    return " ".join(f"{key}={spell(value)}" for key, value in sorted(options.items()) if value != ())
