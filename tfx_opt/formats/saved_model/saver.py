"""Writes the `restore_op` initializer as a saver: its constants go to the checkpoint, and nodes read and write that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_saved_model import PATH_TYPE
from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.dialects.tf.ops.variables import ASSIGN, SETTERS
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.graph_writer import export_error, op_of
from tfx_opt.formats.graphdef.tensors import require_dense
from tfx_opt.formats.saved_model.restoring import resource_key
from tfx_opt.formats.saved_model.shared_graph import SharedGraph
from tfx_opt.ir import DenseStringsAttr, ElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.support.naming import UniqueNames


class Saver:
    """`function` is as tf-saved-model-arrange-initializers leaves it: it only sets resources to constants."""

    def __init__(self, graph: SharedGraph, function: Func) -> None:
        self._graph = graph
        self._keys = UniqueNames()
        self.tensors: dict[bytes, ElementsAttr] = {}
        """What the checkpoint must hold."""
        self._variables: dict[str, Proto] = {}
        writer = graph.add_function(function, [])
        setters = {
            writer.references[node.results[-1]]: op
            for node in writer.graph.nodes
            if (op := op_of(node)).name in SETTERS
        }
        current = [tensor for name, op in setters.items() for tensor in self._take_over(name, op)]
        path = graph.add_feed("save/filename", PATH_TYPE, DenseStringsAttr(PATH_TYPE, (b"model",)))
        listing = TensorType((len(self.tensors),), STRING)
        operands = [
            path,
            graph.add_constant("save/tensor_names", DenseStringsAttr(listing, tuple(self.tensors))),
            graph.add_constant("save/shape_and_slices", DenseStringsAttr(listing, (b"",))),
        ]
        dtypes = [value.type.element for value in self.tensors.values()]
        restore = graph.add("save/RestoreV2", "RestoreV2", operands, dtypes=dtypes)
        restored = (f"{restore}:{index}" for index in range(len(dtypes)))
        for name, op in setters.items():
            graph.nodes[name].input[1:] = [next(restored) for _ in op.operands[1:]]
        save = graph.add("save/SaveV2", "SaveV2", [*operands, *current], dtypes=dtypes)
        self.definition = protos.new(
            "SaverDef",
            filename_tensor_name=f"{path}:0",
            save_tensor_name=graph.add("save/done", "Identity", [path, f"^{save}"], T=STRING) + ":0",
            restore_op_name=graph.add("save/restore_all", "NoOp", [f"^{name}" for name in setters]),
            version="V2",
        )

    def _take_over(self, setter: str, op: Operation) -> list[str]:
        """Put the values that it sets in the checkpoint, and return the tensors that give them at a later time."""
        resource = self._graph.nodes[self._graph.nodes[setter].input[0]]
        name = resource.attr["shared_name"].s.decode(errors="surrogateescape")
        values = [_constant(operand, op) for operand in op.operands[1:]]
        keys = [name] if len(values) == 1 else [f"{name}-keys", f"{name}-values"]
        self.tensors.update({to_bytes(self._keys.claim(key, "_")): value for key, value in zip(keys, values)})
        elements = [value.type.element for value in values]
        if op.name == ASSIGN:
            read = self._graph.add(f"{resource.name}/Read", "ReadVariableOp", [resource.name], dtype=elements[0])
            self._variables[resource.name] = protos.new(
                "VariableDef",
                variable_name=f"{resource.name}:0",
                initializer_name=setter,
                snapshot_name=f"{read}:0",
                is_resource=True,
            )
            return [read]
        if len(values) == 1:
            return [resource.name]
        kind = op.name.removeprefix("tf.").replace("Import", "Export")
        both = self._graph.add(f"{resource.name}/Export", kind, [resource.name], Tkeys=elements[0], Tvalues=elements[1])
        return [both, f"{both}:1"]

    def variable_definitions(self, all_nodes: Iterable[Proto]) -> Iterator[bytes]:
        """`tf.saved_model.load` gives each listed handle a new variable, so that two models do not share theirs.

        Another handle of the same name would not follow, so a variable that has several is not listed.
        """
        handles = Counter(resource_key(node) for node in all_nodes if node.op == "VarHandleOp")
        for name, definition in self._variables.items():
            if handles[resource_key(self._graph.nodes[name])] == 1:
                yield protos.encode(definition)


def _constant(operand: Value, setter: Operation) -> ElementsAttr:
    assert operand.op is not None
    value = constant_tensor(op_of(operand.op).result)
    assert value is not None
    try:
        require_dense(value)
    except GraphError as error:
        raise export_error(setter, error) from None
    return value
