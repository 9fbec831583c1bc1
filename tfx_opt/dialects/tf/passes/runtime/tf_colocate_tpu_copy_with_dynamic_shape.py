from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.analysis.calls import CallGraph, call_arguments, callee_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tpu_ops import COPY_WITH_DYNAMIC_SHAPE, EXECUTE, EXECUTE_AND_UPDATE
from tfx_opt.ir import SymbolTables, Value
from tfx_opt.pipeline import module_pass


@module_pass("tf-colocate-tpu-copy-with-dynamic-shape")
def colocate_copies(module: Module) -> None:
    """Give each `tf.TPUCopyWithDynamicShape` the device of the TPU program that its results reach.

    They may pass through other ops and calls, but not out of a launch. Of several programs, the first counts.
    """
    if not (copies := list(module.walk(COPY_WITH_DYNAMIC_SHAPE))):
        return
    calls, symbols = CallGraph(module), SymbolTables()
    devices: dict[Value, str] = {}
    for op in module.walk():
        if op.name in (EXECUTE, EXECUTE_AND_UPDATE) and (device := op.get_str(DEVICE)) is not None:
            pending = list(op.operands)
            while pending:
                if (value := pending.pop()) not in devices:
                    devices[value] = device
                    pending += _sources(value, calls, symbols)
    for copy in copies:
        if reached := [devices[result] for result in copy.results if result in devices]:
            copy.set_attr(DEVICE, reached[0])


def _sources(value: Value, calls: CallGraph, symbols: SymbolTables) -> Sequence[Value]:
    """The values that this one is made from."""
    op, index = value.op, value.index
    if op is None:
        function = value.block.parent if value.block else None
        if not isinstance(function, Func) or value.block is not function.body:
            return ()
        callers = [user for user in calls.users(function) if callee_of(user, symbols) is function]
        return [passed for call in callers for passed in call_arguments(call)[index : index + 1]]
    if op.name in (EXECUTE, EXECUTE_AND_UPDATE):
        return ()
    if (callee := callee_of(op, symbols)) and callee.returns:
        return [returned for end in callee.returns for returned in end.operands[index : index + 1]]
    return op.operands
