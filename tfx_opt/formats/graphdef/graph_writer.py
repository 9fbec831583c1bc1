"""Writes the nodes of one function's graph, with their names and inputs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.entry_function import entry_names
from tfx_opt.dialects.tf.ops.tf_executor import CONTROL, SINK, SOURCE, TOKEN, Island, sink_of
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.dialects.tf.transforms.islands import require_exportable
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.names import preferred_name
from tfx_opt.formats.graphdef.node_writer import NodeWriter
from tfx_opt.ir import DiagnosticError, Operation, Value
from tfx_opt.support.naming import UniqueNames


class GraphWriter:
    """Set the names of the arguments in `references` first. A function's body spells tensors in its own way."""

    def __init__(
        self, function: Func, writer: NodeWriter, *, in_library: bool, names: UniqueNames | None = None
    ) -> None:
        self.function = function
        self.graph = require_exportable(function)
        self.names = names or UniqueNames()
        self.references: dict[Value, str] = {}
        """How an input names each value. A control is the bare name of its node."""
        self.results = [self._fetched(value) for value in function.body.terminator.operands]
        self.controls = list(dict.fromkeys(value for value in self.graph.fetch.operands if value.type is CONTROL))
        self._writer = writer
        self._in_library = in_library

    def _fetched(self, value: Value) -> Value:
        return self.graph.fetch.operands[value.index] if value.op is self.graph else value

    def entry_names(self, key: str, count: int | None = None) -> list[str]:
        """A list of the function's `tf.entry_function`. If there is one, it must have `count` names."""
        names = entry_names(self.function, key)
        if names and count is not None and len(names) != count:
            raise self.function.error(f"has {count} {key}, but 'tf.entry_function' names {len(names)}")
        return names

    def write(self, nodes: Proto, reserved: Mapping[Operation, str] | None = None) -> None:
        """Add to the repeated field `nodes`. `reserved` has names that were claimed for some of them."""
        written = []
        for node in self.graph.nodes:
            if node.name == SOURCE:
                continue
            op = op_of(node)
            proto = nodes.add(name=(reserved or {}).get(node) or self.names.claim(preferred_name(op), "__"))
            try:
                self._writer.write(op, proto)
                self._name_results(node, op, proto.name)
            except GraphError as error:
                raise export_error(op, error) from None
            written.append((node, op, proto))
        for node, op, proto in written:
            operands = node.operands if op is node else [*op.operands, *node.operands]
            proto.input.extend(self.inputs(value for value in operands if value.type is not TOKEN))

    def inputs(self, values: Iterable[Value]) -> list[str]:
        data: list[str] = []
        controls: dict[str, None] = {}
        for value in values:
            if value.type is CONTROL:
                controls[f"^{self.references[value]}"] = None
            else:
                data.append(self.references[value])
        return [*data, *controls]

    def _name_results(self, node: Operation, op: Operation, name: str) -> None:
        if node.name == SINK:
            source = node.operands[0].op
            assert source is not None
            outputs, control = source.results[:1], source.results[-1]
        else:
            outputs, control = node.results[:-1], node.results[-1]
        self.references[control] = name
        if not self._in_library:
            self.references.update({value: f"{name}:{value.index}" if value.index else name for value in outputs})
        elif any(value.is_used for value in outputs):
            suffixes = self._writer.signature(op).output_names()
            if len(suffixes) != len(outputs):
                raise GraphError(f"it has {len(outputs)} results, but its OpDef and attributes give {len(suffixes)}")
            self.references.update({value: f"{name}:{suffix}" for value, suffix in zip(outputs, suffixes)})


def op_of(node: Operation) -> Operation:
    """The op that says what a node of the executor's graph is."""
    if isinstance(node, Island):
        return node.wrapped or node
    return sink_of(node) if node.name == SOURCE else node


def export_error(op: Operation, error: GraphError) -> DiagnosticError:
    located = op.error(f"cannot be exported: {error}")
    return located.hint(error.hint) if error.hint else located
