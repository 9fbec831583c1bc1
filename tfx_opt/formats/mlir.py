"""The format `mlir`."""

import re
from typing import Annotated

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.op_definitions import OpDefinitions, decomposed
from tfx_opt.formats.options import NO_FLAG, Flag
from tfx_opt.formats.registry import file_format
from tfx_opt.ir.locations import Source
from tfx_opt.ir.spelling import Piece
from tfx_opt.text.parser import parse_module
from tfx_opt.text.printer import PrintOptions, print_pieces

_START = r"""(?:\s|#[^\n]*+)*+(?://|module\b|func\b|["%!])"""
UNREGISTERED = Flag("allow-unregistered-dialect", "Let ops, types and attributes of any dialect through.")


def source_of(file: InputFile) -> Source:
    return Source(file.read_text(), file.name)


def _is_mlir(file: InputFile) -> bool:
    # A binary GraphDef can start with a line break and a quote, but it soon has a node's second field.
    return bool(re.match(_START, file.head_text)) and "\x12" not in file.head_text


@file_format("mlir", suffixes=".mlir", magic=_is_mlir, verifies=True)
class MlirText:
    """MLIR text"""

    def read(
        self,
        file: InputFile,
        *,
        allow_unregistered_dialect: Annotated[bool, UNREGISTERED] = False,
        op_definitions: OpDefinitions = (),
    ) -> Module:
        return decomposed(parse_module(source_of(file), allow_unregistered=allow_unregistered_dialect), op_definitions)

    def write(
        self,
        module: Module,
        *,
        generic: Annotated[bool, NO_FLAG] = False,
        debug_info: Annotated[bool, NO_FLAG] = False,
        local_scope: Annotated[bool, NO_FLAG] = False,
        elide_above: Annotated[int | None, NO_FLAG] = None,
        hex_above: Annotated[int | None, NO_FLAG] = 100,
        hex_booleans: Annotated[bool, NO_FLAG] = True,
    ) -> list[Piece]:
        """The flags for these also shape dumps of the IR, so the commands declare them."""
        options = PrintOptions(generic, debug_info, local_scope, elide_above, hex_above, hex_booleans=hex_booleans)
        return list(print_pieces(module, options))
