"""Tensor lists and optionals: variants whose subtypes say what they hold."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.tf_type import subtypes_of
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import Result, shape_of
from tfx_opt.ir import DYNAMIC, TensorType, Type
from tfx_opt.shapes.dims import SCALAR, VECTOR, Dims, at_least, joined, part, require, same_shape


def _list_of(op: Query, shape: Dims, element: Type | None) -> Result:
    return SCALAR if element is None else op.handle(TensorType(shape, element))


def _declared(op: Query, index: int) -> Dims:
    """The element shape in an operand, where a scalar -1 means that it is unknown."""
    return op.shape_in(index, scalar_is_unknown=True)


def _element_shape(op: Query, index: int, element: Type) -> Dims:
    """What both the list and an element shape operand say."""
    held = op.held(0)
    require(held is None or held.element is element, "the list holds another element type")
    return same_shape(op.held_shape(0), _declared(op, index))


@shape_of("EmptyTensorList TensorListReserve")
def new_list(op: Query) -> Result:
    held = subtypes_of(op.result_element())
    return _list_of(op, _declared(op, 0), held[0].element if held else op.type_attr("element_dtype"))


@shape_of("TensorListFromTensor")
def list_from_tensor(op: Query) -> Result:
    shape = _declared(op, 1)
    same_shape(shape, part(at_least(op.shape(0), 1), 1))
    return _list_of(op, shape, op.operand_type(0).element)


@shape_of("TensorListScatter TensorListScatterV2")
def list_from_rows(op: Query) -> Result:
    return _list_of(op, _declared(op, 2), op.operand_type(0).element)


@shape_of("TensorListSplit")
def list_from_pieces(op: Query) -> Result:
    return _list_of(op, _declared(op, 1), op.operand_type(0).element)


@shape_of("TensorListPushBack TensorListSetItem TensorListScatterIntoExistingList")
def write(op: Query) -> Result:
    """One item says nothing about the shapes of the others."""
    item = op.operand_type(2 if op.name == "TensorListSetItem" else 1)
    if op.name != "TensorListScatterIntoExistingList":
        same_shape(op.held_shape(0), item.shape)
    return _list_of(op, op.held_shape(0), item.element)


@shape_of("TensorListResize")
def resize(op: Query) -> Result:
    held = op.held(0)
    return op.handle(held) if held and held.shape is not None else SCALAR


@shape_of("TensorListPopBack")
def pop_back(op: Query) -> list[Result]:
    held = op.held(0)
    return [op.handle(held).with_shape(op.shape(0)) if held else None, op.held_shape(0)]


@shape_of("TensorListGetItem")
def get_item(op: Query) -> Dims:
    return _element_shape(op, 2, op.result_element())


@shape_of("TensorListStack")
def stack(op: Query) -> Dims:
    return joined((max(op.int_attr("num_elements"), DYNAMIC),), _element_shape(op, 1, op.result_element()))


@shape_of("TensorListGather")
def gather(op: Query) -> Dims:
    return joined(op.shape(1), _element_shape(op, 2, op.result_element()))


@shape_of("TensorListConcatV2")
def concat(op: Query) -> list[Dims]:
    return [joined(VECTOR, part(_element_shape(op, 1, op.result_element()), 1)), VECTOR]


@shape_of("TensorListElementShape")
def element_shape(op: Query) -> Dims:
    """For an unknown rank the result is a scalar, and else a vector."""
    shape = op.held_shape(0)
    return None if shape is None else (len(shape),)


@shape_of("TensorListLength OptionalHasValue OptionalNone")
def scalar(op: Query) -> Dims:
    return SCALAR


@shape_of("OptionalFromValue")
def optional(op: Query) -> Result:
    return op.handle(*[TensorType(operand.type.shape, operand.type.element) for operand in op.op.operands])
