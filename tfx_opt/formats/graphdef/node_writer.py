"""Writes one op as a `NodeDef`, with the attributes that the IR leaves out. Its name and inputs are not set here."""

from __future__ import annotations

from tfx_opt.dialects.tf.ops.derived import (
    data_values,
    derived_by_table,
    dtype_attribute,
    implied_by_op_def,
    shapes_attribute,
)
from tfx_opt.dialects.tf.ops.tf_executor import SINK
from tfx_opt.dialects.tf.ops.tf_type import is_ref
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.attributes import Rename, export_attributes
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library, Signature
from tfx_opt.formats.graphdef.node_forms import FUNCTIONAL_OPS, REFERENCE_KINDS
from tfx_opt.ir import Attribute, Operation, TensorType, Type
from tfx_opt.ir.forms import Form, Forms
from tfx_opt.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS

_NOT_ATTRIBUTES = ("name", "device", OPERAND_SEGMENTS, RESULT_SEGMENTS)
_CALLS = ("tf.LegacyCall", "tf.PartitionedCall", "tf.StatefulPartitionedCall")


class NodeWriter:
    """With `plain`, nodes get only what their OpDefs declare, and attributes that start with `_`, and small
    splats are written in full."""

    def __init__(self, library: Library, rename: Rename, *, plain: bool) -> None:
        self._library = library
        self._rename = rename
        self._plain = plain
        self._forms = Forms()
        self._written: dict[Form, Proto] = {}
        self._signatures: dict[Form, Signature] = {}

    def write(self, op: Operation, node: Proto) -> None:
        form = op.form or self._forms.assign(op)
        if form in self._written:
            first = self._written[form]
            node.op, node.device = first.op, first.device
            node.attr.MergeFrom(first.attr)
        else:
            self._write(op, node)
            self._written[form] = node

    def signature(self, op: Operation) -> Signature:
        """Of an op that has been written."""
        assert op.form is not None
        if op.form not in self._signatures:
            self._signatures[op.form] = self._library.signature(self._written[op.form])
        return self._signatures[op.form]

    def _write(self, op: Operation, node: Proto) -> None:
        node.op = self._op_name(op)
        node.device = op.get_str("device") or ""
        op_def = self._library.find_op(node.op)
        if op_def is None and op.spec.registered and op.name != "tf.LegacyCall":
            raise GraphError(f"'{op.name}' exists only inside the compiler, so a GraphDef cannot hold it", hint=_ADVICE)
        attributes = {name: value for name, value in op.attributes.items() if name not in _left_out(op)}
        if op_def is not None and op.name != "tf.LegacyCall":
            if op.spec.dialect == "tf_executor":
                attributes |= implied_by_op_def(op, op_def, {})
            else:
                attributes = implied_by_op_def(op, op_def, attributes) | attributes | _derived(op)
            if self._plain:
                declared = {attribute.name for attribute in op_def.attr}
                attributes = {k: v for k, v in attributes.items() if k[:1] == "_" or k.partition(".")[0] in declared}
        if self._plain:
            attributes.pop("_output_shapes", None)
        elif results := data_values(op.results):
            attributes.setdefault("_output_shapes", shapes_attribute(results))
        export_attributes(attributes, node.attr, self._rename, in_full=self._plain)
        for attribute in op_def.attr if op_def else ():
            if attribute.name in node.attr:
                continue
            if attribute.HasField("default_value"):
                node.attr[attribute.name].CopyFrom(attribute.default_value)
            elif attribute.type == "func":  # Optional in the IR only.
                node.attr[attribute.name].func.SetInParent()

    def _op_name(self, op: Operation) -> str:
        dialect, _, name = op.name.partition(".")
        if dialect == "tf_executor":
            kind = name.removesuffix(".Sink")
            passed = op.operands[1:2] if op.name == SINK else op.results[:1]
            return f"Ref{kind}" if kind in REFERENCE_KINDS and is_ref(passed[0].type) else kind
        if op.name == "arith.constant" and self._plain and isinstance(op.result.type, TensorType):
            return "Const"  # Some of TensorFlow's own passes, such as tf-einsum, leave these.
        if dialect != "tf":
            raise GraphError(f"'{op.name}' is not a TensorFlow op", hint=_ADVICE if dialect == "tf_device" else None)
        if name == "LegacyCall":
            return self._rename(op.get_symbol("f") or "")
        return f"Stateless{name}" if name in FUNCTIONAL_OPS and op.get_flag("is_stateless") else name


_ADVICE = "the pipeline tf-dialect-to-executor-v2 lowers regions and tf_device ops to nodes"


def _left_out(op: Operation) -> tuple[str, ...]:
    if op.name.removeprefix("tf.") in FUNCTIONAL_OPS:
        return (*_NOT_ATTRIBUTES, "is_stateless", "shape_invariant")
    if op.name in _CALLS:
        return (*_NOT_ATTRIBUTES, "arg_attrs", "res_attrs", *["f"] * (op.name == "tf.LegacyCall"))
    return _NOT_ATTRIBUTES


def _derived(op: Operation) -> dict[str, Attribute]:
    attributes = {}
    for name, attribute in derived_by_table(op).items():
        if attribute is None:
            raise GraphError(f"attribute '{name}' cannot be worked out: {op.result.type} does not say what it holds")
        attributes[name] = attribute
    return attributes


def tensor_node(op: str, type: Type, node: Proto, attribute: str = "T") -> Proto:
    """Make `node` a simple op on one tensor."""
    node.op = op
    export_attributes({attribute: dtype_attribute(type)}, node.attr, str)
    return node
