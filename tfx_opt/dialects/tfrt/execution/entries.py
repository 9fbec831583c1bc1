"""The two ways to run a program: its functions one after another, as tests, or one function on arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from tfx_opt.dialects.tfrt import CHAIN, CONSTANT_TYPES
from tfx_opt.dialects.tfrt.execution.executor import Executor
from tfx_opt.dialects.tfrt.execution.program import Function, Program
from tfx_opt.dialects.tfrt.execution.state import READY, Error
from tfx_opt.ir import Type
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import Kind, dtype_of, kind_of
from tfx_opt.numerics.errors import KernelError, require
from tfx_opt.support.registry import Registry
from tfx_opt.support.suggestions import suggestion

FEEDS = Registry[Callable[[Array], object]]("bef-feed")
"""By the spelling of a type: makes an argument from an array, or raises a `KernelError`."""

INITIALIZERS = Registry[int]("bef-initializer")
"""By name, the functions that run before an entry if the program has them. The lowest number runs first."""


def is_model(program: Program) -> bool:
    """Whether it was lowered from a graph. Its functions all take chains, so running them in turn would run none."""
    return any(name in INITIALIZERS for name in program.named)


def function_named(program: Program, name: str) -> Function:
    named = program.named
    if name not in named:
        raise error_at(program.location, f"there is no function '{name}'{suggestion(name, named)}")
    return named[name]


def run_in_turn(
    executor: Executor, functions: Sequence[Function], *, initializer: Function | None = None, codes: bool = False
) -> None:
    """Run those that take no arguments, and print their results. An initializer may take chains."""
    for function in [*filter(None, [initializer]), *[each for each in functions if each is not initializer]]:
        if function.argument_types and function is not initializer:
            print(f"--- Not running '{function.name}' because it has arguments.")
            continue
        print(f"--- Running '{function.name}':")
        if results := executor.call(function, _arguments(function, {})):
            shown = [spell_value(value, type, codes) for value, type in zip(results, function.result_types)]
            print(f"'{function.name}' returned {','.join(shown)}")


def spell_value(value: object, type: str, codes: bool = False) -> str:
    if isinstance(value, Error):
        return f"<<error: {value.message}{f', code: {value.code}' if codes else ''}>>"
    if isinstance(value, np.integer | np.bool_):
        return str(int(value))
    return f"{value:e}" if isinstance(value, np.floating) else f"{type} value"


def run_entry(
    executor: Executor,
    program: Program,
    name: str | None,
    inputs: Mapping[str, Array],
    initializer: Function | None = None,
) -> list[Array]:
    """Call a function after the initializers. Chains are left out of `in0`, `in1`, ... and of the results."""
    named = program.named
    known = sorted([each for each in named if each in INITIALIZERS], key=lambda each: INITIALIZERS.get(each) or 0)
    initializers = list(dict.fromkeys([*filter(None, [initializer]), *[named[each] for each in known]]))
    entry = _default_entry(program, initializers) if name is None else function_named(program, name)
    arguments = _arguments(entry, inputs)
    for function in initializers:
        _call(executor, function, _arguments(function, {}))
    results = zip(_call(executor, entry, arguments), entry.result_types)
    return [_array(entry, value, type) for value, type in results if type != CHAIN.text]


def _default_entry(program: Program, initializers: Sequence[Function]) -> Function:
    """`main`, a SavedModel's default signature, or else the only function that nothing calls."""
    named = program.named
    if usual := named.get("main") or named.get("serving_default"):
        return usual
    kernels = [kernel for function in program.functions for kernel in function.kernels]
    called = {*initializers, *[callee for kernel in kernels for callee in kernel.functions]}
    roots = [name for name, function in named.items() if function not in called]
    if len(roots) == 1:
        return named[roots[0]]
    error = error_at(program.location, "there is no function 'main'")
    raise error.hint(f"choose one with --entry: {', '.join(roots or named)}") if named else error


def _call(executor: Executor, function: Function, arguments: Sequence[object]) -> Sequence[object]:
    results = executor.call(function, arguments)
    if error := next((each for each in results if isinstance(each, Error)), None):
        raise error_at(function.location, f"'{function.name}' returned an error: {error.message}")
    return results


def _arguments(function: Function, inputs: Mapping[str, Array]) -> list[object]:
    arguments: list[object] = []
    fed = 0
    for type in function.argument_types:
        if type == CHAIN.text:
            arguments.append(READY)
            continue
        key, fed = f"in{fed}", fed + 1
        try:
            feed = _SCALARS.get(type) or FEEDS.get(type)
            if feed is None:
                raise KernelError("cannot be given as an array")
            require(key in inputs, "is missing: give it in --inputs")
            arguments.append(feed(inputs[key]))
        except KernelError as error:
            raise error_at(
                function.location, f"the input {key} of '{function.name}', of type {type}, {error}"
            ) from None
    return arguments


def _scalar(type: Type, array: Array) -> object:
    dtype = dtype_of(type)
    require(not array.ndim, f"must be a scalar, but has the shape {array.shape}")
    require(array.dtype.kind in "biuf", f"must be a number, but is of type {array.dtype}")
    with np.errstate(all="ignore"):
        converted = array.astype(dtype)
    require(kind_of(dtype) in Kind.FLOAT or converted.item() == array.item(), f"cannot hold {array.item()}")
    return converted[()]


_SCALARS = {str(type): partial(_scalar, type) for type in CONSTANT_TYPES}


def _array(function: Function, value: Any, type: str) -> Array:
    if not hasattr(value, "__array__"):
        raise error_at(function.location, f"'{function.name}' returns a value of type {type}, which is no array")
    return np.asarray(value)
