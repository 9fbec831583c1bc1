"""The FlexBuffers that carry a `tf` op through a file: as a Flex op, which TensorFlow runs, or as a custom op."""

from __future__ import annotations

from collections.abc import Mapping

from flatbuffers import flexbuffers

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.dtypes import element_of
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.node_writer import NodeWriter
from tfx_opt.formats.tflite.schema import ENUMS
from tfx_opt.formats.tflite.tensors import Unwritable, tensor_type_name
from tfx_opt.ir import Operation

Option = bool | int | float | bytes | list["Option"]


def flex_options(op: Operation) -> bytes:
    """The op's name and its NodeDef."""
    node = _node(op)
    node.input.extend([""] * len(op.operands))
    node.experimental_debug_info.SetInParent()
    builder = flexbuffers.Builder()
    _add(builder, [node.op.encode(), node.SerializeToString(deterministic=True)])
    return bytes(builder.Finish())


def custom_options(op: Operation) -> bytes:
    """A map of the op's attributes."""
    options = {}
    for name, value in _node(op).attr.items():
        if (option := _option(value)) is None:
            op.warn(f"the attribute '{name}' is left out: the options of a custom op cannot hold its kind")
        else:
            options[name] = option
    return option_map(options)


def option_map(options: Mapping[str, Option]) -> bytes:
    builder = flexbuffers.Builder()
    with builder.Map():
        for name in sorted(options):
            builder.Key(name)
            _add(builder, options[name])
    return bytes(builder.Finish())


def _node(op: Operation) -> Proto:
    node = protos.new("NodeDef")
    try:
        NodeWriter(Library(protos.new("GraphDef")), str, plain=True).write(op, node)
    except GraphError as error:
        raise Unwritable(f"cannot be written as a node of TensorFlow: {error}") from None
    return node


def _option(value: Proto) -> Option | None:
    kind = value.WhichOneof("value")
    option: Option | None = None
    if kind in ("s", "i", "f", "b"):
        option = getattr(value, kind)
    elif kind == "type":
        option = ENUMS["TensorType"][tensor_type_name(element_of(value.type))]
    elif kind == "list" and not (value.list.type or value.list.shape or value.list.tensor or value.list.func):
        option = [*value.list.s, *value.list.i, *value.list.f, *value.list.b]
    return option


def _add(builder: flexbuffers.Builder, option: Option) -> None:
    if isinstance(option, bytes):
        # The runtime wants a string, and the library's public method for one takes only UTF-8.
        builder._WriteBlob(option, append_zero=True, type_=flexbuffers.Type.STRING)
    elif isinstance(option, list):
        with builder.Vector():
            for item in option:
                _add(builder, item)
    else:
        builder.Add(option)
