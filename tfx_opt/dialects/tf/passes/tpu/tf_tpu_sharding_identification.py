from __future__ import annotations

from typing import NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.tpu.sharding_search import ShardingSearch
from tfx_opt.dialects.tf.ops.sharding import EVERYWHERE, on_core, parse_sharding, sharding_of
from tfx_opt.dialects.tf.ops.tpu_ops import PARTITIONED_INPUT, PARTITIONED_OUTPUT
from tfx_opt.dialects.tf.ops.tpu_topology import CORES_PER_REPLICA, cores_per_replica
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ
from tfx_opt.dialects.tf.transforms.clusters import CLUSTER_FUNC, function_of
from tfx_opt.ir import IntegerAttr, Operation, StringAttr, SymbolTables, Type, Value
from tfx_opt.ir.diagnostics import emit
from tfx_opt.pipeline import module_pass

_USE_SPMD = "use_spmd_for_xla_partitioning"


class _Found(NamedTuple):
    sharding: StringAttr
    partitioner: Operation | None = None
    """The partitioned input or output that it came from, if it did not come from inside the computation."""


Shardings = list[_Found | None]


@module_pass("tf-tpu-sharding-identification")
def identify_shardings(module: Module) -> None:
    """Record how each argument and result of a `tf_device.cluster_func` is spread over the cores.

    A sharding comes from a partitioned input or output next to the call, from a `tf.XlaSharding` or an
    op on a `TPU_REPLICATED_CORE` inside it, or from the result that an argument is aliased with. The
    rest are on every core with SPMD, and on the first without.

    SPMD is turned off if a value is on one core alone, or is cut along more dimensions than it has.
    Only the partitioned inputs and outputs count then.
    """
    symbols = SymbolTables()
    search = ShardingSearch(symbols)
    for call in module.walk(CLUSTER_FUNC):
        if call.get_int(CORES_PER_REPLICA) is None:
            raise call.error(f"requires attribute '{CORES_PER_REPLICA}'")
        function = function_of(call, symbols)
        cores_per_replica(call)  # Refuses a bad count, even if no op is placed on a core.
        inputs, outputs = _find(call, function, search)
        is_pinned = call.get_flag(_USE_SPMD) and any(map(_is_on_one_core, [*inputs, *outputs]))
        if is_pinned or not all(map(_fits, [*inputs, *outputs], [*function.type.inputs, *function.type.results])):
            call.set_attr(_USE_SPMD, False)
            inputs, outputs = _find(call, function, None)
        default = EVERYWHERE if call.get_flag(_USE_SPMD) else on_core(0)
        _record(
            call, function, *[[found.sharding if found else default for found in side] for side in (inputs, outputs)]
        )


def _find(call: Operation, function: Func, search: ShardingSearch | None) -> tuple[Shardings, Shardings]:
    inputs: Shardings = []
    for operand, argument in zip(call.operands, function.arguments):
        found = _declared_by(_partitioner_before(operand), call)
        inputs.append(found or _inferred(search.after(argument, call) if search else None))
    outputs: Shardings = []
    for index, returned in enumerate(function.returns[0].operands):
        found = _declared_by(_partitioner_after(call.results[index]), call) if index < len(call.results) else None
        outputs.append(found or _inferred(search.before(returned, call) if search else None))
    _share_between_aliases(call, function, inputs, outputs)
    return inputs, outputs


def _inferred(sharding: StringAttr | None) -> _Found | None:
    return None if sharding is None else _Found(sharding)


def _declared_by(partitioner: Operation | None, call: Operation) -> _Found | None:
    sharding = sharding_of(partitioner, call) if partitioner else None
    return None if sharding is None else _Found(sharding, partitioner)


def _partitioner_before(operand: Value) -> Operation | None:
    read = operand.defined_by(READ)
    return (read.operands[0] if read else operand).defined_by(PARTITIONED_INPUT)


def _partitioner_after(result: Value) -> Operation | None:
    if result.use_count != 1:
        return None
    (user,) = result.users
    if user.name == ASSIGN:
        return user.operands[0].defined_by(PARTITIONED_INPUT)
    return user if user.name == PARTITIONED_OUTPUT else None


def _share_between_aliases(call: Operation, function: Func, inputs: Shardings, outputs: Shardings) -> None:
    for index, attributes in enumerate(function.argument_attrs()):
        alias = attributes.get("tf.aliasing_output")
        if isinstance(alias, IntegerAttr) and 0 <= alias.value < len(outputs):
            ours, theirs = inputs[index], outputs[alias.value]
            if ours and theirs and ours.sharding is not theirs.sharding:
                raise call.error(
                    f"arg#{index} is aliased to retval#{alias.value} but their sharding configurations don't match."
                )
            inputs[index], outputs[alias.value] = ours or theirs, theirs or ours


def _is_on_one_core(found: _Found | None) -> bool:
    sharding = parse_sharding(found.sharding) if found else None
    return sharding is not None and sharding.kind == "MAXIMAL"


def _fits(found: _Found | None, type: Type) -> bool:
    sharding = parse_sharding(found.sharding) if found else None
    if found is None or sharding is None or type.rank is None or sharding.rank <= type.rank:
        return True
    if found.partitioner:
        # TensorFlow reports this, and still goes on without SPMD.
        problem = (
            f"tensor of type '{type}' (rank={type.rank}) sharded in {sharding.rank - type.rank} extra dimension(s)"
        )
        emit(found.partitioner.plain_error(problem).diagnostics[0])
    return False


def _record(call: Operation, function: Func, inputs: list[StringAttr], outputs: list[StringAttr]) -> None:
    call.set_attr("input_sharding_configuration", inputs)
    call.set_attr("output_sharding_configuration", outputs)
    function.set_argument_attrs([{**old, "mhlo.sharding": new} for old, new in zip(function.argument_attrs(), inputs)])
    function.set_result_attrs([{**old, "mhlo.sharding": new} for old, new in zip(function.result_attrs(), outputs)])
