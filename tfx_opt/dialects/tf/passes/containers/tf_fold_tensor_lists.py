from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.analysis.constants import constant_ints, constant_tensor
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.transforms.containers.flows import Flow, Flows
from tfx_opt.ir import DYNAMIC, I32, Builder, DenseElementsAttr, ElementsAttr, Operation, TensorType, Value
from tfx_opt.pipeline import module_pass

_PUSH, _POP, _SET, _LENGTH = (f"tf.TensorList{name}" for name in ("PushBack", "PopBack", "SetItem", "Length"))


@module_pass("tf-fold-tensor-lists")
def fold_tensor_lists(module: Module) -> None:
    """Fold the length of a list that never changes it, and what is popped from one that holds a single constant.

    A loop hands the sizes of its lists to its gradient through such lists, and `tf-tensor-list-ops-decomposition` needs
    them as constants.
    """
    while folds := list(_folds(module)):
        for value, constant in folds:
            assert value.op is not None
            value.replace_uses(build_constant(Builder.before(value.op), constant))


def _folds(module: Module) -> Iterator[tuple[Value, ElementsAttr]]:
    questions = [op for op in module.walk() if op.name in (_POP, _LENGTH) and op.results[-1].is_used]
    if not questions:
        return
    flows = Flows(module)
    for op in module.walk():
        if op.name in (_PUSH, _POP, _SET):
            flows.join(op.operands[0], op.results[0])
    for flow in flows.through([op.operands[0] for op in questions]):
        answers = {_LENGTH: _fixed_length(flow), _POP: _only_item(flow)}
        for user, _ in flow.uses:
            answer = answers.get(user.name)
            if answer is not None and user.results[-1].is_used and user.results[-1].type is answer.type:
                yield user.results[-1], answer


def _fixed_length(flow: Flow) -> ElementsAttr | None:
    makers = [source.op for source in flow.sources if not _keeps_length(source.op)]
    length, *others = {_first_length(op) for op in makers} or {DYNAMIC}
    return None if others or length < 0 else DenseElementsAttr.of(TensorType((), I32), [length])


def _keeps_length(op: Operation | None) -> bool:
    return op is not None and op.name == _SET and not op.get_flag("resize_if_index_out_of_bounds")


def _first_length(op: Operation | None) -> int:
    if op is not None and op.name == "tf.TensorListReserve":
        return (constant_ints(op.operands[1]) or [DYNAMIC])[0]
    if op is not None and op.name == "tf.TensorListFromTensor":
        return (op.operands[0].type.shape or [DYNAMIC])[0]
    return DYNAMIC


def _only_item(flow: Flow) -> ElementsAttr | None:
    writers = [source.op for source in flow.sources if not source.defined_by("tf.EmptyTensorList", _POP)]
    item, *others = {constant_tensor(op.operands[1]) if op and op.name == _PUSH else None for op in writers} or {None}
    return None if others else item
