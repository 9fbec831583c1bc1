from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops import markers
from tfx_opt.dialects.tf.rules.quantization.identities import INNER_IDENTITIES
from tfx_opt.dialects.tf.transforms.casts import cast_all
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.ir import Builder, FunctionType, Operation, SymbolRefAttr
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.greedy import apply_rules

_CALLS = ("tf.TPUPartitionedCall", "tf.BatchFunction")
_PORTS = ("tf.TPUReplicatedInput", "tf.TPUReplicatedOutput")
_BOOKKEEPING = ("tf.TPUReplicateMetadata", "tf.TPUCompilationResult", "tf.TPUOrdinalSelector")
_MARKERS = (
    markers.LEGACY_REPLICATION_INFO,
    markers.REPLICATION_INFO,
    markers.COMPILE_DEVICE_TYPE,
    markers.OUTSIDE_COMPILATION,
)


@module_pass("quant-convert-tpu-model-to-cpu")
def tpu_model_to_cpu(module: Module) -> None:
    """Make a model that was exported for one TPU core run on a CPU, where it can be calibrated.

    `tf.TPUPartitionedCall` and `tf.BatchFunction` become plain calls, and the ops, marks and devices of TPU clusters
    go. A cluster of several replicas is an error.
    """
    for op in module.walk():
        if op.name in _PORTS and (len(op.operands), len(op.results)) != (1, 1):
            raise op.error("has several replicas, which one CPU cannot stand in for")
    for op in module.walk():
        op.remove_attr(*_MARKERS)
        if op.spec.dialect == "tf" and "TPU" in (op.get_str(markers.DEVICE) or ""):
            op.remove_attr(markers.DEVICE)
        if op.name in _PORTS:
            op.replace_with(cast_all(Builder.before(op), op.operands, op.result_types))
        elif op.name in _CALLS:
            _call_plainly(op)
    for op in module.walk():
        if op.name in _BOOKKEEPING and not op.is_used:
            op.erase()
    apply_rules(module, INNER_IDENTITIES)


def _call_plainly(op: Operation) -> None:
    callee = op.get_attr("f", SymbolRefAttr)
    if callee is None:
        raise op.error("names no function")
    arguments = op.operands[:-1] if op.name == "tf.TPUPartitionedCall" else op.operands
    type = FunctionType(tuple(value.type for value in arguments), tuple(op.result_types))
    op.replace_with(build_partitioned_call(Builder.before(op), callee, type, arguments, stateful=True))
