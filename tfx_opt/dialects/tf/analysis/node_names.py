"""The names by which users know a graph's nodes, inputs and outputs."""

from __future__ import annotations

from tfx_opt.analysis.nodes import line_of
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.tf.ops.entry_function import entry_names
from tfx_opt.dialects.tf.ops.tf_executor import Graph, Island
from tfx_opt.ir import Operation, StringAttr, Value
from tfx_opt.ir.locations import node_name, own_node_names
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.support.suggestions import suggestion


def signature_names(function: Func, key: str) -> list[str]:
    """The "inputs", "outputs" or "control_outputs" in the function's `tf.entry_function`."""
    return [name.strip() for name in entry_names(function, key)]


def argument_names(function: Func) -> list[str]:
    listed, names = signature_names(function, "inputs"), []
    for index, attributes in enumerate(function.argument_attrs()):
        given = attributes.get("tf._user_specified_name")
        names.append(listed[index] if index < len(listed) else given.value if isinstance(given, StringAttr) else "")
    return names


class NodeNames:
    """Finds what a user means by `name`, `name:1` or a line number. An island stands for the op that it wraps."""

    def __init__(self, module: Operation) -> None:
        self._module = module
        self._ops: dict[str, list[Operation]] = {}
        self._by_exported_name: dict[str, list[Operation]] = {}
        """This differs for a node that records the nodes that it was made from."""
        self._values: dict[str, Value] = {}
        for function in functions_in(module):
            for op in function.regions[0].walk():
                self._add(op)
            self._add_signature(function)

    def _add(self, op: Operation) -> None:
        parent = op.parent
        if not (isinstance(parent, Island) and parent.wrapped is not None):
            name = None if TERMINATOR in op.spec.traits else node_name(op.location)
            for key in filter(None, (name, str(line_of(op) or ""))):
                self._ops.setdefault(key, []).append(op)
            for exported in own_node_names(op.location)[-1:] if name else ():
                self._by_exported_name.setdefault(exported, []).append(op)

    def _add_signature(self, function: Func) -> None:
        self._values.update(zip(signature_names(function, "inputs"), function.arguments))
        for end in function.returns:
            for name, value in zip(signature_names(function, "outputs"), end.operands):
                self._values[name] = value.op.fetch.operands[value.index] if isinstance(value.op, Graph) else value

    def op(self, reference: str) -> Operation:
        found = self._ops.get(reference) or self._by_exported_name.get(reference, [])
        # A merged island has the location of one of its ops, and a line may hold an op and others inside it.
        if reference.isdigit():
            found = found[:1]
        elif any(not op.regions for op in found):
            found = [op for op in found if not op.regions]
        if len(found) > 1:
            lines = ", ".join(str(line) for op in found[:5] if (line := line_of(op)))
            advice = f"give a line: {lines}" if lines else "save the model as MLIR text with tfx-opt, and give a line"
            raise found[1].plain_error(f"{len(found)} nodes are named '{reference}'").hint(advice)
        if found:
            return found[0]
        if value := self._values.get(reference) or self._values.get(f"{reference}:0"):
            if value.op is None:
                raise self._module.plain_error(f"'{reference}' is an input of the graph, not a node")
            return value.op
        if reference.isdigit():
            raise self._module.plain_error(f"no op starts on line {reference}")
        names = [name for name in [*self._ops, *self._values] if not name.isdigit()]
        advice = suggestion(reference, names) or "; this file has no node names, so give a line number"
        raise self._module.plain_error(f"no node is named '{reference}'{advice}")

    def value(self, reference: str) -> Value:
        name, _, index = reference.rpartition(":")
        if not (name and index.isdecimal()):
            name, index = reference, "0"
        if value := self._values.get(f"{name}:{index}") or (self._values.get(name) if index == "0" else None):
            return value
        op = self.op(name)
        if int(index) >= len(op.results):
            raise op.plain_error(f"the node '{name}' has no output {index}")
        return op.results[int(index)]
