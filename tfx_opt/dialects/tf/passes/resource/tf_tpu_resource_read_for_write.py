from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache

from tfx_opt.analysis.cache import analysis_of
from tfx_opt.analysis.calls import CallGraph, callee_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.analysis.tpu.programs import is_available
from tfx_opt.dialects.tf.ops.variables import ASSIGN, READ, build_read
from tfx_opt.dialects.tf.transforms.clusters import CLUSTER_FUNC
from tfx_opt.dialects.tf.transforms.lifting.ownership import Functions
from tfx_opt.ir import BlockArgument, Builder, Operation, SymbolRefAttr, Value
from tfx_opt.pipeline import module_pass


@module_pass("tf-tpu-resource-read-for-write")
def read_for_write(module: Module) -> None:
    """Pass a `tf_device.cluster_func` the old value of each variable that it only writes.

    The value is not used, but lets the compiled program update the variable in place.
    """
    clusters = list(module.walk(CLUSTER_FUNC))
    if not clusters:
        return
    calls, functions = analysis_of(module, CallGraph), Functions(module)
    is_read_for_replicas = cache(_is_read_for_replicas)  # Many clusters may write one variable.
    for cluster in clusters:
        function, assignments = callee_of(cluster, calls.symbols), _blind_assignments(cluster, is_read_for_replicas)
        if function is None or not assignments:
            continue
        if calls.use_count(function) > 1:
            function = functions.copy(function, "_with_reads")
            cluster.set_attr("func", SymbolRefAttr(function.symbol))
        build = Builder.before(cluster)
        for handle, value in [assignment.operands for assignment in assignments]:
            build.location = handle.location if isinstance(handle, BlockArgument) else (handle.op or cluster).location
            cluster.add_operands([build_read(build, handle, value.type)])
            if not function.is_declaration:
                function.body.add_argument(value.type, cluster.location)
        added = cluster.operand_types[-len(assignments) :]
        function.set_type([*function.type.inputs, *added], function.type.results)


def _blind_assignments(cluster: Operation, is_read_for_replicas: Callable[[Value], bool]) -> list[Operation]:
    """The assignments that are the one use of a result, to a variable that the cluster does not read."""
    assignments = [user for result in cluster.results for user in result.users if user.name == ASSIGN]
    counts = Counter([assignment.operands[0] for assignment in assignments])
    read_handles = {read.operands[0] for operand in cluster.operands if (read := operand.defined_by(READ))}
    return [
        assignment
        for assignment in assignments
        if assignment.operands[1].op is cluster
        and assignment.operands[1].use_count == 1
        and counts[handle := assignment.operands[0]] == 1
        and is_available(handle, cluster)
        and handle not in read_handles
        and not is_read_for_replicas(handle)
    ]


def _is_read_for_replicas(handle: Value) -> bool:
    consumers = [consumer for user in handle.users if user.name == READ for consumer in user.users]
    return any(consumer.name == "tf_device.replicate" for consumer in consumers)
