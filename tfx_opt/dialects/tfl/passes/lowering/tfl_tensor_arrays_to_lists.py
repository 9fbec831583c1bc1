from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr, VariantType
from tfx_opt.dialects.tf.transforms.containers.flows import IDENTICAL_SHAPES, Flow, Flows, retype, settle
from tfx_opt.ir import I32, I64, Builder, DenseElementsAttr, Operation, Shape, TensorType, TypeAttr, Value
from tfx_opt.ir.hazards import is_safe
from tfx_opt.pipeline import module_pass

_NEW = "tf.TensorArrayV3"
_CLOSE = "tf.TensorArrayCloseV3"
_WRITES = ("tf.TensorArrayWriteV3", "tf.TensorArrayScatterV3")
_READS = ("tf.TensorArrayReadV3", "tf.TensorArrayGatherV3", "tf.TensorArrayConcatV3", "tf.TensorArraySizeV3")
_SCALAR = TensorType((), I32)


@module_pass("tfl-tensor-arrays-to-lists")
def arrays_to_lists(module: Module) -> None:
    """Turn each TensorFlow 1 tensor array into a tensor list, which takes the place of its `flow` value.

    Its size and the shape of its items may be dynamic. An array stays if it has a gradient, is split, or if its
    flow does not lead from each write to the next. The handle becomes a number that nothing uses.
    """
    arrays = list(module.walk(_NEW))
    if not arrays:
        return
    flows = Flows(module)
    for op in module.walk():
        if op.name in _WRITES:
            flows.join(op.operands[-1], op.result)
    seeds = [result for array in arrays for result in array.results]
    flow_of = {source: flow for flow in flows.through(seeds) for source in flow.sources}
    # Arrays that meet in a flow are not plain, and to ask each about it would take quadratic time.
    found = {array: [flow_of[result] for result in array.results] for array in arrays}
    alone = [array for array in arrays if len(found[array][0].sources) == 1]
    for array in [array for array in alone if _is_plain(array, *found[array])]:
        _convert(array, *found[array])


def _is_plain(array: Operation, handle: Flow, flow: Flow) -> bool:
    """Whether the flow alone says what each op sees."""
    accesses = {user for user, _ in handle.uses if user.name != _CLOSE}
    writes = [op for op in accesses if op.name in _WRITES]
    return (
        handle.sources == [array.results[0]]
        and all(op.name in (*_WRITES, *_READS) for op in accesses)
        and set(flow.uses) == {(op, len(op.operands) - 1) for op in accesses}
        and set(flow.sources) == {array.results[1], *[op.result for op in writes]}
        and all(op.is_used and _ends_its_flow(op) for op in writes)
        and not (is_safe() and (handle.public_functions or flow.public_functions))
    )


def _ends_its_flow(write: Operation) -> bool:
    """Whether nothing after a write still takes the flow from before it."""
    block = write.block
    later = [block.ancestor_of(user) for user in write.operands[-1].users] if block else []
    return not any(op is not None and write.is_before(op) for op in later)


def _convert(array: Operation, handle: Flow, flow: Flow) -> None:
    dtype = array.get_attr("dtype", TypeAttr)
    assert dtype is not None
    type = TensorType((), VariantType((TensorType(_element_shape(array), dtype.value),)))
    retype(handle, _SCALAR)
    retype(flow, type)
    for op, _ in handle.uses:
        op.replace_with([] if op.name == _CLOSE else _list_op(op, type, array.get_flag("dynamic_size")))
    build = Builder.before(array)
    reserved = build("tf.TensorListReserve", _shape(build, _element_shape(array)), array.operands[0], type=type)
    if reserved.op and array.get_flag("identical_element_shapes"):
        reserved.op.set_attr(IDENTICAL_SHAPES, True)
    array.replace_with([_constant(build, DenseElementsAttr.of(_SCALAR, [0])), reserved])
    settle(handle, _SCALAR)
    settle(flow, type)


def _list_op(op: Operation, type: TensorType, may_grow: bool) -> Operation:
    build, (_, *operands, items) = Builder.before(op), op.operands
    match op.name:
        case "tf.TensorArrayWriteV3":
            attributes = {"resize_if_index_out_of_bounds": may_grow}
            return build.op("tf.TensorListSetItem", [items, *operands], [type], attributes)
        case "tf.TensorArrayScatterV3":
            return build.op("tf.TensorListScatterIntoExistingList", [items, *reversed(operands)], [type])
        case "tf.TensorArraySizeV3":
            return build.op("tf.TensorListLength", [items], op.result_types)
        case "tf.TensorArrayConcatV3":
            lengths = _constant(build, DenseElementsAttr.of(TensorType((0,), I64), []))
            return build.op("tf.TensorListConcatV2", [items, _shape(build, None), lengths], op.result_types)
    name = "tf.TensorListGetItem" if op.name == "tf.TensorArrayReadV3" else "tf.TensorListGather"
    return build.op(name, [items, *operands, _shape(build, _element_shape(op))], op.result_types)


def _element_shape(op: Operation) -> Shape | None:
    declared = op.get_attr("element_shape", ShapeAttr)
    return declared.shape if declared else None


def _shape(build: Builder, shape: Shape | None) -> Value:
    if shape is None:
        return _constant(build, DenseElementsAttr.of(_SCALAR, [-1]))
    return _constant(build, DenseElementsAttr.of(TensorType((len(shape),), I32), shape))


def _constant(build: Builder, value: DenseElementsAttr) -> Value:
    return build("tf.Const", type=value.type, value=value)
