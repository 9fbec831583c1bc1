"""The format `tflite` and its options. The schema and `flatbuffers` load only when it is used."""

from collections.abc import Sequence
from typing import Annotated

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import NO_FLAG, Flag
from tfx_opt.formats.registry import file_format

Names = str | Sequence[str]
"""A list, or one string with commas."""

_PRUNE = Flag(
    "experimental-prune-unreachable-nodes-unconditionally", "Leave out TFLite operators that no output needs."
)


@file_format("tflite", suffixes=".tflite .lite", magic=lambda file: file.head[4:8] == b"TFL3")
class TensorFlowLite:
    """a TensorFlow Lite model"""

    def read(
        self,
        file: InputFile,
        *,
        inputs: Annotated[
            Names, Flag("input-arrays", "Tensors of a TFLite model that become arguments.", "NAMES")
        ] = (),
        outputs: Annotated[Names, Flag("output-arrays", "Those that become results.", "NAMES")] = (),
        prune_unconditionally: Annotated[bool, _PRUNE] = False,
        external_constants: Annotated[
            bool, Flag("use-external-constant", "Give TFLite weights by number only.")
        ] = False,
        complex_as_proto: Annotated[bool, NO_FLAG] = False,
    ) -> Module:
        """`complex_as_proto` spells complex constants as `flatbuffer_translate` does."""
        from tfx_opt.formats.tflite.importer import ImportOptions, import_model
        from tfx_opt.formats.tflite.subgraph_reader import Cut

        cut = Cut(_listed(inputs), _listed(outputs), prune_unconditionally)
        return import_model(file, ImportOptions(cut, external_constants, complex_as_proto))

    def write(
        self,
        module: Module,
        *,
        builtin_ops: Annotated[bool, Flag("emit-builtin-tflite-ops", "Write tfl ops as TFLite's builtins.")] = True,
        flex_ops: Annotated[
            bool, Flag("emit-select-tf-ops", "Write tf ops as Flex ops, which TensorFlow runs.")
        ] = False,
        custom_ops: Annotated[bool, Flag("emit-custom-ops", "Write other tf ops as custom ops.")] = False,
        strip_names: Annotated[bool, Flag("strip-debug-info", "Number the inner tensors of a TFLite model.")] = False,
        buffer_offsets: Annotated[bool, Flag("use-buffer-offset", "Put weights after the flatbuffer.")] = False,
        repeat_buffers: Annotated[bool, Flag("disable-buffer-deduping", "Store equal constants apart.")] = False,
    ) -> tuple[bytes, ...]:
        from tfx_opt.formats.tflite.exporter import export_model
        from tfx_opt.formats.tflite.model_parts import ExportOptions

        options = ExportOptions(builtin_ops, flex_ops, custom_ops, strip_names, buffer_offsets, not repeat_buffers)
        return tuple(export_model(module, options))


def _listed(names: Names) -> Sequence[str]:
    return [name.strip() for name in names.split(",") if name.strip()] if isinstance(names, str) else names
