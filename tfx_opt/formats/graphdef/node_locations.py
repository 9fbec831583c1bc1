"""A node's location: its op, its name, the nodes that it was made from, and the Python stack that made it."""

from __future__ import annotations

from functools import reduce

from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.nodes import NEXT_ITERATIONS, Node
from tfx_opt.ir import Location
from tfx_opt.ir.locations import CallSiteLoc, FileLoc, FusedLoc, NameLoc, fuse


class NodeLocations:
    def __init__(self, debug_info: Proto) -> None:
        self._info = debug_info
        self._has_traces = bool(debug_info.traces or debug_info.name_to_trace_id)

    def of(self, node: Node, function: str) -> Location:
        op, own = NameLoc(f"{node.op}:"), self._named(node.name, function)
        if node.op in NEXT_ITERATIONS or not node.proto.HasField("experimental_debug_info"):
            return FusedLoc((op, own))
        history = node.proto.experimental_debug_info
        functions = [*history.original_func_names, *[""] * len(history.original_node_names)]
        return fuse([op, *map(self._named, history.original_node_names, functions), own])

    def _named(self, node: str, function: str) -> Location:
        name = f"{node}@{function}" if function else node
        frames = (self._frames(name) or self._frames(f"{name}@")) if self._has_traces else ()
        if not frames:
            return NameLoc(name)
        stack = [NameLoc(name, frames[0]), *frames[1:]]
        return reduce(lambda caller, callee: CallSiteLoc(callee, caller), reversed(stack))

    def _frames(self, key: str) -> list[Location]:
        info = self._info
        trace = info.traces.get(key)
        if key in info.name_to_trace_id:
            trace = info.traces_by_id.get(info.name_to_trace_id[key])
        if trace is None:
            return []
        frames = trace.file_line_cols or [info.frames_by_id[id] for id in trace.frame_id if id in info.frames_by_id]
        known = [frame for frame in frames if 0 <= frame.file_index < len(info.files)]
        return [FileLoc(info.files[frame.file_index], max(frame.line, 0), 1) for frame in known]
