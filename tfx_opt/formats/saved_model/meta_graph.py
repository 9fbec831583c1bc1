"""What a SavedModel says about its graph: tags, assets and the op that initializes it."""

from __future__ import annotations

import posixpath
from collections.abc import Collection
from typing import NamedTuple

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.errors import GraphError, Origin
from tfx_opt.formats.graphdef.files import read_message
from tfx_opt.formats.graphdef.nodes import split_tensor_name
from tfx_opt.formats.saved_model.checkpoint import IN_SAVED_MODEL
from tfx_opt.formats.saved_model.folder import Folder, file_error
from tfx_opt.formats.saved_model.signatures import INIT_SIGNATURE

_FILES = ("saved_model.pb", "saved_model.pbtxt")


class Model(NamedTuple):
    """A MetaGraphDef, and where its other files are."""

    meta_graph: Proto
    origin: Origin
    folder: Folder
    checkpoint: str | None
    """The prefix of its files in the folder, if there is one."""
    is_meta_file: bool = False


def read_saved_model(folder: Folder, tags: Collection[str] | None) -> Model:
    """The graph with exactly these tags. With none given, the only graph or else the one tagged "serve"."""
    name = next(filter(folder.has, _FILES), None)
    if name is None:
        error = file_error(folder.root, f"this folder is not a SavedModel: it has no {' or '.join(_FILES)}")
        if folder.has("saved_model.cpb"):
            raise error.hint("a model that was saved in chunks, as saved_model.cpb, cannot be read")
        if meta_files := folder.matching("*.meta"):
            raise error.hint(f"give the file with the checkpoint's graph, such as {folder.path(meta_files[-1])}")
        raise error.hint("a checkpoint alone has no graph; write the model with tf.saved_model.save or model.export")
    model, origin = read_message("SavedModel", folder.read(name), folder.path(name))
    if tags is None and len(model.meta_graphs) == 1:
        return Model(model.meta_graphs[0], origin, folder, IN_SAVED_MODEL)
    wanted = {"serve"} if tags is None else set(tags)
    for graph in model.meta_graphs:
        if set(graph.meta_info_def.tags) == wanted:
            return Model(graph, origin, folder, IN_SAVED_MODEL)
    error = file_error(origin.name, f"the SavedModel has no graph with the tags '{','.join(sorted(wanted))}'")
    offered = " or ".join([f"'{','.join(graph.meta_info_def.tags)}'" for graph in model.meta_graphs])
    raise error.hint(f"give -tf-savedmodel-tags {offered}" if offered else "it holds no graph at all")


def init_op(meta_graph: Proto) -> str | None:
    """The node that a loader runs after it has restored the variables."""
    names: list[str] = []
    if INIT_SIGNATURE in meta_graph.signature_def:
        names += [info.name for info in meta_graph.signature_def[INIT_SIGNATURE].outputs.values()]
    for key in ("saved_model_main_op", "legacy_init_op"):
        if key in meta_graph.collection_def:
            names += meta_graph.collection_def[key].node_list.value
    return split_tensor_name(names[0])[0] if names else None


def assets(meta_graph: Proto, folder: Folder, allow_outside: bool) -> dict[str, str]:
    """Each tensor that the init op is fed, with the path of its file within the folder. No file is opened."""
    definitions = list(meta_graph.asset_file_def)
    if not definitions and "saved_model_assets" in meta_graph.collection_def:
        try:
            packed = meta_graph.collection_def["saved_model_assets"].any_list.value
            definitions = [protos.decode("AssetFileDef", each.value) for each in packed]
        except protos.ProtoError as error:
            raise GraphError(f"the list of assets is corrupt: {error}") from None
    paths = {}
    for asset in definitions:
        path = posixpath.join("assets", asset.filename)
        if "\0" in path:
            raise GraphError(f"{asset.filename!r} is not the name of a file, so it cannot be an asset")
        is_inside = not asset.filename.startswith(("/", "\\")) and ".." not in path.split("/") and folder.contains(path)
        if not (is_inside or allow_outside):
            raise GraphError(
                f"the asset '{asset.filename}' lies outside the SavedModel's folder, at {folder.resolved(path)}",
                hint="if the model may read that file, give -tf-savedmodel-allow-outside-assets",
            )
        paths["{}:{}".format(*split_tensor_name(asset.tensor_info.name))] = path
    return paths
