"""The ops and functions that a graph may use, and the inputs and outputs that they give a node."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_type import REFERENCES
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.dtypes import element_of
from tfx_opt.formats.graphdef.errors import GraphError, UndefinedOpError
from tfx_opt.ir import Type

_MOST_TENSORS = 1 << 20
_FIELDS = {"type": "type", "int": "i", "list(type)": "list"}


class Signature:
    """An op with its attributes, defaults included. Nodes that agree on those share one."""

    def __init__(self, op_def: Proto, attributes: Mapping[str, Proto]) -> None:
        self.op: str = op_def.name
        self.op_def = op_def
        defaults = {item.name: item.default_value for item in op_def.attr if item.HasField("default_value")}
        self.attributes: dict[str, Proto] = defaults | dict(attributes)
        self.input_groups = [argument_elements(argument, self.attributes) for argument in op_def.input_arg]
        self.output_groups = [argument_elements(argument, self.attributes) for argument in op_def.output_arg]
        self.inputs = [element for group in self.input_groups for element in group]
        self.outputs = [element for group in self.output_groups for element in group]

    @cached_property
    def has_function_attribute(self) -> bool:
        return any(value.HasField("func") or value.list.func for value in self.attributes.values())

    def output_index(self, name: str, index: int) -> int | None:
        """The position among all outputs of a tensor of the output argument `name`."""
        start = 0
        for argument, group in zip(self.op_def.output_arg, self.output_groups):
            if argument.name == name:
                return start + index if index < len(group) else None
            start += len(group)
        return None

    def output_names(self) -> list[str]:
        """Each output as a function's body names it, after the node: `z:0`."""
        groups = zip(self.op_def.output_arg, self.output_groups)
        return [f"{argument.name}:{index}" for argument, group in groups for index in range(len(group))]


def argument_elements(argument: Proto, attributes: Mapping[str, Proto]) -> Sequence[Type]:
    """The element types of the tensors that one argument of an OpDef stands for."""
    if argument.type_list_attr:
        dtypes = list(_required(attributes, argument.type_list_attr, "list(type)").type)
    else:
        count = _required(attributes, argument.number_attr, "int") if argument.number_attr else 1
        if not 0 <= count <= _MOST_TENSORS:
            raise GraphError(f"attribute '{argument.number_attr}' counts tensors, and cannot be {count}")
        dtype = _required(attributes, argument.type_attr, "type") if argument.type_attr and count else argument.type
        dtypes = [dtype] * count
    elements = [element_of(dtype) for dtype in dtypes]
    return [REFERENCES.get(element, element) for element in elements] if argument.is_ref else elements


def _required(attributes: Mapping[str, Proto], name: str, kind: str) -> Proto:
    if name not in attributes:
        raise GraphError(f"attribute '{name}' is missing")
    given = attributes[name].WhichOneof("value")
    if given != _FIELDS[kind] and (given, kind) != (None, "list(type)"):
        raise GraphError(f"attribute '{name}' must be of the kind {kind}, but has {given or 'no value'}")
    return getattr(attributes[name], _FIELDS[kind])


class Library:
    """A graph's functions, the user's own OpDefs and TensorFlow's."""

    def __init__(self, graph: Proto, op_defs: Iterable[Proto] = ()) -> None:
        self._nodes = graph.node
        self.producer: int = graph.versions.producer
        self.functions: dict[str, Proto] = {}
        for function in graph.library.function:
            if self.functions.setdefault(function.signature.name, function) != function:
                raise GraphError(f"the library has two different functions named '{function.signature.name}'")
        self.gradients: dict[str, str] = {entry.function_name: entry.gradient_func for entry in graph.library.gradient}
        self._op_defs = {op_def.name: op_def for op_def in op_defs}
        self._signatures: dict[tuple[object, ...], Signature] = {}

    def function(self, name: str) -> Proto:
        if name not in self.functions:
            raise GraphError(f"the library has no function '{name}'")
        return self.functions[name]

    def add_op(self, op_def: Proto) -> None:
        self._op_defs[op_def.name] = op_def

    def find_op(self, name: str) -> Proto | None:
        if name in self.functions:
            return self.functions[name].signature
        return self._op_defs.get(name) or protos.op_def(name)

    def op_def(self, name: str) -> Proto:
        if (op_def := self.find_op(name)) is None:
            raise UndefinedOpError(
                f"Op type not registered '{name}': it is neither one of TensorFlow's ops nor in the graph's library",
                self._all_nodes,
                hint="write a custom op in terms of others with --op-definitions; or to keep it, "
                f"""give its OpDef, or a file of them, with -tf-custom-opdefs="name: '{name}' ...\"""",
            )
        return op_def

    def _all_nodes(self) -> list[tuple[str, str, bool]]:
        nodes = [*self._nodes, *[node for function in self.functions.values() for node in function.node_def]]
        return [(node.op, node.name, self.find_op(node.op) is not None) for node in nodes]

    def signature(self, node: Proto) -> Signature:
        """A Const's signature leaves out its value, which is large and rarely shared."""
        op, values = node.op, node.attr
        attributes = {name: values[name] for name in values if name != "value" or op != "Const"}
        key = (op, *attributes, *[value.SerializeToString() for value in attributes.values()])
        if key not in self._signatures:
            self._signatures[key] = Signature(self.op_def(op), attributes)
        return self._signatures[key]
