"""The public functions on constants, types and nodes. Only those that take or give an array load numpy."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.forwarding import origin_of
from tfx_opt.analysis.nodes import name_of, payload
from tfx_opt.ir import DYNAMIC, Attribute, Builder, ElementsAttr, FloatAttr, IntegerAttr, Operation, Value
from tfx_opt.ir.attributes import TypeAttr
from tfx_opt.ir.dialect import dialect_named
from tfx_opt.ir.elements import DenseElementsAttr
from tfx_opt.ir.types import TensorType, Type
from tfx_opt.support.arguments import require
from tfx_opt.text.parser import parse_attribute

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray


def to_numpy(constant: Value | Attribute) -> NDArray[Any] | None:
    """The elements of a constant value or of an attribute; None if it is not a constant tensor or number.

    This looks through islands and identities. The array is a read-only view of the IR's bytes. A constant whose
    contents cannot be read, such as an elided one, raises `ValueError`.
    """
    from tfx_opt.numerics.constants import to_array
    from tfx_opt.numerics.errors import KernelError

    require("constant", constant, (Value, Attribute), "an op has its values in .result and .operands")
    attribute = constant_of(origin_of(constant, into_regions=True)) if isinstance(constant, Value) else constant
    if isinstance(attribute, IntegerAttr | FloatAttr):
        attribute = DenseElementsAttr.of(TensorType((), attribute.type), [attribute.value])
    if not isinstance(attribute, ElementsAttr):
        return None
    try:
        return to_array(attribute)
    except KernelError as error:
        raise ValueError(f"to_numpy {error}") from None


def from_numpy(array: ArrayLike, element: Type | str | None = None) -> Attribute:
    """The tensor attribute that holds `array`, which is copied once. A broadcast scalar is not expanded.

    The element type is that of the dtype, so Python's floats give `f64`; or else the array is cast to `element`.
    """
    import numpy as np

    from tfx_opt.numerics.constants import to_constant
    from tfx_opt.numerics.dtypes import dtype_of
    from tfx_opt.numerics.errors import KernelError

    values = np.asarray(array)
    if values.dtype.kind in "OSU":
        strings = [each.encode() if isinstance(each, str) else each for each in np.asarray(array, object).flat]
        for each in strings:
            require("each element of the array", each, bytes, "or else all must be numbers")
        values = np.array(list(map(bytes, strings)), object).reshape(values.shape)
    try:
        type = None if element is None else _element_type(element)
        dtype = values.dtype.newbyteorder("=") if type is None else dtype_of(type)
        cast = values.astype(dtype, copy=False)
        if cast is not values and dtype.kind in "biu" and not np.array_equal(cast, values):
            raise ValueError(f"the array has elements that '{type}' cannot hold")
        return to_constant(cast, type)
    except KernelError as error:
        raise ValueError(f"from_numpy {error}") from None


def constant(build: Builder, array: ArrayLike, element: Type | str | None = None, *, dialect: str = "tf") -> Value:
    """Build the constant op of `dialect` that holds `array`, as `from_numpy` makes it."""
    require("build", build, Builder, "Builder.before(op) gives one")
    value = from_numpy(array, element)
    assert isinstance(value, ElementsAttr)
    name = dialect_named(dialect).constant_op(value, value.type)
    if name is None:
        raise ValueError(f"the dialect '{dialect}' has no op for a constant of type '{value.type}'")
    return build(name, type=value.type, value=value)


def parse_type(text: str) -> Type:
    """Any type, as MLIR spells it: `"f32"`, `"tensor<?x3xi32>"`, `"!tf_type.string"`."""
    require("text", text, str)
    attribute = parse_attribute(text)
    if not isinstance(attribute, TypeAttr):
        raise ValueError(f"'{text}' is not a type")
    return attribute.value


def tensor_type(shape: Iterable[int | None] | None, element: Type | DTypeLike) -> Type:
    """A tensor type. A size of None or -1 is unknown, and a shape of None is unranked.

    `element` is a type, its text such as `"f32"`, or a numpy dtype.
    """
    if shape is None:
        return TensorType(None, _element_type(element))
    require("shape", shape, Iterable, "such as (2, None)")
    sizes = tuple([DYNAMIC if size is None else operator.index(size) for size in shape])
    if any(size < DYNAMIC for size in sizes):
        raise ValueError(f"the shape {sizes} has a negative size")
    return TensorType(sizes, _element_type(element))


def node_name(node: Operation | Value) -> str | None:
    """The name that an op, or the op that defines a value, had in the graph that it came from."""
    require("node", node, (Operation, Value))
    op = node.op if isinstance(node, Value) else node
    return None if op is None else name_of(payload(op))


def _element_type(element: Type | DTypeLike) -> Type:
    if isinstance(element, Type | str):
        type = parse_type(element) if isinstance(element, str) else element
        if type.element is not type:
            raise ValueError(f"'{type}' is not an element type; its .element is")
        return type
    import numpy as np

    from tfx_opt.numerics.dtypes import element_type_of
    from tfx_opt.numerics.errors import KernelError

    if element is None:  # numpy would take it for float64.
        raise TypeError("element must be a type, its text or a dtype, not None")
    try:
        return element_type_of(np.dtype(element))
    except KernelError:
        raise ValueError(f"no element type stands for the dtype {np.dtype(element)}") from None
