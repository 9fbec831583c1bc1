"""Stands in for the OpDefs of custom ops that have definitions in TFR.

Each such node is given the types of its inputs, from the nodes that produce them, and of its outputs, from the
definition. One OpDef that reads those two lists then fits them all. This edits the graph.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_type import drop_ref
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.dialects.tfr import Definition
from tfx_opt.dialects.tfr.definitions import OPERAND_TYPES, RESULT_TYPES, Definitions
from tfx_opt.dialects.tfr.signatures import SignatureError, signature_of
from tfx_opt.formats.graphdef.attributes import import_node_attributes
from tfx_opt.formats.graphdef.dtypes import dtype_of, element_of
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.ir import DiagnosticError, TensorType, Type

_OUTPUTS = "output"


def describe_defined_ops(graph: Proto, library: Library, definitions: Definitions) -> None:
    functions = library.functions.values()
    ops = {node.op for nodes in (graph.node, *[function.node_def for function in functions]) for node in nodes}
    defined = {op: found for op in ops if not library.find_op(op) and (found := definitions.of(f"tf.{op}"))}
    if not defined:
        return
    for op in defined:
        library.add_op(_op_def(op))
    _Body(graph.node, {}, library, definitions, defined).describe()
    for function in functions:
        arguments = {argument.name: argument.type for argument in function.signature.input_arg}
        body = _Body(function.node_def, arguments, library, definitions, defined)
        try:
            body.describe()
            body.rename_outputs(function)
        except GraphError as error:
            raise error.in_function(function.signature.name) from None


def _op_def(name: str) -> Proto:
    return protos.new(
        "OpDef",
        name=name,
        input_arg=[{"name": "input", "type_list_attr": OPERAND_TYPES}],
        output_arg=[{"name": _OUTPUTS, "type_list_attr": RESULT_TYPES}],
        attr=[{"name": key, "type": "list(type)"} for key in (OPERAND_TYPES, RESULT_TYPES)],
    )


class _Body:
    """The nodes of the graph, or of one function."""

    def __init__(
        self,
        nodes: Sequence[Proto],
        arguments: Mapping[str, int],
        library: Library,
        definitions: Definitions,
        defined: Mapping[str, Definition],
    ) -> None:
        self._nodes = {node.name: node for node in nodes}
        self._custom = {node.name: defined[node.op] for node in nodes if node.op in defined}
        self._arguments, self._library, self._definitions = arguments, library, definitions
        self._outputs: dict[str, list[list[Type]]] = {}

    def describe(self) -> None:
        producers = {name: [each.partition(":")[0] for each in self._nodes[name].input] for name in self._custom}
        try:
            order = list(TopologicalSorter(producers).static_order())
        except CycleError as error:
            raise GraphError(f"the nodes {', '.join(error.args[1][1:])} form a cycle") from None
        for name in order:
            if name in self._custom:
                self._describe(self._nodes[name], self._custom[name])

    def _describe(self, node: Proto, definition: Definition) -> None:
        elements = [self._element_of(each) for each in node.input if not each.startswith("^")]
        operands = [TensorType(None, drop_ref(element)) for element in elements if element is not None]
        if len(operands) != len(elements):
            return  # The importer reports the input that is at fault, if it needs this node.
        given = {key: value for key, value in node.attr.items() if not key.startswith("_")}
        try:
            outputs = self._definitions.result_elements(definition, operands, import_node_attributes(given, str))
        except SignatureError as error:
            failure = definition.plain_error(f"the node '{node.name}' does not fit @{definition.symbol}: {error}")
            raise failure from None
        except DiagnosticError as error:
            raise error.hint(f"this is in the expansion of 'tf.{node.op}' in node '{node.name}'") from None
        self._outputs[node.name] = outputs
        for key, types in ((OPERAND_TYPES, operands), (RESULT_TYPES, [each for group in outputs for each in group])):
            node.attr[key].list.CopyFrom(type(node.attr[key].list)(type=map(dtype_of, types)))

    def _element_of(self, tensor: str) -> Type | None:
        """A graph writes `node:1`, and a function `node:output:1`."""
        name, *port = tensor.split(":")
        if name in self._custom and len(port) == 2 and name in self._outputs:
            port = self._renamed(tensor).split(":")[1:]
        with suppress(GraphError, LookupError, ValueError):
            if name in self._arguments:
                return element_of(self._arguments[name])
            signature, index = self._library.signature(self._nodes[name]), int(port[-1]) if port else 0
            position = signature.output_index(port[0], index) if len(port) == 2 else index
            return None if position is None else signature.outputs[position]
        return None

    def rename_outputs(self, function: Proto) -> None:
        if self._outputs:
            for node in function.node_def:
                node.input[:] = map(self._renamed, list(node.input))
            for key, tensor in list(function.ret.items()):
                function.ret[key] = self._renamed(tensor)

    def _renamed(self, tensor: str) -> str:
        """With the name that our OpDef has for the outputs, in place of that in the real one."""
        name, *port = tensor.split(":")
        if name not in self._outputs or len(port) != 2 or not port[1].isdecimal():
            return tensor
        definition, groups = self._custom[name], self._outputs[name]
        names = [group.name for group in signature_of(definition).outputs]
        if len(groups) != 1 and port[0] not in names:
            error = definition.plain_error(f"the model uses '{tensor}', but no result has the name '{port[0]}'")
            raise error.hint(f'name each as the op does: -> (!tfr.tensor {{tfr.name = "{port[0]}"}}, ...)')
        group = names.index(port[0]) if len(groups) != 1 else 0
        if int(port[1]) >= len(groups[group]):
            raise definition.plain_error(
                f"the model uses '{tensor}', but that result has {len(groups[group])} tensor(s)"
            )
        return f"{name}:{_OUTPUTS}:{sum(map(len, groups[:group])) + int(port[1])}"
