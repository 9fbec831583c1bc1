from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.analysis.calls import invoked_functions
from tfx_opt.analysis.constants import constant_ints, constant_tensor
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.transforms.containers.flows import Flow, Flows
from tfx_opt.ir import (
    DYNAMIC,
    I32,
    Builder,
    DenseElementsAttr,
    ElementsAttr,
    Operation,
    SymbolTables,
    TensorType,
    Value,
)
from tfx_opt.pipeline import module_pass

_PUSH, _POP, _SET, _LENGTH = (f"tf.TensorList{name}" for name in ("PushBack", "PopBack", "SetItem", "Length"))
_MOST_TURNS = 1 << 16
"""A higher limit is likely no count but a safeguard, and a buffer of that size would be a waste."""


@module_pass("tf-fold-tensor-lists")
def fold_tensor_lists(module: Module) -> None:
    """Fold the length of a list that never changes it, and what is popped from one that holds a single constant.

    A loop hands the sizes of its lists to its gradient through such lists, and `tf-tensor-list-ops-decomposition` needs
    them as constants. A list without a greatest size gets one, if only a loop that counts to a constant adds to it.
    """
    _limit_lists(module)
    while folds := list(_folds(module)):
        for value, constant in folds:
            assert value.op is not None
            value.replace_uses(build_constant(Builder.before(value.op), constant))


def _flows_of(module: Module) -> Flows:
    flows = Flows(module)
    for op in module.walk():
        if op.name in (_PUSH, _POP, _SET):
            flows.join(op.operands[0], op.results[0])
    return flows


def _limit_lists(module: Module) -> None:
    unlimited = [op for op in module.walk("tf.EmptyTensorList") if constant_ints(op.operands[1]) == [-1]]
    if not unlimited:
        return
    flows, symbols = _flows_of(module), SymbolTables()
    for op in unlimited:
        if len(op.users) != 1 or (loop := op.users[0]).name != "tf.While" or loop.block is not op.block:
            continue
        condition, body = invoked_functions(loop, symbols)
        [flow], turns = flows.through([op.result]), _most_turns(loop, condition, body)
        writers = [source.op for source in flow.sources if source is not op.result and not source.defined_by(_POP)]
        is_own = len([user for user, _ in flow.passed if body in invoked_functions(user, symbols)]) == 1
        if (
            turns
            and writers
            and is_own
            and all(each and each.name == _PUSH and each.block is body.body for each in writers)
        ):
            op.set_operand(1, build_constant(Builder.before(op), turns * len(writers)))


def _most_turns(loop: Operation, condition: Func, body: Func) -> int | None:
    """If it goes on only while a counter, which rises by 1, is below a constant."""
    tests = [condition.body.terminator.operands[0]]
    for test in tests:
        if both := test.defined_by("tf.LogicalAnd"):
            tests += both.operands
        elif (less := test.defined_by("tf.Less")) and less.operands[0].op is None:
            index = less.operands[0].index
            start, limit = constant_ints(loop.operands[index]) or [], constant_ints(less.operands[1]) or []
            step = body.body.terminator.operands[index].defined_by("tf.AddV2")
            counts = step and step.operands[0] is body.arguments[index] and constant_ints(step.operands[1]) == [1]
            if counts and len(start) == len(limit) == 1 and 0 < limit[0] - start[0] <= _MOST_TURNS:
                return limit[0] - start[0]
    return None


def _folds(module: Module) -> Iterator[tuple[Value, ElementsAttr]]:
    questions = [op for op in module.walk() if op.name in (_POP, _LENGTH) and op.results[-1].is_used]
    if not questions:
        return
    flows = _flows_of(module)
    for flow in flows.through([op.operands[0] for op in questions]):
        answers = {_LENGTH: _fixed_length(flow), _POP: _only_item(flow, flows)}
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


def _only_item(flow: Flow, flows: Flows) -> ElementsAttr | None:
    writers = [source.op for source in flow.sources if not source.defined_by("tf.EmptyTensorList", _POP)]
    pushed = [op.operands[1] for op in writers if op and op.name == _PUSH]
    if len(pushed) < len(writers):
        return None
    item, *others = {constant_tensor(source) for each in flows.through(pushed) for source in each.sources} or {None}
    return None if others else item
