"""What a SavedModel says about its graph: tags, signatures, assets and the op that initializes it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from tfx_opt import protos
from tfx_opt.dialects.tf_type import drop_ref
from tfx_opt.graphdef.boundary import Boundary, Feed
from tfx_opt.graphdef.dtypes import element_of, shape_of
from tfx_opt.graphdef.errors import GraphError, Origin
from tfx_opt.graphdef.files import read_message
from tfx_opt.graphdef.nodes import split_tensor_name
from tfx_opt.graphdef.saved_model.folder import Folder, file_error
from tfx_opt.protos import Proto

IndexPath = list[str | int]

DEFAULT_SIGNATURE = "serving_default"
_FILES = ("saved_model.pb", "saved_model.pbtxt")
_INIT_SIGNATURE = "__saved_model_init_op"
_NOT_SIGNATURES = (_INIT_SIGNATURE, "__saved_model_train_op")


class Entry(NamedTuple):
    """A function to import, and the place of each of its arguments and results in the signature."""

    name: str
    boundary: Boundary
    inputs: Sequence[IndexPath] = ()
    outputs: Sequence[IndexPath] = ()


def read_meta_graph(folder: Folder, tags: Collection[str] | None) -> tuple[Proto, Origin]:
    """The graph with exactly these tags. With none given, the only graph or else the one tagged "serve"."""
    name = next(filter(folder.has, _FILES), None)
    if name is None:
        error = file_error(folder.root, f"this folder is not a SavedModel: it has no {' or '.join(_FILES)}")
        if folder.has("saved_model.cpb"):
            raise error.hint("a model that was saved in chunks, as saved_model.cpb, cannot be read")
        raise error.hint("a checkpoint alone has no graph; write the model with tf.saved_model.save or model.export")
    model, origin = read_message("SavedModel", folder.read(name), folder.path(name))
    if tags is None and len(model.meta_graphs) == 1:
        return model.meta_graphs[0], origin
    wanted = {"serve"} if tags is None else set(tags)
    for graph in model.meta_graphs:
        if set(graph.meta_info_def.tags) == wanted:
            return graph, origin
    error = file_error(origin.name, f"the SavedModel has no graph with the tags '{','.join(sorted(wanted))}'")
    offered = " or ".join([f"'{','.join(graph.meta_info_def.tags)}'" for graph in model.meta_graphs])
    raise error.hint(f"give -tf-savedmodel-tags {offered}" if offered else "it holds no graph at all")


def signature_names(meta_graph: Proto) -> list[str]:
    return sorted(name for name in meta_graph.signature_def if name not in _NOT_SIGNATURES)


def signature_entry(meta_graph: Proto, name: str) -> Entry:
    """Inputs and outputs come in the order of their keys."""
    if name not in (names := signature_names(meta_graph)):
        raise GraphError(f"the SavedModel has no signature '{name}'", hint=f"it has: {', '.join(names) or 'none'}")
    signature = meta_graph.signature_def[name]
    inputs, outputs = list(_tensors(signature.inputs)), list(_tensors(signature.outputs))
    boundary = Boundary([feed for _, feed in inputs], [fetch.name for _, fetch in outputs], prune=True)
    return Entry(name, boundary, [path for path, _ in inputs], [path for path, _ in outputs])


def _tensors(infos: Mapping[str, Proto]) -> Iterator[tuple[IndexPath, Feed]]:
    for key in sorted(infos):
        yield from _components([key], infos[key])


def _components(path: IndexPath, info: Proto) -> Iterator[tuple[IndexPath, Feed]]:
    """A sparse or a ragged tensor is several dense ones."""
    if info.HasField("coo_sparse"):
        for part in ("indices", "values", "dense_shape"):
            yield [*path, part], Feed(getattr(info.coo_sparse, f"{part}_tensor_name"))
    elif info.HasField("composite_tensor"):
        for index, component in enumerate(info.composite_tensor.components):
            yield from _components([*path, index], component)
    else:
        feed = Feed(info.name, drop_ref(element_of(info.dtype)) if info.dtype else None)
        yield path, feed._replace(shape=shape_of(info.tensor_shape)) if info.HasField("tensor_shape") else feed


def init_op(meta_graph: Proto) -> str | None:
    """The node that a loader runs after it has restored the variables."""
    names: list[str] = []
    if _INIT_SIGNATURE in meta_graph.signature_def:
        names += [info.name for info in meta_graph.signature_def[_INIT_SIGNATURE].outputs.values()]
    for key in ("saved_model_main_op", "legacy_init_op"):
        if key in meta_graph.collection_def:
            names += meta_graph.collection_def[key].node_list.value
    return split_tensor_name(names[0])[0] if names else None


def assets(meta_graph: Proto, folder: Folder) -> dict[str, str]:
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
        path = f"assets/{asset.filename}"
        if asset.filename.startswith(("/", "\\")) or ".." in asset.filename.split("/") or not folder.contains(path):
            raise GraphError(f"the asset '{asset.filename}' lies outside the SavedModel's folder")
        paths["{}:{}".format(*split_tensor_name(asset.tensor_info.name))] = path
    return paths
