"""An HLO module, as both of its forms need it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tfx_opt.dialects.tf.ops.sharding import Sharding
from tfx_opt.formats.hlo.shapes import Shape
from tfx_opt.ir import DenseElementsAttr


class Field(NamedTuple):
    """An attribute of an instruction or a module, in both forms."""

    text: str
    """Such as `dimensions={0,1}`. Empty where the text leaves out a default."""
    message: Mapping[str, Any]
    """The fields of the proto that say the same."""


@dataclass(eq=False, slots=True)
class Instruction:
    id: int
    name: str
    opcode: str
    shape: Shape
    operands: Sequence[Instruction]
    fields: list[Field]
    sharding: Sharding | None = None
    literal: DenseElementsAttr | None = None
    parameter_number: int | None = None


class Computation(NamedTuple):
    id: int
    name: str
    instructions: Sequence[Instruction]
    """Each comes after its operands."""
    parameters: Sequence[Instruction]
    root: Instruction


class Program(NamedTuple):
    name: str
    computations: Sequence[Computation]
    """Each comes after those that it calls, so the entry is the last."""
    parameter_shapes: Sequence[Shape]
    result_shape: Shape
    """These two have the layouts in which the caller passes and gets its arrays."""
    fields: Sequence[Field]

    @property
    def entry(self) -> Computation:
        return self.computations[-1]
