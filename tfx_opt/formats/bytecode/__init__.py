"""The format `bytecode`: MLIR's binary form, which StableHLO's portable artifacts also have."""

from typing import Annotated

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.bytecode.layout import MAGIC, Version
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.mlir import UNREGISTERED
from tfx_opt.formats.op_definitions import OpDefinitions, decomposed
from tfx_opt.formats.options import Flag
from tfx_opt.formats.registry import file_format

_VERSION = Flag("emit-bytecode-version", f"The version of MLIR bytecode to write, from 0 to {Version.LATEST:d}.", "N")


def module_from_bytes(data: bytes, name: str = "<bytecode>", *, allow_unregistered: bool = False) -> Module:
    """Read and verify bytecode. A portable artifact comes out as StableHLO. `name` is for messages."""
    from tfx_opt.formats.bytecode.reader import read_module

    return read_module(data, name, allow_unregistered)


@file_format("bytecode", suffixes=".mlirbc", magic=MAGIC, verifies=True)
class Bytecode:
    """MLIR bytecode"""

    def read(
        self,
        file: InputFile,
        *,
        allow_unregistered_dialect: Annotated[bool, UNREGISTERED] = False,
        op_definitions: OpDefinitions = (),
    ) -> Module:
        module = module_from_bytes(file.read(), file.name, allow_unregistered=allow_unregistered_dialect)
        return decomposed(module, op_definitions)

    def write(self, module: Module, *, version: Annotated[int | None, _VERSION] = None) -> tuple[bytes, ...]:
        from tfx_opt.formats.bytecode.writer import write_module

        return write_module(module, Version.LATEST if version is None else version)
