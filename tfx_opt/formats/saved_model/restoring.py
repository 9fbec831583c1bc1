"""Works out what a SavedModel's restore op would do, by reading its nodes. Nothing is run.

Names in a checkpoint need not be those of the variables, so the restore op is the one reliable link.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_type import is_ref, is_resource
from tfx_opt.dialects.tf.ops.variables import SETTERS
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.boundary import Boundary, cut
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.nodes import PARTITIONED_CALL_NODES, Body, Node, Output, function_body, split_tensor_name
from tfx_opt.formats.graphdef.tensors import import_tensor
from tfx_opt.ir import DenseStringsAttr

Key = tuple[str, str, str]
"""A resource's kind, container and name."""

_LEGACY_VARIABLES = ("Variable", "VariableV2")
_HARMLESS = ("Identity", "ReadVariableOp", "VarIsInitializedOp", "DisableCopyOnRead", "VariableShape")
_MOST_CALLS = 10_000


class Saved(NamedTuple):
    """A tensor of the checkpoint, as `RestoreV2` names it."""

    name: bytes
    shape_and_slice: str


class Restore(NamedTuple):
    """The node that sets a resource, and the tensors that it is given; None if they are not simply read."""

    setter: Node
    tensors: Sequence[Saved] | None


def is_legacy_variable(node: Node | Proto) -> bool:
    return node.op in _LEGACY_VARIABLES


def resource_key(node: Proto) -> Key | None:
    """What the node opens. Nodes of one container and shared name open the same thing."""
    if "shared_name" not in node.attr:
        return None
    container = node.attr["container"].s if "container" in node.attr else b""
    kind = "VariableV2" if is_legacy_variable(node) else node.op
    return kind, container.decode(errors="replace"), node.attr["shared_name"].s.decode(errors="replace") or node.name


def trace_restore(meta_graph: Proto, library: Library) -> dict[Key, Restore]:
    """How each resource gets its state from the checkpoint."""
    name = split_tensor_name(meta_graph.saver_def.restore_op_name)[0]
    if not name:
        return {}
    restores: dict[Key, Restore] = {}
    scopes = [_Scope(cut(meta_graph.graph_def, Boundary(control_outputs=[name], prune=True), library), {})]
    for scope in scopes:
        for node in scope.body:
            if callee := _callee(node, library):
                if len(scopes) > _MOST_CALLS:
                    raise GraphError(f"the restore op '{name}' is recursive, or makes too many calls")
                scopes.append(scope.entered(node, callee, library))
            elif node.op not in _HARMLESS:
                scope.record(node, restores, library)
    return restores


def restores_by_name(resources: Mapping[Key, Sequence[Proto]]) -> dict[Key, Restore]:
    """For a graph with no restore op. A `Saver` that is made for it goes by the names of its variables' nodes."""
    restores = {}
    for key, (variable, *_) in resources.items():
        if key[0] in ("VarHandleOp", "VariableV2") and "dtype" in variable.attr:
            op, type_attribute = ("Assign", "T") if is_legacy_variable(variable) else ("AssignVariableOp", "dtype")
            setter = protos.new("NodeDef", op=op)
            setter.attr[type_attribute].CopyFrom(variable.attr["dtype"])
            restores[key] = Restore(Node(setter), [Saved(variable.name.encode(), "")])
    return restores


def _callee(node: Node, library: Library) -> str | None:
    if node.op in PARTITIONED_CALL_NODES and "f" in node.proto.attr:
        return str(node.proto.attr["f"].func.name)
    return node.op if node.op in library.functions else None


class _Scope(NamedTuple):
    """The graph, or one call of a function."""

    body: Body
    arguments: dict[Node, tuple[_Scope, Output]]

    def origin(self, output: Output) -> tuple[_Scope, Output]:
        """Where a tensor comes from, looking through identities and arguments."""
        for _ in self.body:  # More steps than nodes would be a cycle.
            if output[0].op != "Identity" or not output[0].inputs:
                break
            output = output[0].inputs[0]
        return self.arguments.get(output[0], (self, output))

    def entered(self, call: Node, callee: str, library: Library) -> _Scope:
        body = function_body(library.function(callee), library)
        return _Scope(body, dict(zip(body.arguments, map(self.origin, call.inputs))))

    def _opener(self, handle: Output, library: Library) -> Node:
        """The node that gives a handle. A model that was loaded and saved again opens its tables in calls."""
        scope, (node, index) = self.origin(handle)
        for _ in range(_MOST_CALLS):
            callee = _callee(node, library)
            if callee is None or index >= len((inner := scope.entered(node, callee, library)).body.results):
                return node
            scope, (node, index) = inner.origin(inner.body.results[index])
        raise node.error("it is recursive")

    def record(self, node: Node, restores: dict[Key, Restore], library: Library) -> None:
        if not node.inputs or library.find_op(node.op) is None:
            takes_state = [True] * len(node.inputs)
        else:
            takes_state = [is_resource(type) or is_ref(type) for type in node.signature(library).inputs]
        for index, (output, is_state) in enumerate(zip(node.inputs, takes_state)):
            if is_state and (key := resource_key(self._opener(output, library).proto)):
                tensors = [self._saved(value) for value in node.inputs[1:]]
                saved = [tensor for tensor in tensors if tensor is not None]
                is_plain = (
                    f"tf.{node.op}" in SETTERS and index == 0 and len(saved) == len(takes_state) - 1 == len(tensors)
                )
                if key in restores and restores[key].tensors != saved:
                    is_plain = False
                restores[key] = Restore(node, saved if is_plain else None)

    def _saved(self, output: Output) -> Saved | None:
        scope, (node, index) = self.origin(output)
        if node.op != "RestoreV2" or len(node.inputs) != 3:
            return None
        name, part = [scope._string(operand, index) for operand in node.inputs[1:]]
        return None if name is None or part is None else Saved(name, part.decode(errors="replace"))

    def _string(self, output: Output, index: int) -> bytes | None:
        _, (node, _) = self.origin(output)
        if node.op != "Const" or "value" not in node.proto.attr:
            return None
        tensor = node.proto.attr["value"].tensor
        if index < len(tensor.string_val):  # The usual form, which spares decoding the list for each of its items.
            return bytes(tensor.string_val[index])
        strings = import_tensor(tensor)
        if not isinstance(strings, DenseStringsAttr) or index >= strings.size:
            return None
        return strings.values[0 if strings.is_splat else index]
