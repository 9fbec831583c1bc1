"""The format `bef` and its options. The reader and the writer load only when they are used."""

from typing import Annotated

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import Flag
from tfx_opt.formats.registry import file_format

MAGIC = b"\x0b\xef"

_STRIP = Flag("disable-optional-sections", "Leave out of a BEF file what only its way back to MLIR needs.")


@file_format("bef", suffixes=".bef", magic=MAGIC)
class BinaryExecutable:
    """a BEF program"""

    def read(self, file: InputFile) -> Module:
        from tfx_opt.formats.bef.decoder import decode
        from tfx_opt.formats.bef.importer import import_program

        program = decode(file)
        if program.is_stripped:
            error = file.error("this BEF file lacks its optional sections, so its attributes and types are unknown")
            raise error.hint("tfx-run runs it, and tfx-translate -bef-to-mlir shows what it has")
        return import_program(program)

    def write(self, module: Module, *, strip: Annotated[bool, _STRIP] = False) -> tuple[bytes, ...]:
        from tfx_opt.formats.bef.exporter import export_module

        return export_module(module, strip)
