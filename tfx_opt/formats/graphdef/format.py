"""The formats `graphdef` and `graphdef-text`, and their options. Protobuf loads only when one is used."""

from collections.abc import Sequence
from os import PathLike
from typing import Annotated, TypedDict, Unpack

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.graphdef.recognition import message_in
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.op_definitions import OpDefinitions
from tfx_opt.formats.options import NO_FLAG, Flag
from tfx_opt.formats.registry import file_format

Names = str | Sequence[str]
"""A list, or one string with commas."""
Shapes = str | Sequence[Sequence[int | None] | None]
"""`[(1, None, 3), None]`, or as the flag spells it, `"1,?,3:*"`."""
OpDefs = str | PathLike[str] | Sequence[str | PathLike[str]]

OP_DEFS = Flag("tf-custom-opdefs", "The text of an OpDef, or a file of an OpList.", "OPDEF", repeats=True)


class GraphOptions(TypedDict, total=False):
    """How to import a graph, whichever file holds it."""

    inputs: Annotated[Names, Flag("tf-input-arrays", "Tensors of a graph that become arguments: x,y:1.", "NAMES")]
    input_types: Annotated[Names, Flag("tf-input-data-types", "Their types: DT_FLOAT,DT_INT32.", "TYPES")]
    input_shapes: Annotated[Shapes, Flag("tf-input-shapes", "Their shapes: 1,?,3:*.", "SHAPES")]
    outputs: Annotated[Names, Flag("tf-output-arrays", "Tensors that become results.", "NAMES")]
    control_outputs: Annotated[Names, Flag("tf-control-output-arrays", "Nodes that must run.", "NAMES")]
    debug_info: Annotated[
        str | PathLike[str], Flag("tf-debug-info", "A GraphDebugInfo, whose stack traces become locations.", "FILE")
    ]
    prune: Annotated[bool, Flag("tf-prune-unused-nodes", "Leave out the nodes that no output needs.")]
    as_function: Annotated[
        bool, Flag("tf-graph-as-function", "Take arguments and results from _Arg and _Retval nodes.")
    ]
    upgrade_legacy: Annotated[
        bool | None, Flag("tf-upgrade-legacy", "Turn Switch, Merge, Enter and Exit into If and While.")
    ]
    legacy_fed_inputs: Annotated[
        bool, Flag("tf-convert-legacy-fed-inputs", "Treat a fed LegacyFedInput as a Placeholder.")
    ]
    use_output_shapes: Annotated[
        bool, Flag("tf-enable-unconditionally-use-set-output-shapes-on-import", "Believe each node's _output_shapes.")
    ]
    original_function_names: Annotated[
        bool, Flag("tf-set-original-tf-func-name-on-import", "Record each function's name in tf._original_func_name.")
    ]
    infer_shapes: Annotated[
        bool | None, Flag("tf-enable-shape-inference-on-import", "Infer the shape of each node's results.")
    ]
    op_defs: Annotated[OpDefs, OP_DEFS]
    op_definitions: OpDefinitions


class _GraphDef:
    is_binary: bool

    def read(
        self,
        file: InputFile,
        *,
        complete: Annotated[bool, NO_FLAG] = True,
        upgrade_for: Annotated[str | None, NO_FLAG] = None,
        **options: Unpack[GraphOptions],
    ) -> Module:
        """Text or binary, whichever the file holds. To `complete` is to choose the feeds or fetches not given.

        `upgrade_for` names a pass that will run and that takes no Switch or Merge.
        """
        from tfx_opt.formats.graphdef.reading import read_graph_def

        return read_graph_def(file, options, complete, upgrade_for)

    def write(
        self,
        module: Module,
        *,
        lower: Annotated[bool, NO_FLAG] = True,
        for_session: Annotated[bool, NO_FLAG] = True,
        entry_to_library: Annotated[bool, NO_FLAG] = False,
        original_function_names: Annotated[bool, NO_FLAG] = False,
        op_defs: Annotated[OpDefs, OP_DEFS] = (),
    ) -> tuple[bytes, ...] | str:
        """To `lower` is to export a copy in the form of a graph, if the module has another."""
        from tfx_opt.formats.graphdef.exporter import ExportOptions
        from tfx_opt.formats.graphdef.files import op_defs_from
        from tfx_opt.formats.graphdef.writing import lowered, write_graph_def

        options = ExportOptions(for_session, entry_to_library, original_function_names, op_defs_from(op_defs))
        return write_graph_def(lowered(module) if lower else module, options, self.is_binary)


@file_format("graphdef", suffixes=".pb", magic=lambda file: message_in(file) == "binary graph", verifies=True)
class BinaryGraphDef(_GraphDef):
    """a GraphDef"""

    is_binary = True


@file_format("graphdef-text", suffixes=".pbtxt", magic=lambda file: message_in(file) == "text graph", verifies=True)
class TextGraphDef(_GraphDef):
    """a GraphDef"""

    is_binary = False
