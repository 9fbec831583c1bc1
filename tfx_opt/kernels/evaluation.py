"""Running one op on run-time values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr, is_ref
from tfx_opt.ir import (
    I1,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    ElementsAttr,
    FloatAttr,
    IntegerAttr,
    Operation,
    StringAttr,
    Type,
    TypeAttr,
)
from tfx_opt.ir.locations import NameLoc
from tfx_opt.kernels.registry import Kernel, Operand, kernel_for
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue, TensorList, Variable, dereference, has_type, type_of
from tfx_opt.numerics.arrays import MAX_ELEMENTS, Array, check_size, compact, convert, widen
from tfx_opt.numerics.constants import to_array
from tfx_opt.numerics.dtypes import DType, Kind, dtype_of, element_type_of, is_narrow_float, kind_of
from tfx_opt.numerics.errors import KernelError

_NUMPY_ERRORS = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError, MemoryError)
_signature_of = cache(Kernel.signature)


def evaluate(op: Operation, operands: Sequence[RunValue], state: RunState | None = None) -> list[RunValue]:
    """The results of `op`, which agree with its result types. Every failure is a `KernelError`.

    Operands are never written to, and results may be views of them. To run an op often, keep a `BoundKernel`.
    """
    return BoundKernel(op)(operands, state or RunState())


class BoundKernel:
    """An op's kernel with its attributes read. It is good until the op is edited."""

    __slots__ = ("_kernel", "_slots", "_keywords", "_needs_state", "_result_types")

    def __init__(self, op: Operation) -> None:
        self._kernel = kernel_for(op.name)
        self._result_types = op.result_types
        operands, keywords = _signature_of(self._kernel)
        self._slots = _assign_operands(operands, len(op.operands))
        self._needs_state = False
        self._keywords: dict[str, object] = {}
        for keyword in keywords:
            name = keyword.name
            if name == "state":
                self._needs_state = True
            elif name == "node":
                self._keywords[name] = op
            elif name == "node_name":
                self._keywords[name] = name_of_node(op)
            elif name == "result_types":
                self._keywords[name] = self._result_types
            elif name == "result_dtype" and op.results:
                self._keywords[name] = dtype_of(self._result_types[0])
            elif (attribute := op.get_attr(name, Attribute)) is not None:
                self._keywords[name] = _python_value(attribute)
            elif keyword.default is keyword.empty:
                raise KernelError(f"requires attribute '{name}'")

    def __call__(self, operands: Sequence[RunValue], state: RunState) -> list[RunValue]:
        limit = MAX_ELEMENTS.set(state.max_elements)
        try:
            with np.errstate(all="ignore"):
                return self._run(operands, state)
        except _NUMPY_ERRORS as error:
            raise KernelError(f"cannot run on ({_describe(operands)}): {str(error).strip()}") from error
        finally:
            MAX_ELEMENTS.reset(limit)

    def _run(self, operands: Sequence[RunValue], state: RunState) -> list[RunValue]:
        arguments, tensors = self._arguments(operands)
        keywords = {**self._keywords, "state": state} if self._needs_state else self._keywords
        if self._kernel.is_elementwise:
            returned: object = self._run_elementwise(tensors, keywords)
        else:
            returned = self._kernel.function(*arguments, **keywords)
        results = returned if isinstance(returned, tuple | list) else () if returned is None else (returned,)
        if len(results) != len(self._result_types):
            raise KernelError(f"has {len(self._result_types)} results, but computes {len(results)}")
        return [_as_declared(result, type) for result, type in zip(results, self._result_types)]

    def _arguments(self, operands: Sequence[RunValue]) -> tuple[list[object], list[Array]]:
        """The kernel's positional arguments, and the arrays among them."""
        kernel, shared = self._kernel, None
        arguments: list[object] = []
        tensors = []
        for operand, span in self._slots:
            group = []
            for value in map(operand.convert, operands[span]):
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
            arguments.append(group if operand.is_list else group[0])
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


def _assign_operands(operands: list[Operand], count: int) -> list[tuple[Operand, slice]]:
    """Which of an op's operands each parameter gets. Lists share what the others leave equally."""
    lists = sum(operand.is_list for operand in operands)
    spare = count - (len(operands) - lists)
    if spare < 0 or (spare % lists if lists else spare):
        raise KernelError(f"cannot run with {count} operands")
    slots, start = [], 0
    for operand in operands:
        stop = start + (spare // lists if operand.is_list else 1)
        slots.append((operand, slice(start, stop)))
        start = stop
    return slots


def name_of_node(op: Operation) -> str:
    """The name of the graph node that the op came from, or else its place in the input."""
    names = [part.name for part in op.location.walk() if isinstance(part, NameLoc)]
    return next((name for name in names if not name.endswith(":")), str(op.origin or op.location))


def _python_value(attribute: Attribute) -> object:
    match attribute:
        case IntegerAttr():
            return bool(attribute.value) if attribute.type is I1 else attribute.value
        case StringAttr() | FloatAttr() | TypeAttr():
            return attribute.value
        case ArrayAttr():
            return tuple([_python_value(element) for element in attribute])
        case DenseArrayAttr():
            return attribute.values
        case ShapeAttr():
            return attribute.shape
        case ElementsAttr():
            return to_array(attribute)
    if attribute is UNIT:
        return True
    raise KernelError(f"cannot run with the attribute {attribute}")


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


def _as_declared(result: object, type: Type) -> RunValue:
    value: RunValue
    if isinstance(result, Variable | TensorList):
        value = result if is_ref(type) else dereference(result)
    else:
        value = _to_array(result)
        if has_type(value, type):
            return value
        if kind_of(value.dtype) is kind_of(dtype_of(type)):
            value = convert(value, dtype_of(type))
    if not has_type(value, type):
        raise KernelError(f"computes '{type_of(value)}' for a result of type '{type}'")
    return value


def _describe(values: Sequence[RunValue]) -> str:
    return ", ".join([str(type_of(value)) for value in values])
