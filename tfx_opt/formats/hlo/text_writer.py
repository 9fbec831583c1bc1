"""A program as HLO's text."""

from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.formats.hlo.literals import literal_pieces
from tfx_opt.formats.hlo.program import Computation, Instruction, Program
from tfx_opt.formats.hlo.shapes import spell, spell_list
from tfx_opt.formats.hlo.shardings import spell_sharding

_MOST_SHOWN = 10


def text_pieces(program: Program, *, for_reading: bool = False) -> Iterator[bytes]:
    """`for_reading` prints as tf-mlir-translate does: with the operands' shapes, and without large constants."""
    parameters = spell_list(list(map(spell, program.parameter_shapes)))
    layout = f"entry_computation_layout={{({parameters})->{spell(program.result_shape)}}}"
    header = [f"HloModule {program.name}", *[field.text for field in program.fields if field.text], layout]
    yield f"{', '.join(header)}\n".encode()
    for computation in program.computations:
        yield f"\n{'ENTRY ' if computation is program.entry else ''}{_signature(computation)} {{\n".encode()
        for instruction in computation.instructions:
            root = "ROOT " if instruction is computation.root else ""
            yield f"  {root}%{instruction.name} = {spell(instruction.shape)} {instruction.opcode}(".encode()
            yield from _arguments(instruction, for_reading)
            yield f"){_attributes(instruction)}\n".encode()
        yield b"}\n"


def _signature(computation: Computation) -> str:
    parameters = ", ".join([f"{each.name}: {spell(each.shape, False)}" for each in computation.parameters])
    return f"%{computation.name} ({parameters}) -> {spell(computation.root.shape, False)}"


def _arguments(instruction: Instruction, for_reading: bool) -> Iterator[bytes]:
    if instruction.literal is not None:
        is_elided = for_reading and instruction.literal.size > _MOST_SHOWN
        yield from [b"{...}"] if is_elided else literal_pieces(instruction.literal)
    elif instruction.parameter_number is not None:
        yield b"%d" % instruction.parameter_number
    elif for_reading:
        yield spell_list([f"{spell(each.shape)} %{each.name}" for each in instruction.operands]).encode()
    else:
        yield spell_list([f"%{each.name}" for each in instruction.operands]).encode()


def _attributes(instruction: Instruction) -> str:
    texts = [field.text for field in instruction.fields]
    if instruction.sharding is not None:
        texts.insert(-1, f"sharding={spell_sharding(instruction.sharding)}")  # The metadata stays last.
    return "".join([f", {text}" for text in texts if text])
