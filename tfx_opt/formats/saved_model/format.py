"""The formats `saved-model` and `meta-graph`, and their options. The rest loads only when one is used."""

from typing import Annotated, Unpack

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.foreign import SAVED_MODEL_FILES
from tfx_opt.formats.graphdef.format import OP_DEFS, GraphOptions, Names, OpDefs
from tfx_opt.formats.graphdef.recognition import message_in
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import NO_FLAG, Flag
from tfx_opt.formats.registry import FolderContent, file_format


class ModelOptions(GraphOptions, total=False):
    """Which part of a model to import. By default that is its main signature, or else the one named `entry`."""

    tags: Annotated[Names, Flag("tf-savedmodel-tags", "The graph of a SavedModel to read: serve,gpu.", "TAGS")]
    signatures: Annotated[Names, Flag("tf-savedmodel-exported-names", "Signatures or functions to import.", "NAMES")]
    all_signatures: Annotated[bool, NO_FLAG]
    skip_keras_copy: Annotated[bool, NO_FLAG]
    entry: Annotated[str, NO_FLAG]
    object_graph: Annotated[bool, NO_FLAG]
    lift_variables: Annotated[
        bool | None,
        Flag("tf-savedmodel-lift-variables", "Make variables global tensors; if not, an initializer assigns them."),
    ]
    allow_outside_assets: Annotated[
        bool, Flag("tf-savedmodel-allow-outside-assets", "Accept assets that resolve outside the SavedModel's folder.")
    ]


@file_format(
    "saved-model",
    suffixes=".savedmodel",
    magic=lambda file: file.is_folder or message_in(file) == "saved model",
    verifies=True,
    files=(*SAVED_MODEL_FILES, "variables/variables.index", "variables/variables.data-*", "assets/*", "debug/*.pb"),
)
class SavedModel:
    """a SavedModel"""

    def read(self, file: InputFile, **options: Unpack[ModelOptions]) -> Module:
        from tfx_opt.formats.saved_model.reading import read_folder

        return read_folder(file, options)

    def write(
        self, module: Module, *, tags: Annotated[Names, NO_FLAG] = (), op_defs: Annotated[OpDefs, OP_DEFS] = ()
    ) -> FolderContent:
        """Without `tags`, the graph has those that it was read with, or else `serve`."""
        from tfx_opt.formats.graphdef.files import op_defs_from
        from tfx_opt.formats.graphdef.reading import names_in
        from tfx_opt.formats.saved_model.exporter import export_saved_model

        return export_saved_model(module, names_in(tags), op_defs_from(op_defs))


@file_format("meta-graph", suffixes=".meta", magic=lambda file: message_in(file) == "meta graph", verifies=True)
class MetaGraph:
    """a MetaGraphDef"""

    def read(self, file: InputFile, **options: Unpack[ModelOptions]) -> Module:
        from tfx_opt.formats.saved_model.reading import read_meta_graph

        return read_meta_graph(file, options)
