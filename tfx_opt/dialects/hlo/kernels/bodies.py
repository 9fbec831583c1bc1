"""A region on scalars as a function of whole arrays, so that no kernel has to call it for each element."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import cast

import numpy as np

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.hlo.kernels import bits
from tfx_opt.dialects.hlo.ops.table import short_name
from tfx_opt.ir import Block, Operation, TensorType, Type, Value
from tfx_opt.ir.spec import CONSTANT
from tfx_opt.ir.storage import quantization_of
from tfx_opt.kernels import KERNELS
from tfx_opt.kernels.evaluation import BoundKernel, RegionFunction
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue, meaning_of
from tfx_opt.numerics.arrays import MAX_ELEMENTS, Array
from tfx_opt.numerics.constants import value_of_constant
from tfx_opt.numerics.dtypes import dtype_of
from tfx_opt.numerics.quantization import quantize_to_even

_UFUNCS: dict[str, np.ufunc] = {
    "add": np.add, "multiply": np.multiply, "maximum": np.maximum, "minimum": np.minimum, "and": np.bitwise_and,
    "or": np.bitwise_or, "xor": np.bitwise_xor,
}  # fmt: skip


class Body:
    """Called with arrays of one shape, it gives what the region yields for each element."""

    def __init__(self, function: RegionFunction) -> None:
        self._function = function
        self.block = function.region.entry
        self.yielded = self.block.terminator.operands
        self._run: Callable[[Sequence[Array]], Sequence[Array]] | None = None

    def only_op(self) -> Operation | None:
        """The op that computes the one result straight from arguments that are not quantized, if there is one."""
        op = self.yielded[0].op if len(self.yielded) == 1 else None
        if op is None or op.spec.dialect not in ("stablehlo", "mhlo") or len(self.block.ops) != 2:
            return None
        is_plain = all(each in self.block.arguments and not quantization_of(each.type) for each in op.operands)
        return op if is_plain else None

    def ufunc(self) -> np.ufunc | None:
        """numpy's function, if the region only combines its two arguments in a way whose order does not matter."""
        op = self.only_op()
        is_binary = op is not None and len(self.block.arguments) == len(set(op.operands)) == 2
        return _UFUNCS.get(short_name(op)) if op is not None and is_binary else None

    def promoted(self, arrays: Sequence[Array], types: Sequence[Type]) -> list[Array]:
        """Operands of these types as the region's first arguments, whose elements may be wider."""
        return list(map(_retyped, arrays, types, self.block.argument_types))

    def __call__(self, *arguments: Array) -> list[Array]:
        if self._run is None:
            self._run = _on_arrays(self.block) or self._on_each_element
        arguments = tuple(map(np.asarray, arguments))
        shape = np.broadcast_shapes(*[argument.shape for argument in arguments])
        return [each if each.shape == shape else np.broadcast_to(each, shape) for each in self._run(arguments)]

    def _on_each_element(self, arguments: Sequence[Array]) -> list[Array]:
        arrays = np.broadcast_arrays(*arguments)
        results = [np.empty(arrays[0].shape, dtype_of(value.type)) for value in self.yielded]
        for index in np.ndindex(arrays[0].shape):
            returned = self._function(*[array[*index, ...] for array in arrays])
            for result, element in zip(results, returned if isinstance(returned, tuple) else (returned,)):
                result[index] = element
        return results


def _retyped(x: Array, old: Type, new: Type) -> Array:
    if old.element is new.element:
        return x
    real, meaning = cast(Array, meaning_of(x, old)), quantization_of(new)
    return quantize_to_even(real, meaning) if meaning else bits.cast(real, dtype_of(new))


def _on_arrays(block: Block) -> Callable[[Sequence[Array]], list[Array]] | None:
    """None unless the block has only elementwise ops on scalars, and takes nothing from outside but constants."""
    *ops, end = block.ops
    ops = [op for op in ops if CONSTANT not in op.spec.traits]
    if not all(map(_is_elementwise, ops)):
        return None
    computed = {*block.arguments, *[op.result for op in ops]}
    constants: dict[Value, RunValue] = {}
    for value in [value for op in (*ops, end) for value in op.operands if value not in computed]:
        if (constant := constant_of(value)) is None:
            return None
        constants[value] = value_of_constant(constant)
    steps = [(op, BoundKernel(op, [TensorType(None, op.result.type.element)])) for op in ops]
    state = RunState(max_elements=MAX_ELEMENTS.get())

    def run(arguments: Sequence[Array]) -> list[Array]:
        values = constants | dict(zip(block.arguments, arguments, strict=True))
        for op, kernel in steps:
            (values[op.result],) = kernel([values[operand] for operand in op.operands], state)
        return [cast(Array, values[value]) for value in end.operands]

    return run


def _is_elementwise(op: Operation) -> bool:
    kernel = KERNELS.get(op.name)
    if kernel is None or any(type.shape != () for type in (*op.operand_types, *op.result_types)):
        return False
    return kernel.is_elementwise or short_name(op) == "bitcast_convert" or op.name.startswith("chlo.broadcast_")
