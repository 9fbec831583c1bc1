from __future__ import annotations

import struct

from flatbuffers import flexbuffers

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_type import RESOURCE
from tfx_opt.dialects.tfl.ops.attributes import ConstBytesAttr
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library, Signature
from tfx_opt.formats.graphdef.node_forms import node_form
from tfx_opt.ir import I32, Builder, Operation, TensorType, Type, Value
from tfx_opt.pipeline import function_pass

_PREFIX = "Flex"
_FLOWS = ("flow:0", "flow_out:0")


@function_pass("tfl-lift-tflite-flex-ops")
def lift_flex_ops(function: Func) -> None:
    """Turn each Flex op, a `tfl.custom` that holds a NodeDef, back into the `tf` op that it stands for.

    One that TensorFlow's registry lacks stays as it is, with a warning.
    """
    library = Library(protos.new("GraphDef"))
    for op in function.walk("tfl.custom"):
        if not (code := op.get_str("custom_code") or "").startswith(_PREFIX):
            continue
        if library.find_op(name := code.removeprefix(_PREFIX)) is None:
            op.warn(f"can't find registered TF op for {name}")
            continue
        try:
            _lift(op, _node(op, name), library)
        except GraphError as error:
            raise op.error(f"holds an invalid node: {error}") from None


def _node(op: Operation, name: str) -> protos.Proto:
    options = op.get_attr("custom_option", ConstBytesAttr)
    assert options is not None
    try:
        node = protos.decode("NodeDef", bytes(flexbuffers.GetRoot(options.data).AsVector[1].AsStringBytes))
    except (LookupError, TypeError, ValueError, struct.error):
        raise op.error("needs options that are a FlexBuffer of an op's name and its NodeDef") from None
    node.op = name
    return node


def _lift(op: Operation, node: protos.Proto, library: Library) -> None:
    signature = library.signature(node)
    form = node_form(signature, "", library, str)
    if form.kind is not None or len(signature.outputs) != len(op.results):
        raise GraphError(f"'{node.op}' cannot be an op with {len(op.results)} results")
    unwritten = {"device", *signature.attributes} - set(node.attr)
    attributes = {name: value for name, value in form.all_attributes.items() if name not in unwritten}
    types = [_result_type(result, signature) for result in op.results]
    lifted = Operation.create(form.spec.name, op.operands, types, attributes, location=op.location)
    Builder.before(op).insert(lifted)
    op.replace_with(lifted)


def _result_type(result: Value, signature: Signature) -> Type:
    """A file holds the handle of a TensorArray as integers, and may not know that its flow is a scalar."""
    type = result.type
    if type.element is I32 and signature.outputs[result.index] is RESOURCE:
        return TensorType(type.shape, RESOURCE)
    scalar = TensorType((), type.element)
    is_flow = signature.op.startswith("TensorArray") and signature.output_names()[result.index] in _FLOWS
    return scalar if is_flow and all(user.spec.owner.tolerates(scalar, type) for user in result.users) else type
