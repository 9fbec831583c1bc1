"""The kernels of `tfrt_test` and `tfrt_tutorial`, and the native functions, with which programs test an executor.

There are no threads here, so a kernel that is `async` in TFRT gives its result at once.
"""

from __future__ import annotations

import sys
import time
import weakref
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tfx_opt.dialects.tfrt.execution.binding import Number, bef_kernel
from tfx_opt.dialects.tfrt.execution.state import READY, Chain, Context, Error
from tfx_opt.dialects.tfrt.kernels import control_flow, numbers
from tfx_opt.dialects.tfrt.kernels.numbers import INTEGERS
from tfx_opt.ir import I32, ArrayAttr, FloatAttr, IntegerAttr, StringAttr
from tfx_opt.ir.locations import CallSiteLoc, FusedLoc, Location, NameLoc
from tfx_opt.numerics.constants import value_of_constant
from tfx_opt.numerics.errors import KernelError, require

_FAILURE = "something bad happened"
_LONGEST_STRING = 1 << 24
_LONGEST_SLEEP = 1_000_000

bef_kernel("tfrt_test.do.async")(control_flow.call)
bef_kernel("tfrt_test.as_chain")(control_flow.chain)
bef_kernel("tfrt_test.async_constant", over=INTEGERS)(numbers.constant)
bef_kernel("tfrt_test.async_add", over=INTEGERS)(numbers.add)

# Values


@bef_kernel("@native_add @native_async_add")
def native_add(x: np.int32, y: np.int32) -> np.int32:
    return x + y


@bef_kernel("tfrt_test.async_copy tfrt_test.async_copy_2", over=[I32])
@bef_kernel("tfrt_test.async_copy.with_delay tfrt_test.copy.with_delay", over=INTEGERS)
@bef_kernel("tfrt_test.multi_arg_result")
def copy(*values: object) -> tuple[object, ...]:
    return values


@bef_kernel("tfrt_test.identity")
def identity(after: Chain, *values: object) -> tuple[object, ...]:
    return values


@bef_kernel("tfrt_test.count3", over=INTEGERS)
def count3(x: Number) -> tuple[Number, ...]:
    return tuple(x + np.arange(1, 4, dtype=x.dtype))


@bef_kernel("tfrt_test.get_string")
def get_string(*, value: str) -> str:
    return value


@bef_kernel("tfrt_test.append_string")
def append_string(first: str, second: str) -> str:
    require(len(first) + len(second) <= _LONGEST_STRING, f"a string cannot be longer than {_LONGEST_STRING}")
    return first + second


@bef_kernel("tfrt_test.flat")
def flat(*, value: ArrayAttr) -> list[object]:
    return list(_leaves(value))


def _leaves(array: ArrayAttr) -> Iterator[object]:
    for element in array:
        if isinstance(element, ArrayAttr):
            yield from _leaves(element)
        elif isinstance(element, StringAttr):
            yield element.value
        else:
            require(isinstance(element, IntegerAttr | FloatAttr), "only strings and numbers can be results")
            yield value_of_constant(element)[()]


# Output


@bef_kernel("tfrt_test.print_hello")
def print_hello(*after: Chain) -> Chain:
    print("hello host executor!")
    return READY


@bef_kernel("tfrt_test.print_string")
def print_string(text: str, after: Chain) -> Chain:
    print(f"string = {text}")
    return READY


@bef_kernel("tfrt_test.test_cost")
def print_id(first: np.int32, *rest: object, id: int) -> np.int32:
    print(f"id: {id}")
    return first


@bef_kernel("tfrt_test.logging")
def log(text: str, after: Chain) -> Chain:
    sys.stdout.flush()
    for macro in ("TFRT_LOG({})", "TFRT_LOG_IF({}, true)"):
        for severity in ("INFO", "WARNING", "ERROR"):
            print(f"from {macro.format(severity)}: {text}", file=sys.stderr)
    return READY


@bef_kernel("tfrt_test.print_debug_info")
def print_debug_info(context: Context, after: Chain) -> Chain:
    print(_names(context.kernel.location) or "Kernel has no debug info")
    return READY


def _names(location: Location) -> str:
    if isinstance(location, CallSiteLoc):
        return _names(location.callee)
    if isinstance(location, FusedLoc):
        return "".join(map(_names, location.parts))
    return location.name if isinstance(location, NameLoc) else ""


@bef_kernel("tfrt_test.usleep")
def sleep(microseconds: np.int32) -> None:
    require(0 <= microseconds <= _LONGEST_SLEEP, f"cannot sleep for {microseconds} microseconds")
    time.sleep(microseconds / 1e6)
    print(f"Slept for {microseconds} microseconds")


@bef_kernel("tfrt_test.blocking.usleep")
def sleep_with_chain(microseconds: np.int32) -> Chain:
    sleep(microseconds)
    return READY


# Errors


@bef_kernel("tfrt_test.fail")
def fail() -> None:
    raise KernelError(_FAILURE)


@bef_kernel("tfrt_test.partial_fail")
def fail_in_part(context: Context) -> tuple[np.int32, Error]:
    return np.int32(1), context.fail(_FAILURE)


@bef_kernel("tfrt_test.report_error_async")
def fail_later() -> None:
    raise KernelError(f"{_FAILURE} asynchronously")


@bef_kernel("tfrt_test.report_error_concrete_async tfrt_test.report_error_indirect_async")
def fail_unless_zero(x: np.int32) -> np.int32:
    if x:
        fail_later()
    return x


@bef_kernel("@native_error")
def native_error() -> Error:
    """A native function has no location, so its error is no diagnostic."""
    return Error(_FAILURE)


@bef_kernel("tfrt_test.cancel")
def cancel(context: Context, after: Chain) -> tuple[np.int32, Chain]:
    context.run.cancellation = Error("Cancelled", "CANCELLED")
    return np.int32(0), READY


# State


@dataclass
class Counter:
    value: np.int32


@bef_kernel("tfrt_test.atomic.create.i32")
def create_counter() -> Counter:
    return Counter(np.int32(0))


@bef_kernel("tfrt_test.atomic.add.i32")
def add_to_counter(counter: Counter, amount: np.int32, after: Chain) -> Chain:
    counter.value += amount
    return READY


@bef_kernel("tfrt_test.atomic.inc.i32")
def increment_counter(counter: Counter, after: Chain) -> Chain:
    return add_to_counter(counter, np.int32(1), after)


@bef_kernel("tfrt_test.atomic.get.i32")
def read_counter(counter: Counter, after: Chain) -> tuple[np.int32, Chain]:
    return counter.value, READY


class Resource:
    """It says when it is destroyed: by a kernel, or when the last register lets go of it."""

    def __init__(self) -> None:
        print("Allocated TestResource")
        self.destroy = weakref.finalize(self, print, "Destroyed TestResource")
        self.destroy.atexit = False


@bef_kernel("tfrt_test.allocate_resource")
def allocate_resource(after: Chain) -> tuple[Resource, Chain]:
    return Resource(), READY


@bef_kernel("tfrt_test.deallocate_resource")
def deallocate_resource(resource: Resource, after: Chain) -> Chain:
    resource.destroy()
    print("tfrt_test.deallocate_resource done")
    return READY


class _SampleContexts(list[str]):
    """The name of each that has been made."""

    def make(self) -> str:
        self.append(f"sample_shared_context{len(self)}")
        return self[-1]


@bef_kernel("tfrt_test.use_sample_shared_context")
def use_shared_context(context: Context, after: Chain) -> tuple[str, Chain]:
    return context.run.shared(context.run.shared(_SampleContexts).make), READY


class _LocationOwners(dict[int, str]):
    """The name that was first seen with each key."""


@bef_kernel("tfrt_test.unique_loc")
def require_unique_location(context: Context, *, name: str) -> Chain:
    owner = context.run.shared(_LocationOwners).setdefault(context.kernel.location_key, name)
    require(owner == name, f"'{name}' has the location of '{owner}'")
    return READY


@dataclass
class Coordinate:
    x: np.int32
    y: np.int32


@bef_kernel("tfrt_tutorial.create_coordinate")
def create_coordinate(x: np.int32, y: np.int32) -> Coordinate:
    return Coordinate(x, y)


@bef_kernel("tfrt_tutorial.print_coordinate")
def print_coordinate(coordinate: Coordinate, after: Chain) -> Chain:
    print(f"({coordinate.x}, {coordinate.y})")
    return READY
