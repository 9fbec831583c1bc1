"""Chains, calls, branches and loops. A region is a function here, so `tfrt.if` is `tfrt.cond`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tfx_opt.dialects.tfrt.execution.binding import bef_kernel
from tfx_opt.dialects.tfrt.execution.program import Function
from tfx_opt.dialects.tfrt.execution.state import READY, Calls, Chain, Context, Error, Values
from tfx_opt.numerics.errors import require


@dataclass
class Device:
    name: str


class _Finished(dict[Function, Values]):
    """The results of the functions that `tfrt.once` has run."""


@bef_kernel("tfrt.new.chain tfrt.merge.chains")
def chain(*after: object) -> Chain:
    return READY


@bef_kernel("tfrt.get_device")
def get_device(after: Chain, *, device_name: str) -> Device:
    return Device(device_name)


@bef_kernel("tfrt.call")
def call(*arguments: object, callee: Function) -> Calls:
    return (yield callee, arguments)


@bef_kernel("tfrt.once")
def once(context: Context, *arguments: object, function: Function) -> Calls:
    finished = context.run.shared(_Finished)
    if function not in finished:
        finished[function] = yield function, arguments
    return finished[function]


@bef_kernel("tfrt.cond tfrt.if")
def cond(flag: np.bool_ | bool, *arguments: object, then: Function, otherwise: Function) -> Calls:
    return (yield then if flag else otherwise, arguments)


@bef_kernel("tfrt.case")
def case(index: np.int32, *arguments: object, branches: list[Function]) -> Calls:
    """An index out of range takes the last branch."""
    return (yield branches[index if 0 <= index < len(branches) else -1], arguments)


@bef_kernel("tfrt.while")
def loop(flag: np.bool_ | bool, *first: object, parallel_iterations: int, body: Function) -> Calls:
    """The body's last result says whether to go on. Iterations run in turn."""
    require(body.result_types, "the body of a loop must return a condition")
    variables: Values = first
    while flag:
        *variables, flag = yield body, variables
        if isinstance(flag, Error):
            return flag
        require(isinstance(flag, np.bool_ | bool), "the last result of a loop's body must be an i1")
    return variables


@bef_kernel("tfrt.repeat.i32")
def repeat(context: Context, count: np.int32, *first: object, body: Function) -> Calls:
    variables: Values = first
    for _ in range(count):
        variables = yield body, variables
        if context.run.cancellation:
            return context.run.cancellation
    return variables


@bef_kernel("tfrt.parallel_for.i32 tfrt.parallel_call.i32")
def parallel_for(start: np.int32, end: np.int32, size: np.int32, *arguments: object, body: Function) -> Calls:
    """Each block of the range runs, even after another has failed."""
    require(size > 0, f"the size of a block must be positive, but is {size}")
    errors: list[Error] = []
    for first in range(start, end, size):
        results = yield body, [np.int32(first), np.int32(min(first + int(size), int(end))), *arguments]
        errors = errors or [each for each in results if isinstance(each, Error)]
    return errors[0] if errors else READY
