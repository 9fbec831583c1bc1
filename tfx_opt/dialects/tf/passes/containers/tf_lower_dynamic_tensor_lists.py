from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.analysis.calls import invoked_functions
from tfx_opt.analysis.constants import constant_ints
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.ops.tf_type import subtypes_of
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.dialects.tf.transforms.containers.flows import Flow, Flows, retype, settle
from tfx_opt.ir import DYNAMIC, I32, Builder, Operation, SymbolTables, TensorType, Type, Value
from tfx_opt.pipeline import module_pass
from tfx_opt.support.walks import reachable

_RESERVE, _FROM_TENSOR, _SET, _GET, _STACK = (
    f"tf.TensorList{name}" for name in ("Reserve", "FromTensor", "SetItem", "GetItem", "Stack")
)


@module_pass("tf-lower-dynamic-tensor-lists")
def lower_dynamic_tensor_lists(module: Module) -> None:
    """Make a tensor of each list that a loop reads or fills in turn, if a size of it is known only as it runs.

    These are the lists of a recurrent layer or of `tf.scan` with a dynamic batch or length. An empty list takes its
    shape from a copy of what computes its first item; as only the shape is used, a compiler drops the copy. Any other
    list is left to `tf-tensor-list-ops-decomposition`.
    """
    makers = list(module.walk(_FROM_TENSOR)) + list(module.walk(_RESERVE))
    if not (open_makers := [op for op in makers if not _is_static(op)]):
        return
    symbols = SymbolTables()
    plans = [plan for flow in _flows(module, open_makers) if (plan := _plan(flow, symbols))]
    for plan in plans:
        if plan.first_item:
            _size_by(plan.first_item, plan.maker)
    for plan, flow in zip(plans, _flows(module, [plan.maker for plan in plans])):  # The copies read lists too.
        retype(flow, plan.type)
        for op in [plan.maker, *[user for user, _ in flow.uses]]:
            op.replace_with(cast_to(Builder.before(op), _lowered(op, plan.type), _type_after(op, plan.type)))
        settle(flow, plan.type)


def _flows(module: Module, makers: list[Operation]) -> list[Flow]:
    flows = Flows(module)
    for write in module.walk(_SET):
        flows.join(write.operands[0], write.result)
    return flows.through([op.result for op in makers])


def _is_static(maker: Operation) -> bool:
    if maker.name == _FROM_TENSOR:
        return maker.operands[0].type.has_static_shape
    sizes, held = constant_ints(maker.operands[0]), subtypes_of(maker.result.type)
    has_shape = any(type.has_static_shape for type in held) or (sizes is not None and min(sizes, default=0) >= 0)
    return has_shape and constant_ints(maker.operands[1]) is not None


class _FirstItem(NamedTuple):
    """It is there before `user` runs, or else `ops` of that loop's body compute it from the body's `arguments`."""

    value: Value
    user: Operation
    ops: Sequence[Operation] = ()
    arguments: Sequence[Value] = ()


class _Plan(NamedTuple):
    maker: Operation
    type: TensorType
    first_item: _FirstItem | None = None


def _first_item(maker: Operation, symbols: SymbolTables) -> _FirstItem | None:
    (user, index), *others = maker.result.uses
    if others or user.block is not maker.block or user.name not in (_SET, "tf.While"):
        return None
    if user.name == _SET:
        return _FirstItem(user.operands[2], user)
    body = invoked_functions(user, symbols)[-1]
    writes = [op for op in body.arguments[index].users if op.name == _SET and op.block is body.body]
    if len(writes) != 1:
        return None
    needed = set(reachable([writes[0].operands[2]], lambda value: value.op.operands if value.op else ()))
    ops = [op for op in body.body.ops if needed.intersection(op.results)]
    reads_new_list = any(user.operands[each.index].defined_by(_RESERVE) for each in body.arguments if each in needed)
    if reads_new_list or any(op.regions or not is_effect_free(op) for op in ops):
        return None
    return _FirstItem(writes[0].operands[2], user, ops, body.arguments)


def _size_by(item: _FirstItem, maker: Operation) -> None:
    build, copies = Builder.before(item.user), dict(zip(item.arguments, item.user.operands))
    for op in item.ops:
        build.insert(op.clone(copies))
    value = copies.get(item.value, item.value)
    maker.set_operand(0, build("tf.Shape", value, type=TensorType((item.value.type.rank or 0,), I32)))
    maker.move_before(item.user)


def _plan(flow: Flow, symbols: SymbolTables) -> _Plan | None:
    makers = [source.op for source in flow.sources if not source.defined_by(_SET)]
    if len(makers) != 1 or (maker := makers[0]) is None or flow.public_functions:
        return None
    if not all(user.name in (_SET, _GET, _STACK) and index == 0 for user, index in flow.uses):
        return None
    writes = [user for user, _ in flow.uses if user.name == _SET]
    if maker.name == _FROM_TENSOR:
        type = maker.operands[0].type
        return _Plan(maker, type) if isinstance(type, TensorType) and type.shape and not writes else None
    # Stacking fails unless the items have one shape, which is then that of the first, if none is overwritten.
    length, is_stacked = (
        (constant_ints(maker.operands[1]) or [DYNAMIC])[0],
        any(op.name == _STACK for op, _ in flow.uses),
    )
    if not is_stacked or not all(length == 1 or _moves_on(op) for op in writes):
        return None
    first = _first_item(maker, symbols)
    if not first or (item := first.value.type).shape is None:
        return None
    if any(op.operands[2].type.rank != item.rank or op.get_flag("resize_if_index_out_of_bounds") for op in writes):
        return None
    return _Plan(maker, TensorType((length, *item.shape), item.element), first)


def _moves_on(write: Operation) -> bool:
    """Whether it runs once, or its index is a counter of its loop."""
    function, index = write.parent, write.operands[1]
    if not isinstance(function, Func) or function.is_public:
        return isinstance(function, Func)
    returned = function.body.terminator.operands
    step = (
        returned[index.index].defined_by("tf.AddV2", "tf.Sub") if not index.op and index.index < len(returned) else None
    )
    return step is not None and step.operands[0] is index and any(constant_ints(step.operands[1]) or ())


def _type_after(op: Operation, type: TensorType) -> Type:
    return op.result.type if op.name in (_GET, _STACK) else type


def _lowered(op: Operation, type: TensorType) -> Value:
    build, first, rank = Builder.before(op), op.operands[0], type.rank or 0
    zero, vector = build_constant(build, 0), TensorType((rank,), I32)
    if op.name == _RESERVE:
        length = build("tf.Pack", op.operands[1], type=TensorType((1,), I32), axis=0)
        shape = build("tf.ConcatV2", length, first, zero, type=vector)
        return build("tf.Fill", shape, build_constant(build, 0, type.element), type=type)
    if op.name == _GET:
        return build("tf.GatherV2", first, op.operands[1], zero, like=op, batch_dims=0)
    if op.name != _SET:
        return first
    item = op.operands[2]
    row = build("tf.ExpandDims", item, zero, type=TensorType((1, *(item.type.shape or ())), type.element))
    if type.shape and type.shape[0] == 1:
        return row
    starts = build("tf.Pack", op.operands[1], *[zero] * (rank - 1), type=vector, axis=0)
    return build("tf.XlaDynamicUpdateSlice", first, row, starts, type=type)
