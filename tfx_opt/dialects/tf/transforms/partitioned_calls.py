"""Building calls that TensorFlow's runtime can run."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.tf.ops.tf_type import require_valid_tensors
from tfx_opt.ir import AttributeLike, Builder, FunctionType, SymbolRefAttr, Value


def build_partitioned_call(
    build: Builder, callee: SymbolRefAttr, type: FunctionType, arguments: Sequence[Value], *, stateful: bool
) -> Sequence[Value]:
    """The results of a new call. One that is not `stateful` counts as pure, so it is erased if they are unused."""
    require_valid_tensors([*[argument.type for argument in arguments], *type.results], build.location)
    name = "tf.StatefulPartitionedCall" if stateful else "tf.PartitionedCall"
    attributes: dict[str, AttributeLike] = {"config": "", "config_proto": "", "executor_type": "", "f": callee}
    return build.op(name, arguments, type.results, attributes).results
