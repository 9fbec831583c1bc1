"""The ops that run a compiled cluster, one on each core."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.tpu_ops import EXECUTE
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.compilation import Compilation
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.placement import Placement
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.sharing import (
    check_output,
    holders,
    parts_of_input,
    replace_output,
)
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.tiling import tile_type
from tfx_opt.dialects.tf.transforms.wrapping import (
    PARALLEL_EXECUTE,
    build_parallel_execute,
    region_of,
    results_by_region,
    unwrap,
    wrap_in_launch,
    wrap_ops,
)
from tfx_opt.ir import Builder, Operation, Region, Value
from tfx_opt.ir.operation import block_of


def replace_with_execution(call: Operation, placement: Placement, compilation: Compilation) -> None:
    """The cores' regions take the place of the cluster's, among those of any host code."""
    cores = range(placement.cores)
    build = Builder(block_of(placement.anchor), placement.anchor, call.location)
    for index, sharding in enumerate(compilation.outputs):
        check_output(call, index, sharding, placement.cores)
    inputs: list[list[Value]] = [[] for _ in cores]
    for index, sharding in enumerate(compilation.inputs):
        parts = parts_of_input(build, call, index, sharding, placement.cores)
        for core, part in zip(holders(sharding, placement.cores), parts):
            inputs[core].append(part)
    outputs = [[result for result in call.results if compilation.outputs[result.index].reaches(core)] for core in cores]
    regions: list[Region] = []
    for core in cores:
        types = [tile_type(result.type, compilation.outputs[result.index]) for result in outputs[core]]
        execute = build.op(EXECUTE, [*inputs[core], compilation.keys[core]], types)
        launch = wrap_in_launch(build, [execute], placement.device_of(core), execute.results)
        regions.append(region_of([launch], launch.results, call.location))

    old = placement.parallel or wrap_ops(build, PARALLEL_EXECUTE, [call], results=call.results)
    position = [region.entry for region in old.regions].index(block_of(call))
    old_results = results_by_region(old)
    build = Builder(block_of(old), old, call.location)
    parallel = build_parallel_execute(build, [*old.regions[:position], *regions, *old.regions[position + 1 :]])
    results = results_by_region(parallel)
    given = [dict(zip(outputs[core], results[position + core])) for core in cores]
    replaced: dict[Value, Value] = {}
    for returned, outer in zip(block_of(call).terminator.operands, old_results[position]):
        if returned.op is not call:
            outer.replace_uses(returned)
        elif replaced.setdefault(returned, outer) is not outer:
            outer.replace_uses(replaced[returned])
    for result, outer in replaced.items():
        by_core = {core: given[core][result] for core in cores if result in given[core]}
        replace_output(build, call, result.index, outer, compilation.outputs[result.index], by_core)
    del old_results[position], results[position : position + placement.cores]
    for before, after in zip(old_results, results):
        for value, successor in zip(before, after):
            value.replace_uses(successor)
    old.erase()
    if len(parallel.regions) == 1:
        unwrap(parallel)
