"""TensorFlow's quantized integers, such as `!tf_type.qint8`. They have no scale, and mean only the integers."""

from __future__ import annotations

from contextlib import suppress

from tfx_opt.dialects.tf.ops.tf_type import QUANTIZED, TensorProtoAttr
from tfx_opt.ir import DenseElementsAttr, Operation, TensorType, Type
from tfx_opt.ir.storage import array_type
from tfx_opt.numerics.errors import KernelError
from tfx_opt.rewrite.retyping import ElementMap


def is_uniform_op(op: Operation) -> bool:
    return op.name.startswith(("tf.UniformQuantize", "tf.UniformDequantize", "tf.UniformRequantize"))


def is_qint(type: Type) -> bool:
    return type.element in QUANTIZED


def _integer(element: Type) -> Type:
    stored = array_type(TensorType((), element)) if element in QUANTIZED else None
    return stored.element if stored else element


as_integers = ElementMap(_integer)


def integer_constant(constant: Operation) -> DenseElementsAttr:
    """The value of a `tf.Const` of quantized integers. A proto of rank zero stands for a splat."""
    from tfx_opt.numerics.constants import to_array

    value = constant.get_attr("value", TensorProtoAttr)
    for shape in (value.type.shape, ()) if value else ():
        assert value is not None
        with suppress(KernelError):
            array = to_array(TensorProtoAttr(TensorType(shape, value.type.element), value.data))
            return DenseElementsAttr(TensorType(value.type.shape, _integer(value.type.element)), array.tobytes())
    unreadable = constant.plain_error("failed to get DenseElementAttr: its tensor_proto does not hold its type")
    unreadable.diagnostics += constant.plain_error(f"failed to legalize operation '{constant.name}'").diagnostics
    raise unreadable
