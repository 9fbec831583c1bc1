"""The canonical forms of casts, lists and constants."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.shape import build_const_shape
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr, is_valid_element
from tfx_opt.dialects.tfr import BUILD_LIST, CAST
from tfx_opt.dialects.tfr.dialect import ATTR, is_tensor
from tfx_opt.dialects.tfr.values import as_tensor, tensor_behind, wrap_constant
from tfx_opt.ir import FALSE, TRUE, ArrayAttr, Attribute, Builder, IntegerAttr, Operation, TensorType, TypeAttr, Value
from tfx_opt.ir.storage import quantization_of
from tfx_opt.ir.types import INDEX, shapes_are_compatible
from tfx_opt.rewrite.registry import canonical, fold
from tfx_opt.rewrite.rule_set import Constants
from tfx_opt.rewrite.worklist import Rewriter, can_replace


@canonical(CAST)
def join_casts(op: Operation, build: Builder) -> Value | None:
    """A cast there and back is nothing, or what `tf` needs to change the shape and the element type."""
    inner, wanted = op.operands[0].defined_by(CAST), op.result.type
    if inner is None or quantization_of(inner.result.type):  # `tfr.quant_qparam` may yet ask for it.
        return None
    value = inner.operands[0]
    if value.type is wanted:
        return value
    if not isinstance(value.type, TensorType) or not isinstance(wanted, TensorType):
        return None
    if quantization_of(value.type) or quantization_of(wanted):
        return None
    if not all(is_valid_element(type.element) for type in (value.type, wanted)):
        return None
    if not shapes_are_compatible(value.type.shape, wanted.shape):
        return None
    if wanted.shape is None and value.type.element is wanted.element and can_replace(op.result, value.type):
        return value
    if wanted.shape is not None and wanted.shape != value.type.shape:
        value = build("tf.EnsureShape", value, type=value.type.with_shape(wanted.shape), shape=ShapeAttr(wanted.shape))
    return value if value.type is wanted else build("tf.Cast", value, type=wanted, Truncate=False)


@canonical("tfr.constant_tensor")
def make_constant_tensor(op: Operation, build: Builder) -> Value | None:
    tensor = as_tensor(constant_of(op.operands[0]))
    if tensor is None or not is_valid_element(tensor.type.element):
        return None
    if is_tensor(op.result.type):
        return wrap_constant(build, tensor, op.result.type)
    return build_constant(build, tensor) if tensor.type is op.result.type else None


@canonical("tfr.get_shape")
def take_shape_of_tensor(op: Operation, build: Rewriter) -> Value | None:
    tensor = tensor_behind(op.operands[0])
    if tensor is None:
        return None
    if tensor.type.has_static_shape:
        for user in op.users:
            if user.name == "shape.to_extent_tensor" and user.result.type is TensorType(
                (tensor.type.rank or 0,), INDEX
            ):
                build.replace(user, [build_const_shape(build, tensor.type.shape or ())])
    return build("shape.shape_of", tensor, type=op.result.type)


@fold("tfr.get_element_type")
def element_type(op: Operation, constants: Constants) -> Attribute | None:
    tensor = tensor_behind(op.operands[0])
    return TypeAttr(tensor.type.element) if tensor else None


@fold("tfr.equal")
def compare_attributes(op: Operation, constants: Constants) -> Attribute | None:
    if None in constants:
        return None
    return TRUE if constants[0] is constants[1] else FALSE


@fold(BUILD_LIST)
def list_constants(op: Operation, constants: Constants) -> Attribute | None:
    known = tuple([constant for constant in constants if constant is not None])
    return ArrayAttr(known) if op.result.type is ATTR and len(known) == len(constants) else None


@fold("tfr.get_length")
def length_of_list(op: Operation, constants: Constants) -> Attribute | None:
    source = op.operands[0].defined_by(BUILD_LIST)
    return IntegerAttr(len(source.operands), INDEX) if source else None


@fold("tfr.get_element")
def element_of_list(op: Operation, constants: Constants) -> Value | None:
    source, index = op.operands[0].defined_by(BUILD_LIST), constants[1]
    if source and isinstance(index, IntegerAttr) and 0 <= index.value < len(source.operands):
        return source.operands[index.value]
    return None
