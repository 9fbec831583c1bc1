"""A program as HLO's text."""

from __future__ import annotations

from collections.abc import Iterator

from tfx_opt.formats.hlo.literals import literal_pieces
from tfx_opt.formats.hlo.program import Computation, Instruction, Program
from tfx_opt.formats.hlo.shapes import spell, spell_list
from tfx_opt.formats.hlo.shardings import spell_sharding


def text_pieces(program: Program, *, operand_shapes: bool = False) -> Iterator[bytes]:
    """With `operand_shapes` it is as tf-mlir-translate prints it."""
    parameters = spell_list(list(map(spell, program.parameter_shapes)))
    layout = f"entry_computation_layout={{({parameters})->{spell(program.result_shape)}}}"
    header = [f"HloModule {program.name}", *[field.text for field in program.fields if field.text], layout]
    yield f"{', '.join(header)}\n".encode()
    for computation in program.computations:
        yield f"\n{'ENTRY ' if computation is program.entry else ''}{_signature(computation)} {{\n".encode()
        for instruction in computation.instructions:
            root = "ROOT " if instruction is computation.root else ""
            yield f"  {root}%{instruction.name} = {spell(instruction.shape)} {instruction.opcode}(".encode()
            yield from _arguments(instruction, operand_shapes)
            yield f"){_attributes(instruction)}\n".encode()
        yield b"}\n"


def _signature(computation: Computation) -> str:
    parameters = ", ".join([f"{each.name}: {spell(each.shape, False)}" for each in computation.parameters])
    return f"%{computation.name} ({parameters}) -> {spell(computation.root.shape, False)}"


def _arguments(instruction: Instruction, operand_shapes: bool) -> Iterator[bytes]:
    if instruction.literal is not None:
        yield from literal_pieces(instruction.literal)
    elif instruction.parameter_number is not None:
        yield b"%d" % instruction.parameter_number
    elif operand_shapes:
        yield spell_list([f"{spell(each.shape)} %{each.name}" for each in instruction.operands]).encode()
    else:
        yield spell_list([f"%{each.name}" for each in instruction.operands]).encode()


def _attributes(instruction: Instruction) -> str:
    texts = [field.text for field in instruction.fields]
    if instruction.sharding is not None:
        texts.insert(-1, f"sharding={spell_sharding(instruction.sharding)}")  # The metadata stays last.
    return "".join([f", {text}" for text in texts if text])
