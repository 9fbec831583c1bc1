from __future__ import annotations

import posixpath
from collections.abc import Collection, Sequence
from itertools import count

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.ir import I32, AttributeLike, Block, Builder, IntegerAttr, Operation
from tfx_opt.pipeline import module_pass

_AGGREGATOR, _SAVER = "tf.CustomAggregator", "tf.CalibrationStatisticsSaver"


@module_pass("tf-stablehlo-insert-calibration-statistics-saver")
def insert_savers(
    module: Module, *, aggregator_ops_to_ignore: Sequence[str] = (), calibration_data_dir: str = ""
) -> None:
    """End each block that has `tf.CustomAggregator` ops with an op by which TensorFlow saves what they have seen.

    Each writes `FUNCTION_N.pb` in `calibration-data-dir`. `aggregator-ops-to-ignore` lists the ids to leave out.
    The branches, loops and calls that run one become stateful, so that it is not pruned.
    """
    savers = []
    for function in functions_in(module):
        numbers = count()
        for op in list(function.walk(post_order=True)):
            for block in [block for region in op.regions for block in region.blocks]:
                if aggregators := _aggregators_in(block, aggregator_ops_to_ignore):
                    path = posixpath.join(calibration_data_dir, f"{function.symbol}_{next(numbers)}.pb")
                    savers.append(_build_saver(block, aggregators, path))
    _mark_stateful(savers, CallGraph(module))


def _aggregators_in(block: Block, ignored: Collection[str]) -> list[Operation]:
    return [op for op in block if op.name == _AGGREGATOR and op.get_str("id") not in ignored]


def _build_saver(block: Block, aggregators: Sequence[Operation], path: str) -> Operation:
    attributes: dict[str, AttributeLike] = {
        "calibration_methods": [IntegerAttr(op.get_int("calibration_method") or 0, I32) for op in aggregators],
        "ids": [op.get_str("id") or "" for op in aggregators],
        "output_file_path": path,
    }
    statistics = [result for op in aggregators for result in op.results[1:]]
    return Builder.before(block.terminator).op(_SAVER, statistics, [], attributes)


def _mark_stateful(savers: Sequence[Operation], calls: CallGraph) -> None:
    found, pending = set(savers), list(savers)
    while pending:
        op = pending.pop()
        runners = calls.users(op) if isinstance(op, Func) else list(filter(None, [op.parent]))
        pending += [runner for runner in dict.fromkeys(runners) if runner not in found]
        found.update(runners)
    for op in found:
        if "is_stateless" in op.attributes:
            op.set_attr("is_stateless", False)
        elif op.name == "tf.PartitionedCall":
            _call_with_state(op)


def _call_with_state(call: Operation) -> None:
    attributes: dict[str, AttributeLike] = {"config": "", "config_proto": "", "executor_type": "", **call.attributes}
    build = Builder.before(call)
    call.replace_with(build.op("tf.StatefulPartitionedCall", call.operands, call.result_types, attributes))
