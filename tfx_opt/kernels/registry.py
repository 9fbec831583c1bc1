"""The `@kernel` decorator, and the loading of an op's family when the op is first needed."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import reduce
from operator import or_
from types import NoneType
from typing import NamedTuple, TypeVar, get_args, get_origin

import numpy as np

from tfx_opt.ir import Operation
from tfx_opt.ir.dialect import require_op_name, spec_for
from tfx_opt.ir.spec import CONSTANT, OpSpec
from tfx_opt.ir.storage import holds_nothing
from tfx_opt.kernels import GUARDS, KERNELS
from tfx_opt.kernels.operands import CONVERTERS, Converter, Real
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.constants import value_of_constant
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import KernelError, UnsupportedError
from tfx_opt.numerics.quantization import Quantizer, quantize
from tfx_opt.support.registry import indexed

Function = TypeVar("Function", bound=Callable[..., object])

_SUPPLIED = ("state", "node", "node_name", "result_dtype", "result_types")


class Folds(Enum):
    """When a pass may put a kernel's results in the place of its op."""

    ALWAYS = auto()
    WITHOUT_NANS = auto()
    """What the real runtime makes of a NaN depends on its place in a vector, on the tensor's size or on a library."""
    NEVER = auto()


class Operand(NamedTuple):
    convert: Converter
    is_list: bool
    shares_dtype: bool
    is_optional: bool
    is_real: bool
    is_starred: bool


@dataclass(frozen=True, eq=False)
class Kernel:
    function: Callable[..., object]
    takes: Kind | None
    keeps_splats: bool
    is_elementwise: bool
    passes_to: Callable[..., object] | None
    folds: Folds
    quantizes: Quantizer = quantize

    def signature(self) -> tuple[list[Operand], list[inspect.Parameter]]:
        """The operands, and the keyword-only parameters."""
        parameters = _parameters(self.function)
        operands = [_operand(p) for p in parameters if p.kind not in (p.KEYWORD_ONLY, p.VAR_KEYWORD)]
        if self.passes_to:
            parameters += _parameters(self.passes_to)
        return operands, [p for p in parameters if p.kind is p.KEYWORD_ONLY]


def _parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    return list(inspect.signature(function, eval_str=True).parameters.values())


def _operand(parameter: inspect.Parameter) -> Operand:
    single, is_optional = parameter.annotation, parameter.default is None
    if get_origin(single) is not list and NoneType in get_args(single):
        single, is_optional = reduce(or_, [each for each in get_args(single) if each is not NoneType]), True
    is_list = single is list or get_origin(single) is list
    if is_list:
        single = next(iter(get_args(single)), parameter.empty)
    if get_origin(single) is np.ndarray and single != Array:
        single = np.ndarray
    if single not in CONVERTERS or parameter.default not in (parameter.empty, None):
        raise TypeError(f"'{parameter}' cannot be an operand; attributes and regions come after a '*'")
    is_starred = parameter.kind is parameter.VAR_POSITIONAL
    return Operand(CONVERTERS[single], is_list or is_starred, single == Array, is_optional, single == Real, is_starred)


def _check(declared: Kernel, name: str) -> None:
    try:
        operands, keywords = declared.signature()
    except (TypeError, NameError) as error:
        raise TypeError(f"in the kernel of '{name}': {error}") from None
    if declared.is_elementwise and any(operand.is_optional for operand in operands):
        raise TypeError(f"in the kernel of '{name}': an elementwise kernel cannot have an optional operand")
    if str(getattr(declared.function, "__module__", "")).startswith("tfx_opt."):
        return
    require_op_name(name)
    if (spec := spec_for(name)).registered:
        _check_against(spec, operands, [keyword.name for keyword in keywords])


def _check_against(spec: OpSpec, operands: list[Operand], keywords: list[str]) -> None:
    from difflib import get_close_matches

    fewest = sum([not (operand.is_optional or operand.is_list) for operand in operands])
    too_few = not any(operand.is_list for operand in operands) and len(operands) < sum(
        [not port.variadic for port in spec.operands]
    )
    too_many = not any(port.variadic for port in spec.operands) and fewest > len(spec.operands)
    if too_few or too_many:
        names = ", ".join(port.name for port in spec.operands)
        raise TypeError(f"the kernel of '{spec.name}' must take its operands ({names}), and its attributes after a '*'")
    # An op may carry attributes that it does not declare, so only a name that is nearly a declared one is wrong.
    declared = [*spec.attributes, *[region.name for region in spec.regions]]
    untaken = [name for name in declared if name not in keywords]
    for keyword in keywords:
        if keyword not in (*declared, *_SUPPLIED) and (meant := get_close_matches(keyword, untaken, n=1, cutoff=0.8)):
            raise TypeError(f"in the kernel of '{spec.name}': the op has no '{keyword}'; did you mean '{meant[0]}'?")


def kernel(
    *names: str,
    takes: Kind | None = None,
    keeps_splats: bool = False,
    elementwise: bool = False,
    passes_to: Callable[..., object] | None = None,
    folds: Folds = Folds.ALWAYS,
    guards: bool = False,
    quantizes: Quantizer = quantize,
) -> Callable[[Function], Function]:
    """Make a function the kernel of the ops `names`.

    Positional parameters are operands. One with no annotation is given as it is stored; `Real` gives the numbers
    that a quantized one means, and `int` a Python integer. `X | None` is optional, and `list[X]` or `*args` variadic.
    Keyword-only parameters are attributes; regions, as functions; or one of `state`, `node`, `node_name`,
    `result_dtype` and `result_types`. Several results are a tuple or a list. Each is rounded to its type.

    A kernel that does arithmetic says which dtypes it `takes`, and is given narrow floats as float32.
    One that `keeps_splats` never expands an operand, so it may be given splats of any size.
    An `elementwise` one is given only the stored elements of broadcast views.
    Kernels that share attributes take them as `**keywords`, and name the function that each `passes_to`.
    One that uses state or files, or whose result is left open, says when it `folds`.
    One that `guards` is there to fail, so the semantics check tries inputs that make it.
    One whose dialect rounds in its own way says what `quantizes` the floats that it gives for a quantized result.
    """
    for name in names:
        if not isinstance(name, str) or "." not in name:
            require_op_name(name)

    def register(function: Function) -> Function:
        declared = Kernel(function, takes, keeps_splats or elementwise, elementwise, passes_to, folds, quantizes)
        for name in names:
            if name not in indexed(KERNELS.kind):  # A test checks our own, so that no run pays for it.
                _check(declared, name)
            KERNELS.put(name, declared)
            if guards:
                GUARDS.add(name, True)
        return function

    return register


def elementwise(*names: str, takes: Kind | None = None) -> Callable[[Function], Function]:
    return kernel(*names, takes=takes, elementwise=True)


def kernel_for(name: str) -> Kernel:
    found = KERNELS.get(name)
    if found is None and CONSTANT not in spec_for(name).traits:
        raise UnsupportedError("has no kernel")
    return found or _CONSTANT


def _constant(*, node: Operation) -> Array | None:
    if holds_nothing(node.result.type):
        return None
    value = node.attributes.get("value")
    if value is None:
        raise KernelError("requires attribute 'value'")
    return value_of_constant(value)


_CONSTANT = Kernel(_constant, None, False, False, None, Folds.ALWAYS)
"""Serves the constant op of any dialect."""
