from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import is_resource, subtypes_of
from tfx_opt.dialects.tf.ops.tpu_ops import (
    OLD_PARTITIONED_INPUT,
    OLD_PARTITIONED_OUTPUT,
    PARTITIONED_INPUT,
    PARTITIONED_OUTPUT,
)
from tfx_opt.ir import AttributeLike, Builder, Operation
from tfx_opt.pipeline import function_pass

_NEW_NAMES = {OLD_PARTITIONED_INPUT: PARTITIONED_INPUT, OLD_PARTITIONED_OUTPUT: PARTITIONED_OUTPUT}


@function_pass("tf-tpu-partitioned-op-conversion")
def convert_partitioned_ops(function: Func) -> None:
    """Turn `tf.TPUPartitionedInput` and `tf.TPUPartitionedOutput` into their V2 forms.

    Those give a number of parts for every dimension, or an empty list if each core has the whole value.
    """
    for op in function.walk():
        if op.name in _NEW_NAMES:
            attributes: dict[str, AttributeLike] = {"partition_dims": _partition_dims(op)}
            attributes |= {
                key: op.attributes[key] for key in ("_XlaSharding", "_XlaShardingV2") if key in op.attributes
            }
            if op.name == OLD_PARTITIONED_INPUT:
                attributes["is_packed"] = False
            op.replace_with(
                Builder.before(op).op(_NEW_NAMES[op.name], op.operands, op.result_types, attributes).results
            )


def _partition_dims(op: Operation) -> list[int]:
    axis = op.get_int("partition_dim") or 0
    if axis == -1:
        return []
    parts = op.operands if op.name == OLD_PARTITIONED_INPUT else op.results
    if not parts:
        raise op.error("expects at least one part")
    type = op.operands[0].type
    if is_resource(type):
        type = next(iter(subtypes_of(type)), type.element)
    if type.rank is None:
        raise op.plain_error(f"cannot convert op with unranked or non-tensor input type '{type}'.")
    if not 0 <= axis < type.rank:
        raise op.plain_error(f"cannot partition '{type}' (rank = {type.rank}) along dimension {axis}.")
    return [len(parts) if dimension == axis else 1 for dimension in range(type.rank)]
