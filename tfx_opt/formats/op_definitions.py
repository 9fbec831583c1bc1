"""The option `op_definitions`, of every format that may hold a custom `tf` op. TFR loads only if it is given."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import Flag
from tfx_opt.ir.locations import Source
from tfx_opt.text.parser import parse_module

if TYPE_CHECKING:
    from tfx_opt.dialects.tfr.definitions import Definitions

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
OpDefinitions = Annotated[
    Paths, Flag("op-definitions", "Replace custom ops with the ops that define them in TFR.", "FILE.mlir", repeats=True)
]


def definitions_in(given: Paths | None) -> Definitions | None:
    if not given:
        return None
    from tfx_opt.dialects.tfr.definitions import Definitions

    paths = [given] if isinstance(given, str | os.PathLike) else given
    files = [InputFile(path) for path in dict.fromkeys([os.fspath(each) for each in paths])]
    return Definitions([parse_module(Source(file.read_text(), file.name)) for file in files])


def decomposed(module: Module, given: Paths | None) -> Module:
    if definitions := definitions_in(given):
        definitions.decompose(module)
    return module
