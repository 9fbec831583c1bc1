"""Makes signatures of the functions of a model's Python objects, as saving it with those would have.

Each gets Placeholders and a call in the graph, which already has the variables and tables, and what sets them.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.analysis.signature_keys import keys_for
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.boundary import Boundary, Feed
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.graphdef.library import Library
from tfx_opt.formats.graphdef.nodes import split_tensor_name
from tfx_opt.formats.saved_model.meta_graph import Model
from tfx_opt.formats.saved_model.objects import Objects, Trace
from tfx_opt.formats.saved_model.restoring import Key, resource_key, trace_restore
from tfx_opt.formats.saved_model.signatures import Entry
from tfx_opt.support.naming import UniqueNames


class ObjectSignatures:
    def __init__(self, model: Model, library: Library) -> None:
        self.objects = Objects(model)
        self._meta_graph, self._library = model.meta_graph, library
        self._nodes = model.meta_graph.graph_def.node
        self._names = UniqueNames(node.name for node in self._nodes)
        self._captured: dict[int, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.objects.numbers and bool(self.objects.traced(self.objects.numbers[name]))

    def default_names(self) -> list[str]:
        """The functions nearest to the root that return something. One that was traced twice counts as two."""
        objects, by_depth = self.objects, dict[int, list[str]]()
        for name in objects.function_names():
            traces = objects.trace_names(name) if len(objects.traced(objects.numbers[name])) > 1 else []
            if not re.search(r"(^|\.)_(?!_call__$)", name):
                by_depth.setdefault(name.count("."), []).extend(traces or [name])
        for names in by_depth.values():
            if useful := [name for name in names if self._returns_something(name)]:
                return useful
        return []

    def entry(self, name: str) -> Entry:
        if name not in self:
            raise self.objects.unknown(name)
        trace = self.objects.trace(name)
        keys = [key or "" for key in keys_for(trace.inputs, _parameter_names(trace), "input")]
        feeds = [self._placeholder(f"{name}_{key}", trace.function, index) for index, key in enumerate(keys)]
        call = self._call(f"{name}_call", trace.function, [*feeds, *map(self._capture, trace.captures)])
        output_keys = keys_for(trace.outputs, [""] * len(trace.outputs), "output")
        fetches = [f"{call}:{index}" for index in range(len(output_keys))]
        boundary = Boundary([Feed(f"{feed}:0") for feed in feeds], fetches, [] if fetches else [call], prune=True)
        return Entry(name, boundary, [[key] for key in keys], [[key or ""] for key in output_keys])

    def _returns_something(self, name: str) -> bool:
        traced = self.objects.traced(self.objects.numbers[name])
        return any(self._library.function(each).signature.output_arg for each in traced)

    def _add(self, stem: str, op: str, inputs: Sequence[str] = ()) -> Proto:
        name = self._names.claim(re.sub(r"[^A-Za-z0-9_.]", "_", stem).lstrip("_") or "node", "_")
        return self._nodes.add(name=name, op=op, input=inputs)

    def _placeholder(self, stem: str, function: Proto, index: int) -> str:
        node = self._add(stem, "Placeholder")
        node.attr["dtype"].type = function.signature.input_arg[index].type
        shapes = function.attr["_input_shapes"].list.shape if "_input_shapes" in function.attr else ()
        unknown = protos.new("TensorShapeProto", unknown_rank=True)
        node.attr["shape"].shape.CopyFrom(shapes[index] if index < len(shapes) else unknown)
        return str(node.name)

    def _call(self, stem: str, function: Proto, inputs: Sequence[str]) -> str:
        signature = function.signature
        node = self._add(stem, "StatefulPartitionedCall" if signature.is_stateful else "PartitionedCall", inputs)
        node.attr["f"].func.name = signature.name
        for attribute, ports in (("Tin", signature.input_arg), ("Tout", signature.output_arg)):
            node.attr[attribute].list.SetInParent()
            node.attr[attribute].list.type.extend([port.type for port in ports])
        if "_XlaMustCompile" in function.attr:
            node.attr["_XlaMustCompile"].CopyFrom(function.attr["_XlaMustCompile"])
        return str(node.name)

    def _capture(self, number: int) -> str:
        """The tensor of the graph that stands for an object."""
        if number not in self._captured:
            finders = {
                "variable": self._variable,
                "constant": lambda number: self.objects.nodes[number].constant.operation,
                "asset": self._asset,
                "resource": self._resource,
            }
            find = finders.get(self.objects.kind(number))
            if not (tensor := find and find(number)):
                raise GraphError(f"a function captures {self.objects.label(number)}, which is not in the graph")
            self._captured[number] = tensor
        return self._captured[number]

    def _variable(self, number: int) -> str | None:
        return self._restored_from.get(self.objects.checkpoint_key(number))

    def _asset(self, number: int) -> str | None:
        """The init op is fed the file's path, and keeps it in a variable."""
        index, assets = self.objects.nodes[number].asset.asset_file_def_index, self._meta_graph.asset_file_def
        path = split_tensor_name(assets[index].tensor_info.name)[0] if 0 <= index < len(assets) else None
        if (assignment := self._assignments.get(path)) is None:
            return None
        read = self._add(f"{path}_read", "ReadVariableOp", assignment.input[:1])
        read.attr["dtype"].CopyFrom(assignment.attr["dtype"])
        return str(read.name)

    def _resource(self, number: int) -> str | None:
        """A table has a function that opens it, by the same shared name as the graph does."""
        children = {child.local_name: child.node_id for child in self.objects.nodes[number].children}
        traced = self.objects.traced(children["_create_resource"]) if "_create_resource" in children else []
        if not traced:
            return None
        creator = self._library.function(traced[0])
        for node in creator.node_def:
            if (key := resource_key(node)) and key in self._resources:
                return self._resources[key]
        return None if creator.signature.input_arg else self._call("resource", creator, [])

    @cached_property
    def _resources(self) -> dict[Key, str]:
        return {key: node.name for node in self._nodes if (key := resource_key(node))}

    @cached_property
    def _assignments(self) -> dict[str | None, Proto]:
        """By the node whose value they assign."""
        return {node.input[1]: node for node in self._nodes if node.op == "AssignVariableOp" and node.input[1:]}

    @cached_property
    def _restored_from(self) -> dict[bytes, str]:
        """The handle of each variable, by its name in the checkpoint."""
        return {
            restore.tensors[0].name: self._resources[key]
            for key, restore in trace_restore(self._meta_graph, self._library).items()
            if restore.tensors and not restore.tensors[0].shape_and_slice and key in self._resources
        }


def _parameter_names(trace: Trace) -> list[str]:
    described = trace.function.arg_attr
    own: list[Proto] = [described[index].attr if index in described else {} for index in range(len(trace.inputs))]
    names = [each["_user_specified_name"].s if "_user_specified_name" in each else b"" for each in own]
    return [name.decode(errors="replace") for name in names]
