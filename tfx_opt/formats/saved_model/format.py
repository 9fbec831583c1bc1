"""The formats `saved-model` and `meta-graph`, and their options. The importer loads only when one is used."""

from typing import Annotated, Unpack

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.graphdef.format import GraphOptions, Names
from tfx_opt.formats.graphdef.recognition import message_in
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import NO_FLAG, Flag
from tfx_opt.formats.registry import file_format


class ModelOptions(GraphOptions, total=False):
    """Which part of a model to import. By default that is its main signature, or else the one named `entry`."""

    tags: Annotated[Names, Flag("tf-savedmodel-tags", "The graph of a SavedModel to read: serve,gpu.", "TAGS")]
    signatures: Annotated[Names, Flag("tf-savedmodel-exported-names", "The signatures to import.", "NAMES")]
    all_signatures: Annotated[bool, NO_FLAG]
    entry: Annotated[str, NO_FLAG]
    lift_variables: Annotated[
        bool | None,
        Flag("tf-savedmodel-lift-variables", "Make variables global tensors; if not, an initializer assigns them."),
    ]
    allow_outside_assets: Annotated[
        bool, Flag("tf-savedmodel-allow-outside-assets", "Accept assets that resolve outside the SavedModel's folder.")
    ]


@file_format("saved-model", magic=lambda file: file.is_folder or message_in(file) == "saved model", verifies=True)
class SavedModel:
    """a SavedModel"""

    def read(self, file: InputFile, **options: Unpack[ModelOptions]) -> Module:
        from tfx_opt.formats.saved_model.reading import read_folder

        return read_folder(file, options)


@file_format("meta-graph", suffixes=".meta", magic=lambda file: message_in(file) == "meta graph", verifies=True)
class MetaGraph:
    """a MetaGraphDef"""

    def read(self, file: InputFile, **options: Unpack[ModelOptions]) -> Module:
        from tfx_opt.formats.saved_model.reading import read_meta_graph

        return read_meta_graph(file, options)
