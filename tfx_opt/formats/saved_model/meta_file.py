"""What a TF1 `Saver` writes: a MetaGraphDef in a `.meta` file, with a checkpoint of the same name beside it."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.files import read_message
from tfx_opt.formats.graphdef.nodes import Body, split_tensor_name
from tfx_opt.formats.saved_model.checkpoint import has_checkpoint
from tfx_opt.formats.saved_model.folder import Folder, file_error
from tfx_opt.formats.saved_model.meta_graph import Model
from tfx_opt.support.naming import UniqueNames


def read_meta_file(data: bytes, path: str) -> Model:
    """`data` is the file's contents. The checkpoint of `model.meta`, or of `model.meta.txt`, is `model`."""
    meta_graph, origin = read_message("MetaGraphDef", data, path)
    if not meta_graph.graph_def.node:
        raise file_error(path, "the file is empty, or is a MetaGraphDef with no graph")
    directory, name = os.path.split(path)
    folder, prefix = Folder(directory), re.sub(r"(\.meta)?(\.\w+)?$", "", name, count=1)
    return Model(meta_graph, origin, folder, prefix if has_checkpoint(folder, prefix) else None, is_meta_file=True)


def missing_checkpoint(model: Model) -> tuple[str, str]:
    """A message and a hint."""
    others = model.folder.matching("*.index")
    hint = f"name this file after the one to read: {', '.join(others)}" if others else "put its files in that folder"
    return "there is no checkpoint of the same name beside this file, so its variables have no values", hint


def add_tables_initializer(meta_graph: Proto, bodies: Sequence[Body]) -> str | None:
    """Add a node that fills the tables which `bodies` use, as a script's `tf.tables_initializer()` does."""
    if "table_initializer" not in meta_graph.collection_def:
        return None
    nodes = {node.name: node for node in meta_graph.graph_def.node}
    used = {name for body in bodies for name in body.nodes}
    controls = []
    for listed in meta_graph.collection_def["table_initializer"].node_list.value:
        node = nodes.get(split_tensor_name(listed)[0])
        table = split_tensor_name(node.input[0])[0] if node is not None and node.input else ""
        if node is not None and (table in used or table.startswith("^")):
            controls.append(f"^{node.name}")
    if not controls:
        return None
    name = UniqueNames(nodes).claim("init_all_tables", "_")
    meta_graph.graph_def.node.add(name=name, op="NoOp", input=controls)
    return name
