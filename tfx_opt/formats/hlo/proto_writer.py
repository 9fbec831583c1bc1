"""A program as a binary `xla.HloModuleProto`.

The messages that lead to a constant are joined here, so that its bytes go to the file without a copy.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.sharding import message_fields
from tfx_opt.formats.graphdef.varints import varint
from tfx_opt.formats.hlo.fields import merged
from tfx_opt.formats.hlo.program import Computation, Instruction, Program
from tfx_opt.formats.hlo.shapes import Shape, message_of
from tfx_opt.formats.options import FormatError
from tfx_opt.ir import DenseElementsAttr
from tfx_opt.ir.elements import scalar_type, unpack

_MODULE, _COMPUTATION = "xla.HloModuleProto", "xla.HloComputationProto"
_INSTRUCTION, _LITERAL = "xla.HloInstructionProto", "xla.LiteralProto"
_VARINTS = ("s32", "s64", "u32", "u64")
"""The elements whose encoding is not their bytes."""
_DELIMITED = 2


def proto_pieces(program: Program) -> tuple[bytes, ...]:
    entry = program.entry
    pieces = _encoded(
        _MODULE,
        name=program.name,
        entry_computation_name=entry.name,
        entry_computation_id=entry.id,
        host_program_shape=_program_shape(entry, program.parameter_shapes, program.result_shape),
        **merged(program.fields),
    )
    for computation in program.computations:
        pieces += _field(_MODULE, "computations", _computation(computation))
    if sum(map(len, pieces)) > protos.MOST_BYTES:
        raise FormatError("the HloModuleProto is over protobuf's limit of 2 GB; HLO's text (.hlo) has no limit")
    return tuple(pieces)


def _encoded(message: str, /, **fields: Any) -> list[bytes]:
    return [protos.encode(protos.message_class(message, protos.HLO_MESSAGES)(**fields))]


def _field(message: str, name: str, content: list[bytes]) -> list[bytes]:
    number = protos.message_class(message, protos.HLO_MESSAGES).DESCRIPTOR.fields_by_name[name].number
    return [varint(number << 3 | _DELIMITED) + varint(sum(map(len, content))), *content]


def _program_shape(computation: Computation, parameters: Sequence[Shape], result: Shape) -> dict[str, Any]:
    names = [parameter.name for parameter in computation.parameters]
    return {"parameters": list(map(message_of, parameters)), "result": message_of(result), "parameter_names": names}


def _computation(computation: Computation) -> list[bytes]:
    shape = _program_shape(computation, [each.shape for each in computation.parameters], computation.root.shape)
    pieces = _encoded(
        _COMPUTATION, name=computation.name, id=computation.id, root_id=computation.root.id, program_shape=shape
    )
    for instruction in computation.instructions:
        pieces += _field(_COMPUTATION, "instructions", _instruction(instruction))
    return pieces


def _instruction(instruction: Instruction) -> list[bytes]:
    pieces = _encoded(
        _INSTRUCTION,
        id=instruction.id,
        name=instruction.name,
        opcode=instruction.opcode,
        shape=message_of(instruction.shape),
        operand_ids=[operand.id for operand in instruction.operands],
        parameter_number=instruction.parameter_number,
        sharding=instruction.sharding and message_fields(instruction.sharding),
        **merged(instruction.fields),
    )
    if instruction.literal is not None:
        pieces += _field(_INSTRUCTION, "literal", _literal(instruction.literal, instruction.shape))
    return pieces


def _literal(literal: DenseElementsAttr, shape: Shape) -> list[bytes]:
    field, data = f"{shape.element}s", literal.data if literal.size else b""
    if shape.element in _VARINTS:
        return _encoded(_LITERAL, shape=message_of(shape), **{field: unpack(data, scalar_type(literal.type.element))})
    return _encoded(_LITERAL, shape=message_of(shape)) + _field(_LITERAL, field, [data])
