"""A format's options: the keyword-only parameters of its reader and its writer."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter, signature
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, Unpack, get_args, get_origin

from tfx_opt.pipeline.option_types import annotation_of
from tfx_opt.support.suggestions import suggestion


class FormatError(ValueError):
    """A format or an option that cannot be used as it was asked for. A fault in a file is a `DiagnosticError`."""


class Flag(NamedTuple):
    """Annotates an option with how the commands spell it. An option with no flag is for Python only."""

    name: str | None
    help: str = ""
    metavar: str | None = None
    repeats: bool = False


NO_FLAG = Flag(None)


class Option(NamedTuple):
    name: str
    annotation: Any
    default: Any
    flag: Flag

    def accepts(self, value: object) -> bool:
        return value is self.default or _fits(value, self.annotation)


def options_of(function: Callable[..., Any], format: str) -> dict[str, Option]:
    """`**rest: Unpack[Shared]` stands for the fields of a `TypedDict`, which several formats may take."""
    found = []
    for name, parameter in signature(function).parameters.items():
        annotation = annotation_of(function, name)
        if parameter.kind is Parameter.KEYWORD_ONLY:
            if parameter.default is Parameter.empty:
                raise TypeError(f"the option '{name}' of the format '{format}' needs a default")
            found.append(_option(format, name, annotation, parameter.default))
        elif parameter.kind is Parameter.VAR_KEYWORD and get_origin(annotation) is Unpack:
            for field, declared in get_args(annotation)[0].__annotations__.items():
                found.append(_option(format, field, declared, None))
    return {option.name: option for option in found}


def _option(format: str, name: str, annotation: Any, default: object) -> Option:
    note: object = f"An option of the format {format}."
    if get_origin(annotation) is Annotated:
        annotation, note, *_ = get_args(annotation)
    if annotation is None:
        annotation = Any if default is None else type(default)
    flag = note if isinstance(note, Flag) else Flag(f"{format}-{name}".replace("_", "-"), str(note))
    return Option(name, annotation, False if default is None and annotation is bool else default, flag)


def require_options(given: Mapping[str, object], options: Mapping[str, Option], purpose: str) -> None:
    for name, value in given.items():
        if name not in options:
            known = f" It takes: {', '.join(options)}" if options else ""
            raise TypeError(f"{purpose} takes no option '{name}'{suggestion(name, options)}{known}")
        if not options[name].accepts(value):
            wanted = options[name].annotation
            wanted = wanted.__name__ if isinstance(wanted, type) else str(wanted).replace("collections.abc.", "")
            raise TypeError(f"the option '{name}' must be {wanted}, not {value!r}")


def _fits(value: object, annotation: Any) -> bool:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        return any(_fits(value, member) for member in arguments)
    if origin is Literal:
        return value in arguments
    if (origin or annotation) in (list, tuple, Sequence):
        members = [member for member in arguments if member is not ...] or [Any]
        return isinstance(value, list | tuple) and all(any(_fits(each, kind) for kind in members) for each in value)
    kind = origin or annotation
    if kind is Any or not isinstance(kind, type):
        return True
    return isinstance(value, (int, float) if kind is float else kind)
