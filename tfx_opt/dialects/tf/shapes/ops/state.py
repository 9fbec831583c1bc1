"""Variables, tables, stacks, tensor arrays, and the nodes of version 1 control flow."""

from __future__ import annotations

from functools import reduce

from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.dialects.tf.shapes.ops.gather_scatter import gathered_slices
from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import Result, shape_of
from tfx_opt.ir import DYNAMIC, TensorType
from tfx_opt.shapes.dims import SCALAR, VECTOR, Dims, at_least, either, joined, part, require, same_shape


@shape_of("VarHandleOp")
def variable_handle(op: Query) -> Result:
    """The attributes `dtype` and `shape` are there only while a graph is being imported."""
    dtype = op.type_attr("dtype")
    return op.handle(TensorType(op.shape_attr("shape"), dtype)) if dtype and op.has("shape") else SCALAR


@shape_of("ReadVariableOp")
def read_variable(op: Query) -> Dims:
    held = op.held(0)
    if held is None:
        return None
    require(drop_ref(held).element is op.result_element(), "reads a variable of another element type")
    return held.shape


@shape_of("VariableShape")
def variable_shape(op: Query) -> Dims:
    shape = op.held_shape(0)
    return VECTOR if shape is None else (len(shape),)


@shape_of("ResourceGather")
def resource_gather(op: Query) -> Dims:
    batch = op.int_attr("batch_dims")
    require(batch >= 0, "batch_dims must not be negative")
    params, indices = at_least(op.held_shape(0), batch + 1), at_least(op.shape(1), batch)
    return joined(part(params, 0, batch), part(indices, batch), part(params, batch + 1))


@shape_of("ResourceGatherNd")
def resource_gather_nd(op: Query) -> Dims:
    return gathered_slices(op.held_shape(0), op.shape(1))


@shape_of("VariableV2 TemporaryVariable FakeParam PlaceholderV2")
def declared_shape(op: Query) -> Dims:
    return op.shape_attr("shape")


@shape_of("Placeholder")
def placeholder(op: Query) -> Dims:
    return op.shape_attr("shape") if op.has("shape") else None


@shape_of("Variable")
def legacy_variable(op: Query) -> Dims:
    """Old graphs wrote an unknown shape as a scalar."""
    return op.shape_attr("shape") or None


@shape_of("PlaceholderWithDefault")
def placeholder_with_default(op: Query) -> Dims:
    """The default says nothing about the shape of what is fed."""
    return placeholder(op)


@shape_of("Assign")
def assign(op: Query) -> Dims:
    return same_shape(*op.shapes) if op.flag("validate_shape") else op.shape(1)


@shape_of("AssignAdd AssignSub")
def update(op: Query) -> Dims:
    return same_shape(*op.shapes)


@shape_of("""
    ScatterAdd ScatterDiv ScatterMax ScatterMin ScatterMul ScatterSub ScatterUpdate ScatterNdAdd ScatterNdSub
    ScatterNdUpdate DestroyTemporaryVariable ApplyAdadelta ApplyAdagrad ApplyAdam ApplyFtrl ApplyGradientDescent
    ApplyMomentum ApplyRMSProp CountUpTo
""")
def updated_variable(op: Query) -> Dims:
    return op.shape(0)


@shape_of("""
    IsVariableInitialized VarIsInitializedOp HashTableV2 MutableHashTableV2 MutableHashTableOfTensorsV2
    MutableDenseHashTableV2 LookupTableSize LookupTableSizeV2 FIFOQueueV2 PaddingFIFOQueueV2
    RandomShuffleQueueV2 QueueSizeV2 AnonymousHashTable AnonymousMutableHashTable AnonymousMutableHashTableOfTensors
    AnonymousMutableDenseHashTable
""")
def scalar(op: Query) -> Dims:
    return SCALAR


@shape_of("HashTable MutableHashTable MutableHashTableOfTensors MutableDenseHashTable StackV2")
def container_and_name(op: Query) -> Dims:
    return (2,)


@shape_of("LookupTableExport")
def table_export(op: Query) -> list[Dims]:
    same_shape(op.shape(0), (2,))
    return [VECTOR, None]


@shape_of("StackPushV2")
def stack_push(op: Query) -> Dims:
    return op.shape(1)


@shape_of("StackPopV2 LookupTableFind LookupTableFindV2 LookupTableExportV2 MlirLocalVarOp _Arg")
def decided_at_run_time(op: Query) -> Dims:
    return None


@shape_of("TensorArrayV3")
def tensor_array(op: Query) -> list[Result]:
    shape, dtype = op.shape_attr("element_shape"), op.type_attr("dtype")
    is_uniform = op.flag("identical_element_shapes") or (shape is not None and DYNAMIC not in shape)
    held = [TensorType(shape, dtype)] if is_uniform and dtype else []
    return [op.handle(*held).with_shape((2,)), SCALAR]


def _item_shape(op: Query) -> Dims:
    """What a tensor array's handle, a vector of two, says of its items."""
    same_shape(op.shape(0), (2,))
    return op.held_shape(0)


@shape_of("TensorArrayGradV3")
def tensor_array_gradient(op: Query) -> list[Result]:
    _item_shape(op)
    held = op.held(0)
    return [op.handle(*[held] if held else []).with_shape((2,)), SCALAR]


@shape_of("TensorArraySizeV3 TensorArrayWriteV3 TensorArrayScatterV3 TensorArraySplitV3")
def tensor_array_scalar(op: Query) -> Dims:
    _item_shape(op)
    return SCALAR


@shape_of("TensorArrayReadV3")
def tensor_array_read(op: Query) -> Dims:
    return _item_shape(op)


@shape_of("TensorArrayGatherV3")
def tensor_array_gather(op: Query) -> Dims:
    item = _item_shape(op)
    return joined(op.ranked(1, 1), item if op.held(0) else op.shape_attr("element_shape"))


@shape_of("TensorArrayConcatV3")
def tensor_array_concat(op: Query) -> list[Dims]:
    _item_shape(op)
    return [None, VECTOR]


@shape_of("Switch RefSwitch _SwitchN")
def switch(op: Query) -> Result:
    type = op.operand_type(0)
    return type if isinstance(type, TensorType) else None


@shape_of("Enter RefEnter")
def enter(op: Query) -> Result:
    """Only a value that is the same in every iteration is sure to keep its shape."""
    type = op.operand_type(0)
    return TensorType(type.shape if op.flag("is_constant", False) else None, type.element)


@shape_of("Merge RefMerge")
def merge(op: Query) -> list[Dims]:
    return [reduce(either, op.shapes[1:], op.shape(0)), SCALAR]
