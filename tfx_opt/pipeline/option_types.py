"""The type of a pass's option, from its parameter's annotation or else its default."""

from __future__ import annotations

import typing
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.pipeline.registry import Pass


class OptionType(NamedTuple):
    description: str
    convert: Callable[[str], Any]
    """Reads the value, or one element of a list. It raises `ValueError` for text that is none."""
    container: Callable[[list[Any]], Any] | None = None
    """What holds the elements of a list."""


def option_type(owner: Pass, key: str) -> OptionType:
    found = type_for(annotation_of(owner.function, owner.parameter_for(key)), owner.defaults[key])
    if found is None:
        raise PipelineError(
            f"the option '{key}' of the pass '{owner.name}' has a type that cannot be given as text; "
            "use bool, int, float, str, Literal, or a list or tuple of one of them"
        )
    return found


def type_for(annotation: object, default: object) -> OptionType | None:
    return _from_annotation(annotation) or _from_default(default)


def annotation_of(function: Callable[..., Any], name: str) -> object:
    """`get_type_hints` would fail if any other parameter's type is imported only for the type checker."""
    try:
        annotation = function.__annotations__.get(name)
        while isinstance(annotation, str):
            annotation = eval(annotation, vars(typing) | function.__globals__)
    except (NameError, AttributeError, SyntaxError, TypeError):
        return None
    return annotation


def _from_annotation(annotation: object) -> OptionType | None:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return _any_of([_choice(value) for value in arguments])
    if origin in (Union, UnionType):
        members = [_from_annotation(member) for member in arguments if member is not NoneType]
        if len(members) == 1 and members[0] and members[0].container:
            return members[0]
        scalars = [member for member in members if member and not member.container]
        return _any_of(scalars + [_NONE] * (NoneType in arguments)) if scalars == members else None
    if origin in (list, tuple, Sequence) and len(set(arguments) - {...}) == 1:
        return _list_of(_from_annotation(arguments[0]), list if origin is list else tuple)
    return _SCALARS.get(annotation) if isinstance(annotation, type) else None


def _from_default(default: object) -> OptionType | None:
    if isinstance(default, list | tuple):
        return _list_of(_from_default(default[0] if default else ""), list if isinstance(default, list) else tuple)
    return _SCALARS.get(str if default is None else type(default))


def _list_of(element: OptionType | None, container: Callable[[list[Any]], Any]) -> OptionType | None:
    if element is None or element.container:
        return None
    return OptionType(f"a list, each {element.description}", element.convert, container)


def _any_of(types: list[OptionType]) -> OptionType:
    def convert(text: str) -> Any:
        for each in types:
            with suppress(ValueError):
                return each.convert(text)
        raise ValueError(text)

    return OptionType(" or ".join([each.description for each in types]), convert)


def _choice(value: object) -> OptionType:
    def convert(text: str) -> object:
        if _SCALARS[type(value)].convert(text) != value:
            raise ValueError(text)
        return value

    return _NONE if value is None else OptionType(repr(value), convert)


def _boolean(text: str) -> bool:
    if text.lower() not in ("", "true", "1", "false", "0"):
        raise ValueError(text)
    return text.lower() not in ("false", "0")


def _none(text: str) -> None:
    if text.lower() != "none":
        raise ValueError(text)


_NONE = OptionType("none", _none)
_SCALARS: dict[type, OptionType] = {
    bool: OptionType("true or false", _boolean),
    int: OptionType("an integer", lambda text: int(text, 0)),
    float: OptionType("a number", float),
    str: OptionType("a string", str),
}
