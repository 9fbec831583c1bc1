"""What a module holds, in a few figures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TypedDict

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.analysis.nodes import is_placeholder
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.node_names import argument_names, signature_names
from tfx_opt.dialects.tf.analysis.signature_keys import argument_keys, result_keys
from tfx_opt.dialects.tf.ops.tf_saved_model import BOUND_INPUT, exported_names, global_tensors
from tfx_opt.dialects.tf.ops.tf_type import TensorProtoAttr
from tfx_opt.ir import DenseStringsAttr, ElementsAttr, Operation, Type
from tfx_opt.ir.elements import element_bytes, is_numeric
from tfx_opt.ir.locations import node_name
from tfx_opt.ir.spec import TERMINATOR

_STRUCTURE = {"builtin.module", "func.func", "tf_executor.graph", "tf_executor.island"}
_V1_CONTROL_FLOW = {
    f"tf_executor.{name}" for name in ("Switch", "_SwitchN", "Merge", "Enter", "Exit", "NextIteration.Source")
}


class Tensor(TypedDict):
    function: str
    name: str
    type: str


class Summary(TypedDict):
    functions: int
    inputs: list[Tensor]
    outputs: list[Tensor]
    variables: int
    ops: dict[str, int]
    devices: dict[str, int]
    constant_bytes: int
    v1_control_flow: bool


def summarise(module: Operation) -> Summary:
    """Inputs and outputs are those of the public functions that nothing calls."""
    calls = CallGraph(module)
    entries = [function for function in calls.functions if function.is_public and not calls.users(function)]
    ops = [op for op in module.walk() if op.name not in _STRUCTURE and TERMINATOR not in op.spec.traits]
    holders = [op for op in ops if not op.operands]  # Constants of any kind, and global tensors.
    return {
        "functions": len(calls.functions),
        "inputs": [tensor for function in entries for tensor in _inputs(function)],
        "outputs": [tensor for function in entries for tensor in _outputs(function)],
        "variables": len(global_tensors(module)),
        "ops": _most_first([op.name for op in ops]),
        "devices": _most_first([device for op in ops if (device := op.get_str("device"))]),
        "constant_bytes": sum(_bytes(value) for op in holders if (value := op.get_attr("value", ElementsAttr))),
        "v1_control_flow": any(op.name in _V1_CONTROL_FLOW for op in ops),
    }


def _inputs(function: Func) -> list[Tensor]:
    """An argument that is bound to a variable or an asset is not the caller's to give."""
    ports = zip(argument_keys(function), argument_names(function), function.type.inputs, function.argument_attrs())
    named = [
        (key or name or f"in{index}", type)
        for index, (key, name, type, attributes) in enumerate(ports)
        if BOUND_INPUT not in attributes
    ]
    named += [(node_name(op.location) or op.name, op.result.type) for op in function.walk() if is_placeholder(op)]
    return _tensors(function, named)


def _outputs(function: Func) -> list[Tensor]:
    fetches = dict(enumerate(signature_names(function, "outputs")))
    names = [key or fetches.get(index, f"out{index}") for index, key in enumerate(result_keys(function))]
    return _tensors(function, zip(names, function.type.results))


def _tensors(function: Func, named: Iterable[tuple[str, Type]]) -> list[Tensor]:
    signature = next(iter(exported_names(function)), function.symbol)
    return [{"function": signature, "name": name, "type": str(type)} for name, type in named]


def _most_first(names: list[str]) -> dict[str, int]:
    return dict(Counter(sorted(names)).most_common())


def _bytes(constant: ElementsAttr) -> int:
    """What the tensor takes at run time, where even a splat is written out."""
    if isinstance(constant, DenseStringsAttr):
        return sum(map(len, constant.values)) * (constant.size if constant.is_splat else 1)
    if is_numeric(constant.type.element):
        return constant.size * element_bytes(constant.type.element)
    return len(constant.data) if isinstance(constant, TensorProtoAttr) else 0
