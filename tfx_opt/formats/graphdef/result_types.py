"""The types of a node's outputs, where they do not come from an op's shape function."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.tf_type import RESOURCE, VARIANT, HandleType, ResourceType, VariantType
from tfx_opt.formats.graphdef.boundary import placeholder_shape
from tfx_opt.formats.graphdef.dtypes import element_of, shape_of
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Signature
from tfx_opt.formats.graphdef.nodes import ARGUMENTS
from tfx_opt.ir import I1, I32, Shape, TensorType, Type
from tfx_opt.ir.types import common_shape

_SHAPE_LISTS = {
    **dict.fromkeys(["While", "StatelessWhile", "IteratorGetNext", "IteratorGetNextSync"], "output_shapes"),
    "MultiDeviceIteratorGetNextFromShard": "output_shapes",
    "InfeedDequeueTuple": "shapes",
}


def declared_types(signature: Signature, producer: int) -> list[TensorType]:
    """What a node's attributes say, even with shape inference off. Most results are unranked."""
    op, attributes, elements = signature.op, signature.attributes, signature.outputs
    if op in ("TensorListReserve", "EmptyTensorList") and "element_dtype" in attributes:
        return [TensorType((), VariantType((TensorType(None, element_of(attributes["element_dtype"].type)),)))]
    if op == "VarHandleOp" and "dtype" in attributes and "shape" in attributes:
        held = TensorType(shape_of(attributes["shape"].shape), element_of(attributes["dtype"].type))
        return [TensorType((), ResourceType((held,)))]
    if op in ARGUMENTS:
        return [_argument_type(signature)]
    if op == "Placeholder":
        return [TensorType(placeholder_shape(attributes["shape"].shape, producer), elements[0])]
    if op in _SHAPE_LISTS and (shapes := listed_shapes(signature, _SHAPE_LISTS[op])):
        if len(shapes) != len(elements):
            raise GraphError(f"attribute '{_SHAPE_LISTS[op]}' has {len(shapes)} shapes for {len(elements)} outputs")
        return list(map(TensorType, shapes, elements))
    # An op that makes a handle out of nothing makes one handle.
    is_source = not signature.op_def.input_arg and any(item.name == "shared_name" for item in signature.op_def.attr)
    return [TensorType(() if is_source and each in (RESOURCE, VARIANT) else None, each) for each in elements]


def listed_shapes(signature: Signature, attribute: str) -> list[Shape | None]:
    value = signature.attributes.get(attribute)
    return [] if value is None else [shape_of(shape) for shape in value.list.shape]


def _argument_type(signature: Signature) -> TensorType:
    (element,) = signature.outputs
    if element is not RESOURCE:
        shapes = listed_shapes(signature, "_output_shapes")
        return TensorType(shapes[0] if len(shapes) == 1 else None, element)
    dtypes, shapes = signature.attributes.get("_handle_dtypes"), listed_shapes(signature, "_handle_shapes")
    if dtypes is None or not dtypes.list.type or not shapes:
        return TensorType(None, RESOURCE)
    return TensorType(None, ResourceType((TensorType(shapes[0], element_of(dtypes.list.type[0])),)))


def control_flow_types(kind: str, signature: Signature, inputs: Sequence[Type], is_loop: bool) -> list[TensorType]:
    """Inferred results of a TF1 control flow node. A loop variable may change its shape, so it has none."""
    if kind == "LoopCond":
        return [TensorType((), I1)]
    if not signature.outputs:
        return []
    passed = inputs if kind == "Merge" else inputs[:1]
    elements = {type.element for type in passed}
    element = signature.outputs[0]
    if isinstance(element, HandleType) and len(elements) == 1 and not is_loop:
        element = next((each for each in elements if isinstance(each, HandleType)), element)
    if kind == "Enter" and not signature.attributes["is_constant"].b:
        return [TensorType(None, element if isinstance(element, ResourceType) else signature.outputs[0])]
    type = TensorType(None if is_loop else common_shape([type.shape for type in passed]), element)
    return [type, TensorType((), I32)] if kind == "Merge" else [type] * len(signature.outputs)
