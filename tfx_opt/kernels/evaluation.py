"""Running one op on run-time values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from tfx_opt.ir import Attribute, Operation, Region, Type
from tfx_opt.ir.locations import node_name
from tfx_opt.ir.spec import PURE
from tfx_opt.ir.storage import holds_nothing, is_reference, quantization_of
from tfx_opt.ir.types import NoneType, TupleType
from tfx_opt.kernels.binding import assign_operands, regions_named, signature_of
from tfx_opt.kernels.registry import kernel_for
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import Nothing, RunValue, TensorList, Variable, dereference, has_type, meaning_of, type_of
from tfx_opt.numerics.arrays import MAX_ELEMENTS, Array, Ints, check_size, compact, convert, widen
from tfx_opt.numerics.attributes import python_value
from tfx_opt.numerics.dtypes import DType, Kind, dtype_of, element_type_of, is_narrow_float, kind_of
from tfx_opt.numerics.errors import KernelError, UnsupportedError
from tfx_opt.numerics.quantization import Quantizer, quantize

RegionRunner: TypeAlias = Callable[[Region, Sequence[RunValue]], Sequence[RunValue]]

_NUMPY_ERRORS = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError, MemoryError)


def evaluate(op: Operation, operands: Sequence[RunValue], state: RunState | None = None) -> list[RunValue]:
    """The results of `op`, which agree with its result types. Every failure is a `KernelError`.

    Operands are never written to, and results may be views of them. To run an op often, keep a `BoundKernel`.
    """
    return BoundKernel(op)(operands, state or RunState())


class RegionFunction:
    """A region as its op's kernel sees it: called with the block's arguments, it returns what the block yields."""

    def __init__(self, region: Region, run: RegionRunner) -> None:
        self.region = region
        """For a kernel that has a faster way with the regions that it recognises."""
        self._run = run

    def __call__(self, *arguments: object) -> object:
        types = [argument.type for argument in self.region.entry.arguments] if self.region.blocks else []
        if len(arguments) != len(types):
            raise KernelError(f"gives {len(arguments)} values to a region that takes {len(types)}")
        results = self._run(self.region, list(map(_as_declared, arguments, types)))
        return results[0] if len(results) == 1 else tuple(results)


class BoundKernel:
    """An op's kernel with its attributes read. It is good until the op is edited."""

    __slots__ = (
        "_kernel", "_slots", "_keywords", "_regions", "_needs_state", "_result_types", "_real_types", "_is_fixed",
        "_fixed",
    )  # fmt: skip

    def __init__(self, op: Operation, result_types: Sequence[Type] | None = None) -> None:
        """With other `result_types`, an elementwise op can run on operands of other shapes than its own."""
        self._kernel = kernel_for(op.name)
        self._result_types = result_types or op.result_types
        _, keywords = signature_of(self._kernel)
        self._slots = assign_operands(self._kernel, op)
        self._real_types = {
            index: op.operands[index].type
            for operand, span in self._slots
            if operand.is_real
            for index in range(span.start, span.stop)
        }
        self._needs_state = False
        self._keywords: dict[str, object] = {}
        self._regions: dict[str, Region | list[Region]] = {}
        for keyword in keywords:
            name = keyword.name
            if name == "state":
                self._needs_state = True
            elif name == "node":
                self._keywords[name] = op
            elif name == "node_name":
                self._keywords[name] = lasting_name(op)
            elif name == "result_types":
                self._keywords[name] = self._result_types
            elif name == "result_dtype" and op.results:
                self._keywords[name] = dtype_of(self._result_types[0])
            elif (attribute := op.get_attr(name, Attribute)) is not None:
                value = python_value(attribute, lambda own: own.for_kernels())
                is_dense_list = isinstance(value, np.ndarray) and keyword.annotation == Ints
                self._keywords[name] = tuple(value.ravel().tolist()) if is_dense_list else value
            elif (regions := regions_named(op, name)) is not None:
                self._regions[name] = regions
            elif keyword.default is keyword.empty:
                raise KernelError(f"requires attribute '{name}'")
        self._is_fixed = not (op.operands or op.regions or self._needs_state) and PURE in op.spec.traits
        self._fixed: list[RunValue] | None = None
        """The results of a constant, once it has run."""

    def __call__(
        self, operands: Sequence[RunValue], state: RunState, run_region: RegionRunner | None = None
    ) -> list[RunValue]:
        if self._fixed is not None:
            return list(self._fixed)
        keywords = {**self._keywords, "state": state} if self._needs_state else self._keywords
        if self._regions:
            keywords = keywords | self._region_functions(run_region)
        limit = MAX_ELEMENTS.set(state.max_elements)
        try:
            with np.errstate(all="ignore"):
                results = self._run(operands, keywords)
        except _NUMPY_ERRORS as error:
            raise KernelError(f"cannot run on ({_describe(operands)}): {str(error).strip()}") from error
        finally:
            MAX_ELEMENTS.reset(limit)
        if self._is_fixed and not any(isinstance(result, Variable) for result in results):
            self._fixed = list(results)
        return results

    def _region_functions(self, run: RegionRunner | None) -> dict[str, object]:
        if run is None:
            raise UnsupportedError("has a region, which only the interpreter can run")
        return {
            name: [RegionFunction(each, run) for each in own] if isinstance(own, list) else RegionFunction(own, run)
            for name, own in self._regions.items()
        }

    def _run(self, operands: Sequence[RunValue], keywords: dict[str, object]) -> list[RunValue]:
        if real := self._real_types:
            operands = [meaning_of(each, real[at]) if at in real else each for at, each in enumerate(operands)]
        arguments, tensors = self._arguments(operands)
        if self._kernel.is_elementwise:
            returned: object = self._run_elementwise(tensors, keywords)
        else:
            returned = self._kernel.function(*arguments, **keywords)
        types = self._result_types
        if len(types) == 1 and isinstance(returned, np.ndarray):
            return [_as_declared(returned, types[0], self._kernel.quantizes)]
        return [_as_declared(*each, self._kernel.quantizes) for each in zip(_one_for_each(returned, types), types)]

    def _arguments(self, operands: Sequence[RunValue]) -> tuple[list[object], list[Array]]:
        """The kernel's positional arguments, and the arrays among them."""
        kernel, shared = self._kernel, None
        arguments: list[object] = []
        tensors = []
        for operand, span in self._slots:
            given = operands[span]
            if operand.is_optional and all(map(_is_left_out, given)):
                arguments.append(None)
                continue
            group = []
            for value in map(operand.convert, given):
                if isinstance(value, np.ndarray):
                    if not kernel.keeps_splats:
                        check_size(value.shape)
                    if operand.shares_dtype:
                        shared = value.dtype if shared is None else shared
                        if value.dtype != shared:
                            raise KernelError(f"needs one element type, but got ({_describe(operands)})")
                        if kernel.takes and _needs_widening(kernel.takes, shared):
                            value = widen(value)
                    tensors.append(value)
                group.append(value)
            if operand.is_list and not operand.is_starred:
                arguments.append(group)
            else:
                arguments += group
        return arguments, tensors

    def _run_elementwise(self, tensors: list[Array], keywords: dict[str, object]) -> Array:
        shape = _broadcast_shape(tensors)
        if all(0 not in tensor.strides and tensor.shape in ((), shape) for tensor in tensors):
            return _to_array(self._kernel.function(*tensors, **keywords))
        stored = [compact(tensor) for tensor in tensors]
        check_size(_broadcast_shape(stored))
        result = _to_array(self._kernel.function(*stored, **keywords))
        return result if result.shape == shape else np.broadcast_to(result, shape)


@cache
def _needs_widening(takes: Kind, dtype: DType) -> bool:
    if kind_of(dtype) not in takes:
        raise KernelError(f"does not take elements of type '{element_type_of(dtype)}'")
    return is_narrow_float(dtype)


def lasting_name(op: Operation) -> str:
    """What the state that an op owns goes by: the op's node and function, or else its place in the input."""
    return node_name(op.location, with_function=True) or str(op.origin or op.location)


def _is_left_out(value: RunValue) -> bool:
    return isinstance(value, Nothing) and isinstance(value.type, NoneType)


def _one_for_each(returned: object, types: Sequence[Type]) -> Sequence[object]:
    """What a kernel returned, by result. It need return nothing for a token."""
    real = [type for type in types if not holds_nothing(type)]
    is_one_tuple = len(real) == 1 and isinstance(real[0].stored_as, TupleType)
    if isinstance(returned, tuple | list) and not is_one_tuple:
        results = returned
    else:
        results = () if returned is None else (returned,)
    if len(results) == len(types):
        return results
    if len(results) != len(real):
        raise KernelError(f"has {len(types)} results, but computes {len(results)}")
    remaining = iter(results)
    return [None if holds_nothing(type) else next(remaining) for type in types]


def _broadcast_shape(tensors: list[Array]) -> tuple[int, ...]:
    shapes = {tensor.shape for tensor in tensors if tensor.ndim}
    if len(shapes) <= 1:
        return shapes.pop() if shapes else ()
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise KernelError(f"cannot broadcast ({_describe(tensors)})") from None


def _to_array(result: object) -> Array:
    """Indexing and ufuncs hand back bare scalars, and numpy would strip the trailing zeros of bytes."""
    return np.asarray(result, object if isinstance(result, bytes) else None)


def _as_declared(result: object, type: Type, quantizes: Quantizer = quantize) -> RunValue:
    value: RunValue
    if isinstance(result, np.ndarray) and has_type(result, type):
        return result
    if isinstance(result, Variable | TensorList):
        value = result if is_reference(type) else dereference(result)
    elif holds_nothing(type):
        return Nothing(type)
    elif isinstance(result, Nothing):
        value = result
    elif isinstance(storage := type.stored_as, TupleType) and isinstance(result, tuple | list):
        if len(result) != len(storage.members):
            raise KernelError(f"computes {len(result)} values for a result of type '{type}'")
        return tuple(map(_as_declared, result, storage.members))
    else:
        value = _to_array(result)
        if has_type(value, type):
            return value
        if kind_of(value.dtype) is Kind.FLOAT and (meaning := quantization_of(type)):
            value = quantizes(value, meaning)
        elif kind_of(value.dtype) is kind_of(dtype_of(type)):
            value = convert(value, dtype_of(type))
    if not has_type(value, type):
        raise KernelError(f"computes '{type_of(value)}' for a result of type '{type}'")
    return value


def _describe(values: Sequence[RunValue]) -> str:
    return ", ".join([str(type_of(value)) for value in values])
