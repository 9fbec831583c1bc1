from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.constants import build_constant
from tfx_opt.dialects.tf.rules.building import absorb, successor
from tfx_opt.dialects.tf.transforms.casts import cast_to
from tfx_opt.ir import I64, Operation, TensorType, Value
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.attribute_values import own_attributes
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.rewrite.worklist import Rewriter

_RULES = RuleSet()


@function_pass("tf-data-optimization")
def optimize_datasets(function: Func) -> None:
    """Fuse a `MapDataset` or a `ParallelMapDataset` with the `BatchDatasetV2` after it.

    The result is a `MapAndBatchDataset`, which works ahead of its reader. So a map with `force_synchronous` stays.
    """
    apply_rules(function, _RULES)


@_RULES("tf.BatchDatasetV2")
def fuse_map_and_batch(batch: Operation, build: Rewriter) -> Value | None:
    mapped, batch_size, drop_remainder = batch.operands
    map = mapped.defined_by("tf.MapDataset", "tf.ParallelMapDataset")
    if map is None or map.get_flag("force_synchronous"):
        return None
    absorb(build, map)
    if map.name == "tf.MapDataset":
        inputs, calls = map.operands, build_constant(build, 1, I64)
    else:
        *inputs, count = map.operands
        calls = cast_to(build, count, TensorType(count.type.shape, I64))
    of_map, of_batch = own_attributes(map), own_attributes(batch)
    attributes = {name: of_map[name] for name in ("f", "preserve_cardinality", "metadata")}
    attributes |= {name: of_batch[name] for name in ("output_types", "output_shapes")}
    operands = [*inputs, batch_size, calls, drop_remainder]
    return successor(build, batch, "tf.MapAndBatchDataset", operands, **attributes)[0]
