"""The `@kernel` decorator, and the loading of an op's family when the op is first needed."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, TypeVar, get_args, get_origin

from tfx_opt.kernels import KERNELS
from tfx_opt.kernels.operands import CONVERTERS, Converter
from tfx_opt.numerics.arrays import Array
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import UnsupportedError

Function = TypeVar("Function", bound=Callable[..., object])


class Folds(Enum):
    """When a pass may put a kernel's results in the place of its op."""

    ALWAYS = auto()
    WITHOUT_NANS = auto()
    """What TensorFlow makes of a NaN depends on its place in a vector, on the tensor's size or on oneDNN."""
    NEVER = auto()


class Operand(NamedTuple):
    convert: Converter
    is_list: bool
    shares_dtype: bool


class Kernel(NamedTuple):
    function: Callable[..., object]
    takes: Kind | None
    keeps_splats: bool
    is_elementwise: bool
    passes_to: Callable[..., object] | None
    folds: Folds

    def signature(self) -> tuple[list[Operand], list[inspect.Parameter]]:
        """The operands, and the keyword-only parameters."""
        parameters = _parameters(self.function)
        operands = [_operand(p.annotation) for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
        if self.passes_to:
            parameters += _parameters(self.passes_to)
        return operands, [p for p in parameters if p.kind is p.KEYWORD_ONLY]


def _parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    return list(inspect.signature(function, eval_str=True).parameters.values())


def _operand(annotation: object) -> Operand:
    is_list = get_origin(annotation) is list
    single = get_args(annotation)[0] if is_list else annotation
    return Operand(CONVERTERS[single], is_list, single == Array)


def kernel(
    *names: str,
    takes: Kind | None = None,
    keeps_splats: bool = False,
    elementwise: bool = False,
    passes_to: Callable[..., object] | None = None,
    folds: Folds = Folds.ALWAYS,
) -> Callable[[Function], Function]:
    """Make a function the kernel of the ops `names`.

    Positional parameters are operands, converted as their annotations say (see `operands`); a `list` of
    those is variadic. Keyword-only parameters are attributes, or one of `state`, `node`, `node_name`,
    `result_dtype` and `result_types`. Several results are a tuple or a list. Each is rounded to its type.

    A kernel that does arithmetic says which dtypes it `takes`, and is given narrow floats as float32.
    One that `keeps_splats` never expands an operand, so it may be given splats of any size.
    An `elementwise` one is given only the stored elements of broadcast views.
    Kernels that share attributes take them as `**keywords`, and name the function that each `passes_to`.
    One that uses state or files, or whose result TensorFlow leaves open, says when it `folds`.
    """

    def register(function: Function) -> Function:
        for name in names:
            KERNELS.put(name, Kernel(function, takes, keeps_splats or elementwise, elementwise, passes_to, folds))
        return function

    return register


def elementwise(*names: str, takes: Kind | None = None) -> Callable[[Function], Function]:
    return kernel(*names, takes=takes, elementwise=True)


def kernel_for(name: str) -> Kernel:
    found = KERNELS.get(name)
    if found is None:
        raise UnsupportedError("has no kernel")
    return found
