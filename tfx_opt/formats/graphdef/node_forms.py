"""The op and the attributes that a node becomes. They are worked out once for all nodes that are alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.tf.ops.device_names import parse_device
from tfx_opt.dialects.tf.ops.table import derived_attributes
from tfx_opt.formats.graphdef.attributes import Rename, import_node_attributes
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library, Signature
from tfx_opt.formats.graphdef.result_types import declared_types, listed_shapes
from tfx_opt.ir import (
    FALSE,
    I32,
    UNIT,
    Attribute,
    DenseArrayAttr,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    Type,
    to_attribute,
)
from tfx_opt.ir.attribute_access import Attributes, freeze
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, SIZED_OPERANDS, SIZED_RESULTS, OpSpec

REFERENCE_KINDS = ("Switch", "Merge", "Enter", "Exit", "NextIteration")
"""The control flow nodes that have a twin for references, such as `RefSwitch`."""
FUNCTIONAL_OPS = ("If", "Case", "While")
"""These stand for their `Stateless` twins too."""

_EXECUTOR_KINDS = {
    **{kind: kind for kind in (*REFERENCE_KINDS, "_SwitchN", "LoopCond", "ControlTrigger")},
    **{f"Ref{kind}": kind for kind in REFERENCE_KINDS},
    "_XlaMerge": "Merge",
}


class NodeForm(NamedTuple):
    spec: OpSpec
    kind: str | None
    """For a node of the executor, such as "Switch". Any other op goes into an island."""
    attributes: Attributes
    all_attributes: Attributes
    """With those that the IR derives from types, which shape functions may need in order to find the types."""
    types: list[TensorType]
    callee: str | None
    """The library function whose results are the node's."""
    inferred: dict[tuple[Type, ...], Sequence[Type]]
    """Result types by operand types, where those alone have been found to decide them."""


def is_executor_node(op: str) -> bool:
    return op in _EXECUTOR_KINDS


def node_form(signature: Signature, device: str, library: Library, rename: Rename) -> NodeForm:
    op = signature.op
    own: dict[str, Attribute] = {"device": StringAttr(full_device(device))}
    kind = callee = None
    if op in library.functions:
        name, callee = "tf.LegacyCall", op
        own["f"] = SymbolRefAttr(rename(op))
    elif kind := _EXECUTOR_KINDS.get(op):
        name = f"tf_executor.{kind}" + ".Sink" * (kind == "NextIteration")
    elif op.removeprefix("Stateless") in FUNCTIONAL_OPS:
        name = f"tf.{op.removeprefix('Stateless')}"
        own["is_stateless"] = to_attribute(op.startswith("Stateless"))
        if name == "tf.While" and listed_shapes(signature, "output_shapes"):
            own["shape_invariant"] = UNIT
    else:
        name = f"tf.{op}"
        if op in ("PartitionedCall", "StatefulPartitionedCall") and "f" in signature.attributes:
            callee = signature.attributes["f"].func.name
    spec = spec_for(name)
    for trait, attribute, groups in (
        (SIZED_OPERANDS, OPERAND_SEGMENTS, signature.input_groups),
        (SIZED_RESULTS, RESULT_SEGMENTS, signature.output_groups),
    ):
        if trait in spec.traits:
            own[attribute] = DenseArrayAttr(I32, tuple(map(len, groups)))
    given = {key: value for key, value in signature.attributes.items() if key != "_output_shapes"}
    attributes = import_node_attributes(given, rename) | own
    if name == "tf.LegacyCall":
        attributes.setdefault("_disable_call_shape_inference", FALSE)
    if attributes.get("_disable_call_shape_inference", FALSE) is not FALSE:
        callee = None
    # By the node's own op: like TensorFlow, a StatelessIf keeps what an If loses.
    derived = derived_attributes(op) if op not in library.functions else {}
    kept = freeze(spec.filled_defaults | {key: value for key, value in attributes.items() if key not in derived})
    return NodeForm(spec, kind, kept, freeze(attributes), declared_types(signature, library.producer), callee, {})


def full_device(text: str) -> str:
    """A name without a device type or number means CPU 0."""
    device = parse_device(text)
    if device is None:
        raise GraphError(f"'{text}' is not a device name", hint="one looks like /job:worker/task:0/device:GPU:1")
    return str(device._replace(type=device.type or "CPU", id=device.id or 0)) if text else ""
