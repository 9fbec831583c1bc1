"""Gives the resources that the imported functions use their state from the checkpoint.

A variable becomes a global tensor. What cannot, such as a mutable hash table or a TF1 reference
variable that is assigned, is set from constants by nodes that are added to the graph.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from tfx_opt.dialects.tf.ops.tf_type import is_ref
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.dtypes import dtype_of, element_of, shape_of, write_shape
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.nodes import Body
from tfx_opt.formats.graphdef.tensors import export_tensor
from tfx_opt.formats.saved_model.checkpoint import Checkpoint
from tfx_opt.formats.saved_model.folder import file_error
from tfx_opt.formats.saved_model.meta_file import missing_checkpoint
from tfx_opt.formats.saved_model.meta_graph import Model
from tfx_opt.formats.saved_model.restoring import (
    Key,
    Restore,
    is_legacy_variable,
    resource_key,
    restores_by_name,
    trace_restore,
)
from tfx_opt.ir import ElementsAttr, TensorType
from tfx_opt.ir.types import shapes_are_compatible
from tfx_opt.support.naming import UniqueNames


class State:
    """Edits the graph so that `bodies`, the parts of it that are to be imported, need no checkpoint."""

    def __init__(self, model: Model, library: Library, bodies: Sequence[Body], lift: bool) -> None:
        self._graph, self._library, self._model = model.meta_graph.graph_def, library, model
        self._names = UniqueNames(node.name for node in self._graph.node)
        self.variables: dict[tuple[str, str], tuple[TensorType, ElementsAttr]] = {}
        """The type and value of each `VarHandleOp` to lift, by container and shared name."""
        self.restore_op: str | None = None
        """The node that sets the other resources, if there are any."""
        in_functions = _keys(node for function in library.functions.values() for node in function.node_def)
        used = _keys(node.proto for body in bodies for node in body)
        if not (used or in_functions):
            return
        nodes = _keys(self._graph.node)
        if model.is_meta_file and not model.meta_graph.saver_def.restore_op_name:
            restores = restores_by_name(nodes)
        else:
            restores = trace_restore(model.meta_graph, library)
        if model.checkpoint is None:
            if any(key in restores for key in (*used, *in_functions)):
                model.origin.advise(*missing_checkpoint(model))
            return
        pinned = {*in_functions, *_mutated(bodies, library)}
        setters = []
        for key in dict.fromkeys([*used, *in_functions]):
            if key in restores:
                if key not in nodes:
                    nodes[key] = [self._open_in_graph(in_functions[key][0], key)]
                values = self._values(restores[key], nodes[key][0])
                if lift and key[0] in ("VarHandleOp", "VariableV2") and key not in pinned:
                    self._lift(key, nodes[key], values[0], nodes)
                else:
                    setters.append(self._set(nodes[key][0], restores[key], values))
        if setters:
            self.restore_op = self._add("restore", "NoOp", [f"^{name}" for name in setters]).name

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        assert self._model.checkpoint is not None
        return Checkpoint(self._model.folder, self._model.checkpoint)

    def _values(self, restore: Restore, resource: Proto) -> list[ElementsAttr]:
        checkpoint = self._checkpoint  # First, since its being of the old format explains an old restore op too.
        if restore.tensors is None:
            setter = f"the {restore.setter.op} '{restore.setter.name}'"
            raise GraphError(f"it is restored by {setter}, in a way that cannot be followed", node=resource.name)
        values = [checkpoint.tensor(*saved) for saved in restore.tensors]
        if resource.op == "VarHandleOp" or is_legacy_variable(resource):
            declared, found = self._declared_type(resource), values[0].type
            if declared.element is not found.element or not shapes_are_compatible(declared.shape, found.shape):
                problem = f"the variable '{resource.name}' is a {declared}, but the checkpoint has a {found} for it"
                raise file_error(checkpoint.path, problem)
        return values

    def _declared_type(self, variable: Proto) -> TensorType:
        if "dtype" not in variable.attr or "shape" not in variable.attr:
            raise GraphError("attribute 'dtype' or 'shape' is missing", node=variable.name)
        shape = shape_of(variable.attr["shape"].shape)
        is_unknown = variable.op == "Variable" and shape == ()  # The oldest op cannot tell a scalar from any shape.
        return TensorType(None if is_unknown else shape, element_of(variable.attr["dtype"].type))

    def _lift(self, key: Key, nodes: Sequence[Proto], value: ElementsAttr, all_keys: Iterable[Key]) -> None:
        _, container, name = key
        type = self._declared_type(nodes[0])
        if is_legacy_variable(nodes[0]):
            while ("VarHandleOp", container, name) in all_keys:
                name += "_"
            type = TensorType(value.type.shape, type.element)
            for node in nodes:
                self._read_through_handle(node, container, name, type)
        else:
            for node in nodes:
                node.attr["shared_name"].s = name.encode()
        self.variables[container, name] = type, value

    def _read_through_handle(self, node: Proto, container: str, name: str, type: TensorType) -> None:
        """Turn a reference variable that is only read into a read of a resource variable."""
        handle = self._add(f"{node.name}/handle", "VarHandleOp", [], node.device)
        handle.attr["container"].s, handle.attr["shared_name"].s = container.encode(), name.encode()
        write_shape(type.shape, handle.attr["shape"].shape)
        node.op = "ReadVariableOp"
        node.input.insert(0, handle.name)
        node.attr.clear()
        node.attr["dtype"].type = handle.attr["dtype"].type = dtype_of(type)

    def _open_in_graph(self, resource: Proto, key: Key) -> Proto:
        """For a resource that only a function opens, a node that opens it too."""
        node = self._add(resource.name, resource.op, [], resource.device)
        node.attr.MergeFrom(resource.attr)
        node.attr["shared_name"].s = key[2].encode()
        return node

    def _set(self, resource: Proto, restore: Restore, values: Sequence[ElementsAttr]) -> str:
        inputs = [resource.name]
        for value in values:
            constant = self._add(f"{resource.name}/saved", "Const", [], resource.device)
            constant.attr["dtype"].type = dtype_of(value.type)
            export_tensor(value, constant.attr["value"].tensor)
            inputs.append(constant.name)
        setter = self._add(f"{resource.name}/restore", restore.setter.op, inputs, resource.device)
        for name, attribute in restore.setter.proto.attr.items():
            if not name.startswith("_"):
                setter.attr[name].CopyFrom(attribute)
        return str(setter.name)

    def _add(self, stem: str, op: str, inputs: Sequence[str], device: str = "") -> Proto:
        return self._graph.node.add(name=self._names.claim(stem, "_"), op=op, input=inputs, device=device)


def _keys(nodes: Iterable[Proto]) -> dict[Key, list[Proto]]:
    found: dict[Key, list[Proto]] = {}
    for node in nodes:
        if key := resource_key(node):
            found.setdefault(key, []).append(node)
    return found


def _mutated(bodies: Sequence[Body], library: Library) -> list[Key | None]:
    """The reference variables that some node takes as a reference, not as a value."""
    return [
        resource_key(source.proto)
        for body in bodies
        for node in body
        for index, (source, _) in enumerate(node.inputs)
        if is_legacy_variable(source) and any(map(is_ref, node.signature(library).inputs[index : index + 1]))
    ]
