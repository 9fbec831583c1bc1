"""Whether a list can be a tensor, and of what type."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tfx_opt.analysis.constants import constant_ints, constant_of
from tfx_opt.dialects.tf.ops.tf_type import STRING, subtypes_of
from tfx_opt.dialects.tf.transforms.containers.flows import IDENTICAL_SHAPES, Flow
from tfx_opt.dialects.tfl.passes.lowering.tfl_lower_static_tensor_list.constants import ListConstant, read_list
from tfx_opt.ir import DYNAMIC, DenseElementsAttr, Operation, TensorType, Type, TypeAttr, Value
from tfx_opt.ir.elements import is_numeric
from tfx_opt.ir.hazards import is_safe
from tfx_opt.ir.types import common_shape, shapes_are_compatible
from tfx_opt.shapes.dims import Dims, dim, joined, part, same_shape, unknown
from tfx_opt.support.walks import reachable

NEW_LISTS = ("tf.TensorListReserve", "tf.EmptyTensorList")
FROM_TENSOR = "tf.TensorListFromTensor"
SET_ITEM = "tf.TensorListSetItem"
SCATTER = "tf.TensorListScatterIntoExistingList"
_WRITTEN_OPERAND = {SET_ITEM: 2, "tf.TensorListPushBack": 1, SCATTER: 1}
_RESIZES = ("tf.TensorListPushBack", "tf.TensorListPopBack", "tf.TensorListResize")
EDITS = frozenset([*_WRITTEN_OPERAND, *_RESIZES])
"""Their first result is the next state of their first operand."""
_STACKS = ("tf.TensorListStack", "tf.TensorListGather")
_READ_RESULT = {
    **dict.fromkeys([*_STACKS, "tf.TensorListGetItem", "tf.TensorListConcatV2"], 0),
    "tf.TensorListPopBack": 1,
}
_ELEMENT_SHAPE = "tf.TensorListElementShape"
_KNOWN_USERS = frozenset([*EDITS, *_READ_RESULT, "tf.TensorListLength", _ELEMENT_SHAPE])


class Unsupported(Exception):
    def __init__(self, op: Operation, reason: str) -> None:
        super().__init__(reason)
        self.op = op


class Start(Enum):
    """Where a new list gets the shape of its items."""

    STATIC = auto()
    OPERAND = auto()
    FIRST_ITEM = auto()
    """From what is about to be written, which is at hand already."""
    SINGLE_BATCH = auto()
    LATER = auto()
    """What is unknown is 0 until the first write."""


@dataclass
class Plan:
    flow: Flow
    ops: list[Operation]
    type: TensorType
    """That of the tensor, at any time."""
    starts: dict[Operation, Start]
    constants: dict[Operation, ListConstant]
    filling: set[Operation]
    """The scatters that write all of a new list."""
    element_shape: DenseElementsAttr | None
    """The constant that the list was made with, if `tf.TensorListElementShape` asks for it."""

    @property
    def item_shape(self) -> Dims:
        return part(self.type.shape, 1)

    @property
    def is_final(self) -> bool:
        """Whether it needs to know no more of what is written to the list."""
        return is_static(self.item_shape) or all(op in self.filling for op in self.ops if op.name in _WRITTEN_OPERAND)

    @property
    def takes_shape_later(self) -> bool:
        return Start.LATER in self.starts.values()


def is_list_op(op: Operation) -> bool:
    return op.name.startswith("tf.TensorList") or op.name in NEW_LISTS


def is_static(shape: Dims) -> bool:
    return shape is not None and DYNAMIC not in shape


def plan_list(flow: Flow, single_batch: bool) -> Plan:
    users = _users(flow)
    makers = _makers(flow, users)
    constants = {op: _constant(op) for op in makers if op.name == "tf.Const"}
    writes = [op for op in users if op.name in _WRITTEN_OPERAND]
    shape = _item_shape(makers, writes, constants)
    starts = {op: _start(op, shape, users, single_batch) for op in makers if op.name in NEW_LISTS}
    if writes and not is_static(shape) and not _items_are_alike(makers, writes, users):
        raise Unsupported(writes[0], "its items may differ in shape, since they are neither static nor ever stacked")
    lengths = {constants[op].length if op in constants else initial_length(op) for op in makers}
    length = lengths.pop() if len(lengths) == 1 else DYNAMIC
    if any(_may_resize(op, length) for op in users):
        length = DYNAMIC
    type = TensorType(joined((length,), shape), _element(makers, users, constants))
    filling = {op for op in writes if op.name == SCATTER and _fills_new_list(op)}
    if is_safe() and flow.public_functions:
        raise Unsupported(makers[0], "it passes through a public function, whose signature would change")
    return Plan(flow, [*makers, *users], type, starts, constants, filling, _declared_shape(makers, users))


def _users(flow: Flow) -> list[Operation]:
    for user, index in flow.uses:
        if user.name == "func.return":
            raise Unsupported(user, "it is a result of the model")
        if user.name not in _KNOWN_USERS or index != 0:
            raise Unsupported(user, f"'{user.name}' takes it")
    return [user for user, _ in flow.uses]


def _makers(flow: Flow, users: list[Operation]) -> list[Operation]:
    makers = []
    for value in flow.sources:
        if value.op is None:
            raise Unsupported(users[0] if users else flow.passed[0][0], "it is an input of the model")
        if value.op.name in (*NEW_LISTS, FROM_TENSOR, "tf.Const"):
            makers.append(value.op)
        elif value.op.name not in EDITS or value.index != 0:
            raise Unsupported(value.op, f"'{value.op.name}' gives it")
    if not makers:
        raise Unsupported(users[0], "nothing makes it")
    return makers


def _constant(op: Operation) -> ListConstant:
    constant = read_list(op.attributes["value"])
    if constant is None:
        raise Unsupported(op, "this constant is no list of tensors of one static shape")
    return constant


def _element(makers: list[Operation], users: list[Operation], constants: dict[Operation, ListConstant]) -> Type:
    types: list[Type] = [constant.item_type for constant in constants.values()]
    for op in makers:
        types += op.operand_types[:1] if op.name == FROM_TENSOR else subtypes_of(op.result.type)
        if declared := op.get_attr("element_dtype", TypeAttr):
            types.append(declared.value)
    types += [op.operand_types[_WRITTEN_OPERAND[op.name]] for op in users if op.name in _WRITTEN_OPERAND]
    types += [op.result_types[_READ_RESULT[op.name]] for op in users if op.name in _READ_RESULT]
    element, *others = dict.fromkeys([type.element for type in types]) or [None]
    if element is None or others:
        raise Unsupported(makers[0], "its items have no one element type")
    if not is_numeric(element) and element is not STRING:
        raise Unsupported(makers[0], f"its items are of type '{element}'")
    return element


def shape_in(operand: Value) -> Dims:
    """What is known before the run of an operand that gives a shape. A scalar stands for an unknown rank."""
    if operand.type.rank != 1:
        return None
    sizes = constant_ints(operand)
    return unknown(dim(operand.type.shape, 0)) if sizes is None else tuple([max(size, DYNAMIC) for size in sizes])


def _merged(first: Dims, second: Dims) -> Dims:
    return same_shape(first, second) if shapes_are_compatible(first, second) else first


def declared_items(new: Operation) -> Dims:
    held = subtypes_of(new.result.type)
    return _merged(shape_in(new.operands[0]), held[0].shape if held else None)


def _item_shape(makers: list[Operation], writes: list[Operation], constants: dict[Operation, ListConstant]) -> Dims:
    given = [constant.item_type.shape for constant in constants.values()]
    given += [part(op.operands[0].type.shape, 1) for op in makers if op.name == FROM_TENSOR]
    declared = common_shape([*given, *[declared_items(op) for op in makers if op.name in NEW_LISTS]])
    for op in writes:
        shape = op.operands[_WRITTEN_OPERAND[op.name]].type.shape
        given.append(part(shape, 1) if op.name == SCATTER else shape)
    # The items must be alike, so one of unknown rank has the rank of the others.
    rank = next((len(shape) for shape in given if shape is not None), None)
    return _merged(declared, common_shape([unknown(rank) if shape is None else shape for shape in given]))


def _start(new: Operation, shape: Dims, users: list[Operation], single_batch: bool) -> Start:
    operand, is_written = new.operands[0], any(op.name in _WRITTEN_OPERAND for op in users)
    if declared_items(new) is None and operand.type.rank == 0 and first_item(new):
        return Start.FIRST_ITEM
    if is_static(shape):
        return Start.STATIC
    if operand.type.rank != 0 and constant_of(operand) is None and (not is_written or _holds_sizes(operand)):
        return Start.OPERAND
    if single_batch and shape and is_static(shape[1:]):
        return Start.SINGLE_BATCH
    readers = [op for op in users if op.name in _READ_RESULT]
    if not is_written and not readers:
        return Start.STATIC  # Only its length matters.
    if not is_written and not all(map(_gives_shape, readers)):
        raise Unsupported(new, "the shape of its items is unknown, and none is written")
    if shape is None:
        raise Unsupported(new, "the rank of its items is unknown")
    return Start.LATER


def _gives_shape(reader: Operation) -> bool:
    operand = reader.operand("element_shape")
    return is_static(shape_in(operand)) or (operand.type.rank == 1 and _holds_sizes(operand))


def first_item(new: Operation) -> Value | None:
    """What is written straight into a new list, if that is computed before the list is made."""
    for user in new.result.users:
        if user.name == SET_ITEM and user.block is new.block:
            item = user.operands[2]
            if item.op is None or item.block is not new.block or item.op.is_before(new):
                return item
    return None


def _holds_sizes(operand: Value) -> bool:
    """Whether a shape is sure to have no -1 in it."""

    def parts(value: Value) -> Sequence[Value]:
        if op := value.defined_by("tf.Pack", "tf.ConcatV2", "tf.StridedSlice", "tf.Slice", "tf.Identity"):
            return {"tf.Pack": op.operands, "tf.ConcatV2": op.operands[:-1]}.get(op.name, op.operands[:1])
        return ()

    leaves = [value for value in reachable([operand], parts) if not parts(value)]
    return all(value.defined_by("tf.Shape") or min(constant_ints(value) or [-1]) >= 0 for value in leaves)


def _items_are_alike(makers: list[Operation], writes: list[Operation], users: list[Operation]) -> bool:
    """Whether TensorFlow too would fail on items of different shapes, or there can be none."""
    if any(op.name in _STACKS for op in users):
        return True
    if len(writes) == 1 and writes[0].name == SCATTER and writes[0].operands[0].defined_by(*NEW_LISTS):
        return True
    return all(
        op.name in NEW_LISTS and (op.get_flag(IDENTICAL_SHAPES) or _holds_sizes(op.operands[0])) for op in makers
    )


def initial_length(maker: Operation) -> int:
    if maker.name == FROM_TENSOR:
        return (maker.operands[0].type.shape or (DYNAMIC,))[0]
    if maker.name == "tf.EmptyTensorList":
        return 0
    return max((constant_ints(maker.operands[1]) or [DYNAMIC])[0], DYNAMIC)


def _fills_new_list(scatter: Operation) -> bool:
    """Whether it writes each item of a new list in turn, as `unstack` does."""
    new, counting = scatter.operands[0].defined_by("tf.TensorListReserve"), scatter.operands[2].defined_by("tf.Range")
    if new is None or counting is None:
        return False
    start, limit, step = counting.operands
    return constant_ints(start) == [0] and constant_ints(step) == [1] and limit is new.operands[1]


def _may_resize(op: Operation, length: int) -> bool:
    if op.name == SCATTER and not _fills_new_list(op):
        indices = constant_ints(op.operands[2])
        return indices is None or max(indices, default=-1) >= length
    return op.name in _RESIZES or op.get_flag("resize_if_index_out_of_bounds")


def _declared_shape(makers: list[Operation], users: list[Operation]) -> DenseElementsAttr | None:
    readers = [op for op in users if op.name == _ELEMENT_SHAPE and op.is_used]
    if not readers:
        return None
    operands = [op.operands[1 if op.name == FROM_TENSOR else 0] for op in makers if op.operands]
    constant, *others = dict.fromkeys(map(constant_of, operands)) or [None]
    if not isinstance(constant, DenseElementsAttr) or others or len(operands) < len(makers):
        raise Unsupported(readers[0], "the shape that it was made with is asked for, and is no constant")
    return constant
