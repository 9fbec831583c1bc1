from __future__ import annotations

from tfx_opt.analysis.cache import analysis_of, preserve
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.aliases import UNKNOWN, Resource, ResourceAliases, handles
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.ops.tf_device import RETURN
from tfx_opt.dialects.tf.transforms.wrapping import PARALLEL_EXECUTE, results_by_region
from tfx_opt.ir import Operation, Region, Value
from tfx_opt.pipeline import function_pass


@function_pass("tf-tpu-parallel-execute-sink-resource-write")
def sink_writes(function: Func) -> None:
    """Move each `tf.AssignVariableOp` of a `tf_device.parallel_execute`'s result into the region that computes it.

    The assignment must be the result's only use. It stays if another region is given the variable,
    or if an op that it would overtake may touch it.
    """
    preserve(ResourceAliases)
    for parallel_execute in function.walk(PARALLEL_EXECUTE, post_order=True):
        effects = analysis_of(function.parent or function, SideEffects)
        sunk = _sinkable(parallel_execute, effects)
        if not sunk:
            continue
        for region, results in zip(parallel_execute.regions, results_by_region(parallel_execute)):
            end = region.entry.terminator
            returned = dict(zip(results, end.operands))
            for result, assign in sunk.items():
                if result in returned:
                    assign.move_before(end)
                    assign.set_operand(1, returned.pop(result))
            end.set_operands(returned.values())
        parallel_execute.set_results([result for result in parallel_execute.results if result not in sunk])


def _sinkable(parallel_execute: Operation, effects: SideEffects) -> dict[Value, Operation]:
    """The results whose assignments can move, with those, in the order of the results."""
    homes = {
        result: region
        for region, results in zip(parallel_execute.regions, results_by_region(parallel_execute))
        for result in results
    }
    candidates = {assign: result for result in homes if (assign := _only_assignment(result, parallel_execute))}
    # For each resource, the regions that touch it. None stands for the ops that stay behind.
    touched: dict[Resource, set[Region | None]] = {}
    for region in parallel_execute.regions:
        for handle in handles([value for op in region.walk() if op.name != RETURN for value in op.operands]):
            for resource in effects.aliases.possible_resources(handle):
                touched.setdefault(resource, set()).add(region)
    sunk: dict[Value, Operation] = {}
    following = parallel_execute.next
    while candidates and following is not None:
        resources = [access.resource for access in effects.accesses(following)]
        if (result := candidates.pop(following, None)) is not None:
            rivals = touched if UNKNOWN in resources else [*resources, UNKNOWN]
            if all(touched.get(resource, set()) <= {homes[result]} for resource in rivals):
                sunk[result] = following
        # Even an assignment that moves holds back a later one, which could otherwise land in front of it.
        for resource in resources:
            touched.setdefault(resource, set()).add(None)
        following = following.next
    return {result: sunk[result] for result in homes if result in sunk}


def _only_assignment(result: Value, parallel_execute: Operation) -> Operation | None:
    if result.use_count != 1:
        return None
    ((assign, index),) = result.uses
    if assign.name != "tf.AssignVariableOp" or index != 1 or assign.block is not parallel_execute.block:
        return None
    handle = assign.operands[0].op
    is_available = handle is None or handle.block is not assign.block or handle.is_before(parallel_execute)
    return assign if is_available else None
