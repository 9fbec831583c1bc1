"""What a variable or a tensor list holds, learnt from the ops that use it."""

from __future__ import annotations

from functools import reduce

from tfx_opt.analysis.forwarding import forwards, handover
from tfx_opt.dialects.tf.ops.tf_type import ResourceType, VariantType, subtypes_of
from tfx_opt.dialects.tf.transforms.shape_inference.retyping import Retyper, build_cast
from tfx_opt.ir import Builder, Operation, TensorType, Type, Value
from tfx_opt.ir.interfaces import Loop
from tfx_opt.shapes.dims import Dims, either, part

ELEMENT_SHAPE_OPERAND = {"tf.EmptyTensorList": 0, "tf.TensorListReserve": 0, "tf.TensorListFromTensor": 1}
"""The ops that start a tensor list, and where each takes the shape of its items."""

_WRITTEN_OPERAND = {"tf.TensorListPushBack": 1, "tf.TensorListSetItem": 2, "tf.TensorListScatterIntoExistingList": 1}
_LIST_EDITS = ("tf.TensorListPopBack", "tf.TensorListResize")
_LIST_READS = (
    "tf.TensorListStack", "tf.TensorListGather", "tf.TensorListConcatV2", "tf.TensorListLength", "tf.TensorListGetItem",
)  # fmt: skip


def infer_variable(op: Operation, retyper: Retyper) -> None:
    """A variable that is only read and assigned has the shape that all its values have in common."""
    users = op.result.users
    assigns = [user for user in users if user.name == "tf.AssignVariableOp"]
    reads = [user for user in users if user.name == "tf.ReadVariableOp"]
    if not users or len(assigns) + len(reads) != len(users):
        return
    beside = [assign for assign in assigns if assign.block is op.block]
    first = reduce(lambda a, b: a if a.is_before(b) else b, beside) if beside else None
    values = [assign.operands[1] for assign in assigns]
    values += [read.result for read in reads if first is None or not _dominates(first, read)]
    shapes = [value.type.shape for value in values]
    # With no assignment every read sees the same value, so each of them says something about all.
    for shape in [reduce(either, shapes)] if assigns else shapes:
        retyper.refine(op.result, TensorType(None, ResourceType((TensorType(shape, values[0].type.element),))))


def _dominates(earlier: Operation, later: Operation) -> bool:
    ancestor = earlier.block.ancestor_of(later) if earlier.block else None
    return ancestor is not None and earlier.is_before(ancestor)


def infer_restored(op: Operation, retyper: Retyper) -> None:
    """A restored tensor has the shape of the variable that it is assigned to."""
    pending = op.users if len(op.results) == 1 else []
    while pending:
        user = pending.pop()
        if user.name in ("tf.Cast", "tf.Identity"):  # Not all that `Forwards`: a Cast of numbers keeps their shape.
            pending += user.users
        elif user.name == "tf.AssignVariableOp" and (held := subtypes_of(user.operands[0].type)):
            retyper.refine(op.result, TensorType(held[0].shape, op.result.type.element))
            return


class _ListUses:
    """Every value that one tensor list becomes, and what is done with them."""

    def __init__(self, start: Value) -> None:
        self.values = {start: None}
        self.items: set[tuple[Dims, Type]] = set()
        self.shape_readers: list[Operation] = []
        self.is_understood = True
        pending = [start]
        while pending and self.is_understood:
            for user, index in pending.pop().uses:
                new = [value for value in self._follow(user, index) if value not in self.values]
                self.values.update(dict.fromkeys(new))
                pending += new

    def _follow(self, user: Operation, index: int) -> list[Value]:
        name = user.name
        if index == 0 and name in _WRITTEN_OPERAND:
            written = user.operands[_WRITTEN_OPERAND[name]].type
            self.items.add((part(written.shape, 1) if "Scatter" in name else written.shape, written.element))
            return [user.results[0]]
        if name in _LIST_EDITS:
            return [user.results[index]]
        # Like TensorFlow, this gives up at an island, a launch or a Switch.
        if user.spec.dialect == "tf":
            if forwarder := forwards(user, opaque=True):
                return list(forwarder.targets(index))
            if given := handover(user):
                return given.targets(index)
        if name == "tf.TensorListElementShape":
            self.shape_readers.append(user)
        elif name not in _LIST_READS:
            self.is_understood = False
        return []

    def meets_another_list(self) -> bool:
        """Whether control flow may put another list in the place of this one."""
        for value in self.values:
            op = value.op
            if op is not None and op.regions:
                loop = op.interface(Loop)
                sources = [op, loop.regions[1].entry.terminator] if loop else [r.entry.terminator for r in op.regions]
                if any(source.operands[value.index] not in self.values for source in sources):
                    return True
        return False


def infer_list_from_writes(op: Operation, retyper: Retyper) -> None:
    """If all that is ever put in a list has one static shape, that is the shape of its items."""
    uses = _ListUses(op.result)
    if op.name == "tf.TensorListFromTensor":
        uses.items.add((part(op.operands[0].type.shape, 1), op.operands[0].type.element))
    if not uses.is_understood or len(uses.items) != 1:
        return
    item = TensorType(*uses.items.pop())
    if not item.has_static_shape:
        return
    # TensorListElementShape must go on giving the shape that the list was made with.
    declared = op.operands[ELEMENT_SHAPE_OPERAND[op.name]]
    readers = [reader for reader in uses.shape_readers if reader.is_used]
    if readers and (uses.meets_another_list() or not all(_dominates(op, reader) for reader in readers)):
        return
    for reader in readers:
        result = reader.result
        if result.type.element is declared.type.element:
            retyper.replace(result, declared)
        if result.is_used and (cast := build_cast(Builder.before(reader), declared, result.type)):
            retyper.replace(result, cast)
            retyper.refine(cast, TensorType(declared.type.shape, cast.type.element))
    retyper.refine(op.result, TensorType((), VariantType((item,))))
