"""Resources, tensor lists, and ops that exchange tensors with the world outside the graph."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.tf_type import is_resource, subtypes_of
from tfx_opt.dialects.tf.verifiers.common import require_rank, require_rank_at_most
from tfx_opt.dialects.tf.verifiers.registry import checks_types
from tfx_opt.ir import ArrayAttr, Operation


def _length(op: Operation, name: str) -> int:
    array = op.get_attr(name, ArrayAttr)
    return 0 if array is None else len(array.elements)


@checks_types("VarHandleOp")
def _variable_handle(op: Operation) -> None:
    if len(subtypes_of(op.result.type)) != 1:
        raise op.error("must have exactly one subtype in the result resource type")


@checks_types("_TfrtGetResource")
def _get_resources(op: Operation) -> None:
    for name in ("indices", "shared_name", "container"):
        if _length(op, name) != len(op.results):
            raise op.plain_error(
                f"length of attribute arrays do not match. {name} = {_length(op, name)}, results = {len(op.results)}"
            )


@checks_types("EmptyTensorList TensorListReserve TensorListStack")
def _tensor_list(op: Operation) -> None:
    creates = op.name != "tf.TensorListStack"
    if creates and len(subtypes_of(op.result.type)) != 1:
        raise op.error("must have exactly one subtype in the result variant type")
    require_rank_at_most(op, op.operand("element_shape"), 1, "requires element_shape operand to be 0D/1D tensor")
    if creates:
        require_rank(op, op.operands[1], 0, f"requires {op.spec.operands[1].name} operand to be 0D tensor")


@checks_types("ParseExampleV2")
def _parse_example(op: Operation) -> None:
    counts = {port.name: len(group) for port, group in zip(op.spec.results, op.result_groups())}
    dense = len(op.operands_named("dense_defaults"))
    if counts["dense_values"] != dense:
        raise op.plain_error("output 'dense_values' should have same length as attribute 'Tdense'")
    if op.get_int("num_sparse") != counts["sparse_values"]:
        raise op.plain_error("attribute 'num_sparse' should be the same as the length of attribute 'sparse_types'")
    for name in ("sparse_indices", "sparse_shapes"):
        if counts[name] != counts["sparse_values"]:
            raise op.plain_error(f"output '{name}' should have same length as attribute 'sparse_types'")
    if counts["ragged_values"] != counts["ragged_row_splits"]:
        raise op.plain_error("attribute 'ragged_value_types' should have same length as attribute 'ragged_split_types'")


@checks_types("PwStreamResults")
def _stream_results(op: Operation) -> None:
    if len(op.operands) != _length(op, "names"):
        raise op.error(f"has a mismatch between the number of arguments ({len(op.operands)}) and names")


@checks_types("IfrtCall")
def _ifrt_call(op: Operation) -> None:
    for noun, types in (("arguments", op.operand_types), ("results", op.result_types)):
        if any(map(is_resource, types)):
            raise op.error(f"does not support passing '!tf.resource' values as {noun}")
    indices = op.get_ints("variable_arg_indices") or []
    if indices != sorted(set(indices)):
        raise op.error("variable_arg_indices must be sorted in ascending order")
    if not all(0 <= index < len(op.operands) for index in indices):
        raise op.error("variable index is out of range of the arguments")
