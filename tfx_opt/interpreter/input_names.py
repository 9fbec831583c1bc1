"""Finds the arrays that a user gave that no input can take."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches

from tfx_opt.interpreter.conversion import Given, value_of
from tfx_opt.interpreter.errors import InputError
from tfx_opt.interpreter.inputs import Input
from tfx_opt.ir import Operation

_MOST_NAMES = 12
_SAVED_BY_A_RUN = re.compile(r"out\d+(\.final)?(/\d+)*")
_ITEM = re.compile(r"/\d+$")


def stray_arrays(
    given: Collection[str], inputs: Sequence[Input], op: Operation, results: Collection[str] = ()
) -> str | None:
    """Raise if an array may be meant for an input that has none. If arrays are only to spare, return a warning."""
    known = {name for input in inputs for name in input.names}
    variables = {name for input in inputs if input.is_variable for name in input.names}
    unused = [name for name in given if name not in known]
    saved = {*variables, *results}
    strays = [
        name for name in unused if not _SAVED_BY_A_RUN.fullmatch(name) and not {name, _ITEM.sub("", name)} & saved
    ]
    unfed = [input for input in inputs if input.name_in(given) is None]
    is_none_used = len(unused) == len(given)
    if not strays and not (is_none_used and any(input.is_required for input in inputs)):
        return None
    wanted = sorted(inputs, key=lambda input: not input.is_required)
    problem = f"no input is named {_some(strays, 'or')}" if strays else "no array is for an input"
    message = f"{problem}: found {_some(given, 'and')}; wanted {_some([input.label for input in wanted], 'and')}"
    unfed_names = [name for input in unfed for name in input.names]
    for stray in strays[:_MOST_NAMES]:
        if meant := get_close_matches(stray, unfed_names, n=1, cutoff=0.75):
            raise InputError(op, message).hint(f"did you mean '{meant[0]}' for '{stray}'?")
    if strays and (is_none_used or any(input.is_required for input in unfed)):
        raise InputError(op, message).hint("numpy.savez(path, **{name: array}) names an array")
    return message


def require_fitting(given: Mapping[str, Given], inputs: Sequence[Input]) -> None:
    """Raise for an array that fits none of the inputs of its name. Several functions may have an `in0`."""
    errors: dict[str, InputError] = {}
    fitting = set()
    for input in inputs:
        if (name := input.name_in(given)) is not None and name not in fitting:
            try:
                value_of(input, given[name])
                fitting.add(name)
            except InputError as error:
                errors.setdefault(name, error)
    for name, misfit in errors.items():
        if name not in fitting:
            raise misfit


def _some(names: Iterable[str], conjunction: str) -> str:
    quoted = [repr(name) for name in dict.fromkeys(names)]
    if len(quoted) > _MOST_NAMES + 1:
        quoted[_MOST_NAMES:] = [f"{len(quoted) - _MOST_NAMES} more"]
    return f"{', '.join(quoted[:-1])} {conjunction} {quoted[-1]}" if quoted[1:] else "".join(quoted) or "none"
