"""The formats `hlo` and `hlo-proto`, and their options. The rest loads only when one of them is written."""

import re
from collections.abc import Iterator
from typing import Annotated, NoReturn, TypedDict, Unpack

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import Flag
from tfx_opt.formats.registry import file_format


class HloOptions(TypedDict, total=False):
    tuple_arguments: Annotated[bool, Flag("tf-xla-emit-use-tuple-args", "Give HLO's entry one tuple of arguments.")]
    tuple_result: Annotated[bool, Flag("tf-xla-emit-return-tuple", "Let it return a tuple even of one result.")]


def _refuse(file: InputFile) -> NoReturn:
    error = file.error("this is XLA's HLO, which can be written but not read")
    raise error.hint("give the model or the StableHLO that it was made from")


def _is_hlo_text(file: InputFile) -> bool:
    return bool(re.match(r"\s*HloModule\s", file.head_text))


@file_format("hlo", suffixes=".hlo", magic=_is_hlo_text)
class HloText:
    """XLA's HLO"""

    def read(self, file: InputFile) -> Module:
        _refuse(file)

    def write(self, module: Module, **options: Unpack[HloOptions]) -> Iterator[bytes]:
        from tfx_opt.formats.hlo.exporter import export_program
        from tfx_opt.formats.hlo.text_writer import text_pieces

        return text_pieces(export_program(module, **options))


@file_format("hlo-proto", suffixes=".hlo.pb")
class HloProto:
    """XLA's HLO"""

    def read(self, file: InputFile) -> Module:
        _refuse(file)

    def write(self, module: Module, **options: Unpack[HloOptions]) -> tuple[bytes, ...]:
        from tfx_opt.formats.hlo.exporter import export_program
        from tfx_opt.formats.hlo.proto_writer import proto_pieces

        return proto_pieces(export_program(module, **options))
