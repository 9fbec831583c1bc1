"""What each op on a list becomes, once its operand is a tensor."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tfx_opt.analysis.constants import constant_ints, constant_of
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tfl.passes.lowering.tfl_lower_static_tensor_list.planning import (
    Plan,
    Start,
    declared_items,
    first_item,
    initial_length,
    is_static,
    shape_in,
)
from tfx_opt.dialects.tfl.passes.lowering.tfl_lower_static_tensor_list.resizing import resize
from tfx_opt.dialects.tfl.passes.lowering.tfl_lower_static_tensor_list.rows import (
    SCALAR,
    Rows,
    vector_type,
    with_length,
    zeros_of,
)
from tfx_opt.ir import DYNAMIC, I32, I64, Builder, DenseElementsAttr, Operation, SymbolTable, TensorType, Type, Value
from tfx_opt.ir.types import common_shape
from tfx_opt.rewrite.worklist import can_replace
from tfx_opt.shapes.dims import dim, joined, part

_MOST_UNPACKED = 8


class Lowering:
    def __init__(self, module: Operation, updates_in_place: bool) -> None:
        self._symbols = SymbolTable(module)
        self._updates_in_place = updates_in_place
        self._rules: dict[str, Callable[[Operation, Plan, Rows], Sequence[Value]]] = {
            "tf.Const": _constant,
            "tf.EmptyTensorList": _new,
            "tf.TensorListReserve": _new,
            "tf.TensorListFromTensor": lambda op, plan, rows: op.operands[:1],
            "tf.TensorListLength": lambda op, plan, rows: [rows.length(op.operands[0])],
            "tf.TensorListElementShape": _element_shape,
            "tf.TensorListGetItem": _get_item,
            "tf.TensorListGather": _gather,
            "tf.TensorListStack": _stack,
            "tf.TensorListConcatV2": _concatenate,
            "tf.TensorListSetItem": self._set_item,
            "tf.TensorListScatterIntoExistingList": _scatter,
            "tf.TensorListPushBack": _push,
            "tf.TensorListPopBack": _pop,
            "tf.TensorListResize": self._resize,
        }

    def replace(self, op: Operation, plan: Plan) -> None:
        if op.is_used:
            op.replace_with(self._rules[op.name](op, plan, Rows(Builder.before(op))))
        else:
            op.erase()

    def _set_item(self, op: Operation, plan: Plan, rows: Rows) -> list[Value]:
        tensor, index, item = op.operands
        if dim(plan.type.shape, 0) == 1:
            return [rows.as_row(item)]
        if plan.takes_shape_later:
            tensor = _widened(tensor, rows.as_row(item), plan, rows)
        if op.get_flag("resize_if_index_out_of_bounds"):
            tensor = rows.extend_past(tensor, index)
        if self._updates_in_place and is_static(plan.item_shape):
            return [rows.update(tensor, index, item)]
        return [rows.splice(tensor, index, item)]

    def _resize(self, op: Operation, plan: Plan, rows: Rows) -> list[Value]:
        return [resize(rows, op.operands[0], op.operands[1], self._symbols)]


def _constant(op: Operation, plan: Plan, rows: Rows) -> list[Value]:
    item_type, items = plan.constants[op]
    type = item_type.with_shape(joined((len(items),), item_type.shape))
    if not any(items):
        return [rows.build("tf.Const", type=type, value=zeros_of(type))]
    values = [rows.build("tf.Const", type=item_type, value=item or zeros_of(item_type)) for item in items]
    return [rows.build("tf.Pack", *values, type=type, axis=0)]


def _new(op: Operation, plan: Plan, rows: Rows) -> list[Value]:
    start, known = plan.starts[op], plan.item_shape
    if start is Start.FIRST_ITEM and (item := first_item(op)):
        shape, known = rows.build("tf.Shape", item, type=vector_type()), declared_items(op)
    elif start is Start.OPERAND:
        shape = _as_i32(op.operands[0], rows)
    elif start is Start.LATER and constant_of(op.operands[0]) is None and op.operands[0].type.rank == 1:
        shape = rows.build("tf.Maximum", _as_i32(op.operands[0], rows), rows.vector([max(n, 0) for n in known or ()]))
    else:
        unknown_size = 1 if start is Start.SINGLE_BATCH else 0
        shape = rows.vector([unknown_size if size == DYNAMIC else size for size in known or ()])
    length = rows.as_vector(op.operands[1]) if op.name == "tf.TensorListReserve" else rows.vector([0])
    return [rows.zeros(length, shape, plan.type.with_shape(joined((initial_length(op),), known)))]


def _as_i32(value: Value, rows: Rows) -> Value:
    return cast_to(rows.build, value, TensorType(value.type.shape, I32))


def _element_shape(op: Operation, plan: Plan, rows: Rows) -> list[Value]:
    assert plan.element_shape is not None
    type = TensorType(plan.element_shape.type.shape, op.result.type.element)
    return [rows.build("tf.Const", like=op, value=DenseElementsAttr.of(type, plan.element_shape.ints()))]


def _widened(tensor: Value, new_rows: Value, plan: Plan, rows: Rows) -> Value:
    """If the list has no item yet, give it room for some like these."""
    return rows.widen(tensor, rows.shape(new_rows), plan.type) if plan.takes_shape_later else tensor


def _readable(tensor: Value, shape: Value, plan: Plan, rows: Rows) -> Value:
    """An item that was never set has the shape that the reader asks for, which may say more than is known."""
    asked = shape_in(shape)
    if not plan.takes_shape_later or asked is None or len(asked) != len(plan.item_shape or ()):
        return tensor
    adds_sizes = any(own == DYNAMIC and size != DYNAMIC for own, size in zip(plan.item_shape or (), asked))
    if constant_of(shape) is not None and not adds_sizes:
        return tensor
    sizes = rows.concatenate([rows.vector([0]), _as_i32(shape, rows)], vector_type(plan.type.rank))
    return rows.widen(tensor, rows.build("tf.Maximum", sizes, rows.number(0)), plan.type)


def _in_place_of(result: Value, tensor: Value, rows: Rows) -> Value:
    """The tensor itself, unless the result's type says more or its users need just that type."""
    is_as_exact = common_shape([tensor.type.shape, result.type.shape]) == result.type.shape
    if is_as_exact and can_replace(result, tensor.type):
        return tensor
    return rows.build("tf.Reshape", tensor, rows.build("tf.Shape", tensor, type=vector_type()), type=result.type)


def _get_item(op: Operation, plan: Plan, rows: Rows) -> list[Value]:
    tensor, index, shape = op.operands
    return [rows.gather(_readable(tensor, shape, plan, rows), index, op.result.type)]


def _is_every_row(indices: Value, length: int) -> bool:
    return length != DYNAMIC and indices.type.shape == (length,) and constant_ints(indices) == list(range(length))


def _gather(op: Operation, plan: Plan, rows: Rows) -> list[Value]:
    tensor, indices, shape = op.operands
    tensor = _readable(tensor, shape, plan, rows)
    if _is_every_row(indices, dim(tensor.type.shape, 0)):
        return [_in_place_of(op.result, tensor, rows)]
    return [rows.gather(tensor, indices, op.result.type)]


def _stack(op: Operation, plan: Plan, rows: Rows) -> list[Value]:
    return [_in_place_of(op.result, _readable(op.operands[0], op.operands[1], plan, rows), rows)]


def _concatenate(op: Operation, plan: Plan, rows: Rows) -> list[Value]:
    tensor, (whole, lengths) = _readable(op.operands[0], op.operands[1], plan, rows), op.result_types
    length = dim(tensor.type.shape, 0)
    if 1 < length <= _MOST_UNPACKED and not whole.has_static_shape:  # As in TensorFlow. It needs no shape.
        item = TensorType(part(tensor.type.shape, 1), whole.element)
        result = rows.concatenate(rows.build.op("tf.Unpack", [tensor], [item] * length, {"axis": 0}).results, whole)
    else:
        count = rows.as_vector(rows.build("tf.Mul", rows.length(tensor), _item_length(tensor, rows)))
        rest = rows.build("tf.Slice", rows.shape(tensor), rows.vector([2]), rows.vector([-1]), type=vector_type())
        result = rows.build("tf.Reshape", tensor, rows.concatenate([count, rest], vector_type(whole.rank)), type=whole)
    return [result, _item_lengths(tensor, lengths, rows)]


def _item_length(tensor: Value, rows: Rows) -> Value:
    return rows.gather(rows.shape(tensor), rows.number(1), SCALAR)


def _item_lengths(tensor: Value, type: Type, rows: Rows) -> Value:
    if isinstance(type, TensorType) and type.size == 0:
        return rows.constant(DenseElementsAttr.of(type, [0]))
    each = cast_to(rows.build, _item_length(tensor, rows), TensorType((), I64))
    return rows.build("tf.Fill", rows.as_vector(rows.length(tensor)), each, type=type)


def _scatter(op: Operation, plan: Plan, rows: Rows) -> list[Value]:
    tensor, new_rows, indices = op.operands
    if op in plan.filling or _is_every_row(indices, dim(tensor.type.shape, 0)):
        return [new_rows]
    tensor = _widened(tensor, new_rows, plan, rows)
    if dim(plan.type.shape, 0) == DYNAMIC:
        candidates = rows.concatenate([rows.vector([-1]), indices], vector_type())
        tensor = rows.extend_past(
            tensor, rows.build("tf.Max", candidates, rows.number(0), type=SCALAR, keep_dims=False)
        )
    return [rows.scatter(tensor, indices, new_rows)]


def _push(op: Operation, plan: Plan, rows: Rows) -> list[Value]:
    zero = rows.number(0)
    row = rows.as_row(op.operands[1], zero)
    return [rows.concatenate([_widened(op.operands[0], row, plan, rows), row], with_length(plan.type), zero)]


def _pop(op: Operation, plan: Plan, rows: Rows) -> list[Value]:
    tensor = _readable(op.operands[0], op.operands[1], plan, rows)
    last = rows.build("tf.Sub", rows.length(tensor), rows.number(1))
    return [rows.first_rows(tensor, last), rows.gather(tensor, last, op.results[1].type)]
