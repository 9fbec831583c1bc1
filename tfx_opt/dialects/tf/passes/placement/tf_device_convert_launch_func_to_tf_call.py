from __future__ import annotations

from tfx_opt.analysis.callee_effects import hidden_effect
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.ir import Builder, FunctionType, Operation, SymbolRefAttr, SymbolTables
from tfx_opt.pipeline import module_pass


@module_pass("tf-device-convert-launch-func-to-tf-call")
def convert_launches_to_calls(module: Module) -> None:
    """Replace each `tf_device.launch_func` with a `tf.PartitionedCall` on the same device.

    If the function reads or changes state, the call is a `tf.StatefulPartitionedCall`.
    """
    symbols = SymbolTables()
    for launch in module.walk("tf_device.launch_func"):
        _check_signature(launch, symbols)
        call = _build_call(launch, stateful=False)
        if hidden_effect(call):
            call.erase()
            call = _build_call(launch, stateful=True)
        launch.replace_with(call)


def _check_signature(launch: Operation, symbols: SymbolTables) -> None:
    """Nothing verifies this of a launch, but it must hold for a call."""
    function = symbols.resolve(launch, launch.attributes["func"])
    if not isinstance(function, Func):
        raise launch.error(f"refers to an undefined function: @{launch.get_symbol('func')}")
    if len(launch.operands) != len(function.type.inputs) or len(launch.results) != len(function.type.results):
        raise launch.error(f"does not match the type of @{function.symbol}, which is '{function.type}'")


def _build_call(launch: Operation, *, stateful: bool) -> Operation:
    callee = SymbolRefAttr(launch.get_symbol("func") or "")
    type = FunctionType(tuple(launch.operand_types), tuple(launch.result_types))
    build_partitioned_call(Builder.before(launch), callee, type, launch.operands, stateful=stateful)
    call = launch.previous
    assert call is not None
    call.set_attr(DEVICE, launch.attributes[DEVICE])
    return call
