"""IR to SavedModel: one TF1-style graph with signatures, a checkpoint and assets."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops import tf_saved_model as sm
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.defaults import all_nodes
from tfx_opt.formats.graphdef.exporter import Exporter, ExportOptions, blaming
from tfx_opt.formats.graphdef.large_tensors import holding_large_tensors
from tfx_opt.formats.graphdef.writing import after_pipeline
from tfx_opt.formats.options import FormatError
from tfx_opt.formats.registry import FolderContent
from tfx_opt.formats.saved_model.checkpoint_writer import checkpoint_files
from tfx_opt.formats.saved_model.folder import Folder
from tfx_opt.formats.saved_model.saver import Saver
from tfx_opt.formats.saved_model.serving import SERVE, serving_of
from tfx_opt.formats.saved_model.shared_graph import SharedGraph
from tfx_opt.formats.saved_model.signature_writer import ports_of, write_signature
from tfx_opt.interpreter.files import folder_of
from tfx_opt.ir import Operation
from tfx_opt.support.naming import UniqueNames


def export_saved_model(module: Module, tags: Sequence[str] = (), op_defs: Sequence[Proto] = ()) -> FolderContent:
    """The files of the model. `module` is verified, and stays as it is."""
    module = after_pipeline(module, "tf-export-saved-model")
    with holding_large_tensors() as large:
        writer = _ModelWriter(module, op_defs)
        model = writer.write(tags)
        try:
            return {"saved_model.pb": large.encode(model), "variables/": (), **writer.files}
        except protos.ProtoError as error:
            raise FormatError(f"{error}, with the constants that cannot become variables") from None


class _ModelWriter:
    def __init__(self, module: Module, op_defs: Sequence[Proto]) -> None:
        self._module = module
        self._model = protos.new("SavedModel", saved_model_schema_version=1)
        self._meta_graph = self._model.meta_graphs.add()
        options = ExportOptions(for_session=True, op_defs=op_defs)
        self._exporter = Exporter(module, options, self._meta_graph.graph_def)
        self._signatures = sm.signatures(module)
        ports = [port for each in self._signatures for side in ("inputs", "outputs") for port in ports_of(each, side)]
        self._graph = SharedGraph(self._exporter, [port.node for port in ports])
        self._roots: list[str] = []
        self.files: FolderContent = {}
        """Those beside `saved_model.pb`."""

    def write(self, tags: Sequence[str]) -> Proto:
        if not self._signatures:
            raise self._module.plain_error("a SavedModel needs a signature, but the module exports no function")
        meta_graph, source = self._meta_graph, serving_of(self._module)
        meta_graph.meta_info_def.tags.extend(tags or source.meta_info_def.tags or [SERVE])
        initializers = sm.initializers(self._module)
        self._exporter.write_library([*initializers, *self._signatures])
        saver = None
        for function in initializers:
            with blaming(function):
                if function.get_str(sm.INITIALIZER_TYPE) == sm.RESTORE_OP:
                    saver = self._write_saver(function)
                else:
                    self._write_init_op(function)
        for function in self._signatures:
            with blaming(function):
                self._write_signature(function, source)
        meta_graph.graph_def.node.extend(self._graph.needed_by(self._roots))
        self._exporter.make_portable()
        if saver and (variables := list(saver.variable_definitions(all_nodes(meta_graph.graph_def)))):
            meta_graph.collection_def["variables"].bytes_list.value.extend(variables)
        return self._model

    def _write_saver(self, function: Func) -> Saver:
        saver = Saver(self._graph, function)
        self._meta_graph.saver_def.CopyFrom(saver.definition)
        self._roots += [saver.definition.restore_op_name, saver.definition.save_tensor_name]
        self.files.update(checkpoint_files(saver.tensors))
        return saver

    def _write_init_op(self, function: Func) -> None:
        bound, names, feeds = sm.bound_inputs(self._module), UniqueNames(), []
        for argument in function.arguments:
            asset = bound[argument]
            name = names.claim(_name_in_assets(asset.get_str("filename") or ""), "_")
            self.files[f"assets/{name}"] = self._file_of(asset)
            feeds.append(self._graph.add_feed(f"asset_path_{argument.index}", sm.PATH_TYPE))
            self._meta_graph.asset_file_def.add(filename=name, tensor_info={"name": f"{feeds[-1]}:0"})
        writer = self._graph.add_function(function, feeds)
        init_op = self._graph.add("init_op", "NoOp", writer.inputs(writer.controls))
        self._meta_graph.collection_def["saved_model_main_op"].node_list.value.append(init_op)
        self._roots += [init_op, *feeds]

    def _file_of(self, asset: Operation) -> str:
        """The reader of a SavedModel has judged its assets. MLIR text may name only the files in its own folder."""
        name, root = asset.get_str("filename") or "", folder_of(self._module)
        folder, is_accepted = Folder(root or os.curdir), root is not None and root == self._module.path
        if "\0" in name or not (is_accepted or folder.contains(name)):
            raise asset.plain_error(f"the asset {name!r} lies outside the folder '{folder.root}', so it is not copied")
        if not os.path.isfile(folder.path(name)):
            error = asset.plain_error(f"the asset '{name}' cannot be copied: there is no file {folder.path(name)}")
            raise error if is_accepted else error.hint("put the model's assets folder beside this file")
        return folder.path(name)

    def _write_signature(self, function: Func, source: Proto) -> None:
        keys = sm.exported_names(function)
        # Functions are imported under the keys of their signatures, and keep those names if the keys are changed.
        known = next((key for key in (*keys, function.symbol) if key in source.signature_def), None)
        signature, tensors = write_signature(self._graph, function, source.signature_def[known] if known else None)
        for key in keys:
            self._meta_graph.signature_def[key].CopyFrom(signature)
            if key in source.signature_def:
                self._meta_graph.signature_def[key].method_name = source.signature_def[key].method_name
        self._roots += tensors


def _name_in_assets(filename: str) -> str:
    path = posixpath.normpath(filename)
    return path.removeprefix("assets/") if path.startswith("assets/") else posixpath.basename(path)
