from __future__ import annotations

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.tf_type import STRING, ShapeAttr
from tfx_opt.ir import AttributeLike, Builder, Operation, StringAttr, SymbolRefAttr, SymbolTable, TensorType
from tfx_opt.ir.locations import node_name
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.greedy import apply_rules
from tfx_opt.rewrite.rule_set import RuleSet
from tfx_opt.support.naming import UniqueNames
from tfx_opt.support.walks import reachable
from tfx_opt.text.embedded import embedded_function

_KEY_SUFFIXES = {"tf.XlaSendToHost": "_dtoh_0", "tf.XlaRecvFromHost": "_htod_0"}
_TRANSFERS = (*_KEY_SUFFIXES, "tf.XlaHostCompute")
_PASS_TOKENS_ON = (
    "tf.CaseRegion", "tf.IfRegion", "tf.WhileRegion",
    "tf.LegacyCall", "tf.PartitionedCall", "tf.StatefulPartitionedCall", "tf.XlaCallModule",
)  # fmt: skip


@module_pass("prepare-tpu-computation-for-tf-export")
def prepare_for_export(module: Module) -> None:
    """Put a TPU computation in the form that TensorFlow's graph-based XLA compiler reads.

    The sharding of an argument becomes a `tf.XlaSharding`, and `tf._XlaHostComputeMlir` becomes
    `tf.XlaHostCompute`. Transfers to and from the host get that compiler's keys, and are chained by
    name, along with the control flow and the calls that hold them. Constants are folded on the way.
    """
    for function in functions_in(module):
        if not function.is_declaration:
            _shard_arguments(function)
    apply_rules(module, RuleSet())
    table = SymbolTable(module)
    for op in reversed(list(module.walk("tf._XlaHostComputeMlir"))):
        if not op.get_flag("manual_sharding"):
            _lower_host_compute(op, table)
    transfers = [op for op in module.walk() if op.name in _TRANSFERS]
    for op in transfers:
        if op.name in _KEY_SUFFIXES:
            op.set_attr("key", f"{op.get_str('key')}{_KEY_SUFFIXES[op.name]}")
    if transfers:
        apply_rules(module, RuleSet())
        _chain_tokens(module, _with_holders(module, transfers))


def _shard_arguments(function: Func) -> None:
    build = Builder(function.body, function.body.first, function.location)
    attributes = function.argument_attrs()
    for argument, own in zip(function.arguments, attributes):
        if isinstance(sharding := own.get("mhlo.sharding"), StringAttr):
            del own["mhlo.sharding"]
            if sharding.value:
                uses = argument.uses
                sharded = build("tf.XlaSharding", argument, sharding=sharding, _XlaSharding=sharding)
                for user, index in uses:
                    user.set_operand(index, sharded)
    function.set_argument_attrs(attributes)


def _lower_host_compute(op: Operation, table: SymbolTable) -> None:
    attributes: dict[str, AttributeLike] = {
        "ancestors": [],
        "shapes": [ShapeAttr(type.shape) for type in op.result_types],
        "key": "",
        "send_key": op.attributes["send_key"],
        "recv_key": op.attributes["recv_key"],
        "cost_estimate_ns": 1_000_000,
        "tpu_core": 0,
    }
    if op.get_str("host_mlir_module"):
        holder = table.op.body.ancestor_of(op)
        assert holder is not None
        attributes["shape_inference_graph"] = SymbolRefAttr(table.insert(_host_side(op), before=holder.next))
    op.replace_with(Builder.before(op).op("tf.XlaHostCompute", op.operands, op.result_types, attributes).results)


def _host_side(op: Operation) -> Func:
    """The op's host function, made to receive its arguments from the device and send its results back."""
    function = embedded_function(op, "host_mlir_module", "host_func")
    body = function.body
    build = Builder(body, body.first, function.location)
    device: dict[str, AttributeLike] = {"device_ordinal": 0, "device_type": "TPU"}
    key = build("tf._XlaCompileMlirPlaceholderProgramKey", type=TensorType((3,), STRING))
    receive = build.op("tf._XlaRecvAtHost", [key], op.operand_types, {"key": op.attributes["send_key"], **device})
    for argument, received in zip(body.arguments, receive.results):
        argument.replace_uses(received)
    build.anchor = body.terminator
    build.op("tf._XlaSendFromHost", [*body.terminator.operands, key], (), {"key": op.attributes["recv_key"], **device})
    return function


def _with_holders(module: Module, transfers: list[Operation]) -> set[Operation]:
    """The transfers, and each op that runs one in a region or a function."""
    graph = CallGraph(module)

    def holders(op: Operation) -> list[Operation]:
        return graph.users(op) if isinstance(op, Func) else [op.parent] if op.parent else []

    return {op for op in reachable(transfers, holders) if op.parent and not isinstance(op, Func)}


def _chain_tokens(module: Module, ops: set[Operation]) -> None:
    """Have each op name the one before it in its region."""
    names = UniqueNames()
    latest: dict[object, str] = {}
    for op in [op for op in module.walk() if op in ops]:
        name = names.claim(node_name(op.location) or op.name)
        if op.name not in _TRANSFERS and op.name not in _PASS_TOKENS_ON:
            raise op.error("does not support subcomputations with tf/xla communication ops")
        assert op.block is not None
        op.set_attr("_xla_token_input_nodes", [latest.get(op.block.region, "_xla_token_arg_node")])
        op.set_attr("_xla_original_oc_node_name", name)
        latest[op.block.region] = name
