from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.device_names import is_tpu_device
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SINK, SOURCE, TOKEN, Graph, Island, data_operands, sink_of
from tfx_opt.dialects.tf.transforms.islands import only_graph
from tfx_opt.ir import Operation, StringAttr, Value
from tfx_opt.pipeline import function_pass

_SIGNATURE_DEVICE = "tf.device"
_FORWARDING_NODES = {f"tf_executor.{name}" for name in ("Enter", "Exit", "Merge", "Switch")}
_FOLLOWERS = {*_FORWARDING_NODES, SINK, "tf.Identity", "tf.IdentityN", "tf.Shape"}
"""The ops that are cheapest where their inputs are."""


@function_pass("tf-tpu-device-propagation")
def propagate_tpu_devices(function: Func) -> None:
    """Put identities, shapes, v1 control flow and function results on the TPU that holds their inputs.

    Only what has no device gets one. The function must be one graph, with one op in each island.
    """
    graph = only_graph(function)
    if graph is None or list(graph.results) != function.body.terminator.operands:
        return
    if any(isinstance(node, Island) and node.wrapped is None for node in graph.nodes):
        return
    devices: dict[Value, str] = {}
    for argument, attributes in zip(function.arguments, function.argument_attrs()):
        device = attributes.get(_SIGNATURE_DEVICE)
        if isinstance(device, StringAttr) and is_tpu_device(device.value):
            devices[argument] = device.value
    _propagate(graph, devices)
    if not devices:
        return
    results = function.result_attrs()
    for value, attributes in zip(data_operands(graph.fetch), results):
        if value in devices and attributes.get(_SIGNATURE_DEVICE) in (None, StringAttr("")):
            attributes[_SIGNATURE_DEVICE] = StringAttr(devices[value])
    function.set_result_attrs(results)


def _propagate(graph: Graph, devices: dict[Value, str]) -> None:
    """Extend `devices`, the TPU that holds each value, along uses and the back edges of loops."""
    pending = list(devices)

    def record(node: Operation, device: str) -> None:
        outputs = [value for value in node.results if value.type not in (CONTROL, TOKEN)]
        devices.update(dict.fromkeys(outputs, device))
        pending.extend(outputs)

    for node in graph.nodes:
        op = node.body.first if isinstance(node, Island) else node
        if op is not None and (device := op.get_str(DEVICE)) and is_tpu_device(device) and _passes_device_on(node):
            record(node, device)
    while pending:
        for op in pending.pop().users:
            node = op.parent if isinstance(op.parent, Island) else op
            if op.name not in _FOLLOWERS or op.get_str(DEVICE) or node.parent is not graph:
                continue
            if _passes_device_on(node) and (device := _device_of_inputs(op, devices)):
                op.set_attr(DEVICE, device)
                if op.name == SINK and (source := op.operands[0].op):
                    source.set_attr(DEVICE, device)
                    node = source
                record(node, device)


def _passes_device_on(node: Operation) -> bool:
    """The two ends of a back edge are one node, so they count only when they agree."""
    if node.name in (SOURCE, SINK):
        other = sink_of(node) if node.name == SOURCE else node.operands[0].op
        return other is not None and other.get_str(DEVICE) == node.get_str(DEVICE)
    return isinstance(node, Island) or node.name in _FORWARDING_NODES


def _device_of_inputs(op: Operation, devices: dict[Value, str]) -> str | None:
    inputs = [value for value in data_operands(op) if value.type is not TOKEN]
    if op.name == "tf_executor.Switch":
        inputs = [value for value in inputs if not value.defined_by("tf_executor.LoopCond")]
    found = {devices.get(value) for value in inputs}
    return found.pop() if len(found) == 1 else None
