"""Builds one computation from a block. The rule for each op is in `instructions/`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TypeAlias

from tfx_opt.analysis.constants import constant_tensor
from tfx_opt.dialects.hlo.dialect import in_both
from tfx_opt.dialects.tf.ops.sharding import Sharding
from tfx_opt.formats.hlo import fields, shardings
from tfx_opt.formats.hlo.program import Computation, Field, Instruction
from tfx_opt.formats.hlo.shapes import NotHloError, Shape, packed, shape_of, tuple_of
from tfx_opt.ir import (
    Block,
    DenseElementsAttr,
    DictAttr,
    ElementsAttr,
    Operation,
    Region,
    StringAttr,
    TensorType,
    Value,
)
from tfx_opt.ir.locations import NameLoc, node_name

Rule: TypeAlias = Callable[["Builder", Operation], Instruction | list[Instruction]]
"""Gives an instruction for each result, or one for all of them: a tuple, unless there is just one."""

RULES: dict[str, Rule] = {}

_REMEDIES = {
    "chlo": "run chlo-legalize-to-stablehlo first",
    "sdy": "give the shardings as mhlo.sharding; JAX does with jax_use_shardy_partitioner=False",
}
_LOWER_FIRST = "tfx-convert lowers a TensorFlow model to HLO, as does tf-to-hlo-pipeline"


def exports(names: str) -> Callable[[Rule], Rule]:
    """A name without a dialect is that of both `stablehlo` and `mhlo`."""

    def register(rule: Rule) -> Rule:
        for name in names.split():
            is_whole = name.startswith(("func.", "tensor.", "mhlo."))
            RULES.update(dict.fromkeys([name] if is_whole else in_both(name), rule))
        return rule

    return register


@contextmanager
def blaming(op: Operation, part: str = "") -> Iterator[None]:
    try:
        yield
    except NotHloError as error:
        located = op.plain_error(f"{part} {error}") if part else op.error(str(error))
        raise (located.hint(error.remedy) if error.remedy else located) from None


def identifier(name: str) -> str:
    """With only the characters that HLO's names can have."""
    return re.sub(r"[^A-Za-z0-9_]|^(?=[0-9]|$)", "_", name)


class Parts:
    """What the computations of one program share."""

    def __init__(self) -> None:
        self.computations: list[Computation] = []
        self.functions: dict[str, Computation] = {}
        self.ids = count(1)


class Builder:
    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self._instructions: list[Instruction] = []
        self._parameters: list[Instruction] = []
        self._values: dict[Value, Instruction] = {}
        self._metadata = fields.NOTHING
        self.frontend_attributes: dict[str, str] = {}
        """Those of the op that is being exported. A rule may add to them."""

    # Instructions

    def add(self, opcode: str, shape: Shape, operands: Sequence[Instruction] = (), *given: Field) -> Instruction:
        number = next(self.parts.ids)
        instruction = Instruction(number, f"{opcode}.{number}", opcode, shape, operands, [*given, self._metadata])
        self._instructions.append(instruction)
        return instruction

    def like(self, op: Operation, opcode: str, *given: Field) -> Instruction:
        """The instruction that has the op's operands and results."""
        return self.add(opcode, self.result_shape(op), self.operands(op), *given)

    def parameter(self, shape: Shape, name: str = "", *given: Field) -> Instruction:
        parameter = self.add("parameter", shape, (), *given)
        parameter.parameter_number = len(self._parameters)
        parameter.name = f"{name or f'Arg_{len(self._parameters)}'}.{parameter.id}"
        self._parameters.append(parameter)
        return parameter

    def constant(self, value: ElementsAttr) -> Instruction:
        shape, literal = shape_of(value.type), _dense(value)
        if literal.is_splat and literal.size > 1:
            return self.spread(
                self.constant(DenseElementsAttr(TensorType((), value.type.element), literal.data)), shape
            )
        constant = self.add("constant", shape)
        constant.literal = literal
        return constant

    def spread(self, scalar: Instruction, like: Shape) -> Instruction:
        """HLO broadcasts nothing by itself. An operand that is no scalar stays as it is."""
        if scalar.shape.rank == like.rank:
            return scalar
        return self.add("broadcast", like.with_element(scalar.shape.element), [scalar], fields.dimensions(()))

    def convert(self, operand: Instruction, element: str) -> Instruction:
        if operand.shape.element == element:
            return operand
        return self.add("convert", operand.shape.with_element(element), [operand])

    def reshape(self, operand: Instruction, sizes: Sequence[int]) -> Instruction:
        return self.add("reshape", operand.shape.with_sizes(sizes), [operand])

    def transpose(self, operand: Instruction, order: Sequence[int]) -> Instruction:
        shape = operand.shape.with_sizes([operand.shape.sizes[axis] for axis in order])
        return self.add("transpose", shape, [operand], fields.dimensions(order))

    def tuple(self, members: Sequence[Instruction]) -> Instruction:
        return self.add("tuple", tuple_of([member.shape for member in members]), members)

    def pack(self, members: Sequence[Instruction]) -> Instruction:
        return members[0] if len(members) == 1 else self.tuple(members)

    def member(self, whole: Instruction, index: int, sharding: Sharding | None = None) -> Instruction:
        position = fields.plain("index", index, "tuple_index")
        member = self.add("get-tuple-element", whole.shape.members[index], [whole], position)
        member.sharding = sharding
        return member

    def members(self, whole: Instruction) -> list[Instruction]:
        parts = shardings.of_members(whole.sharding, whole.shape)
        return [self.member(whole, index, sharding) for index, sharding in enumerate(parts)]

    # Values

    def bind(self, values: Sequence[Value], instructions: Sequence[Instruction]) -> None:
        self._values.update(zip(values, instructions))

    def value(self, value: Value) -> Instruction:
        """A constant is written where it is first needed, in each computation that needs it."""
        if value not in self._values:
            constant = constant_tensor(value)
            assert constant is not None and value.op is not None
            user_metadata, self._metadata = self._metadata, _metadata_of(value.op)
            with blaming(value.op):
                self._values[value] = made = self.constant(constant)
                made.sharding = shardings.fitted(shardings.sharding_in(value.op.attributes), made.shape)
            self._metadata = user_metadata
        return self._values[value]

    def operands(self, op: Operation) -> list[Instruction]:
        return list(map(self.value, op.operands))

    @staticmethod
    def result_shape(op: Operation) -> Shape:
        return packed([shape_of(result.type) for result in op.results])

    # Computations

    def add_block(self, block: Block) -> list[Instruction]:
        """Export its ops, and give what it returns."""
        for op in block.without_terminator():
            if len(op.results) != 1 or constant_tensor(op.result) is None:
                with blaming(op):
                    self._add_op(op)
        self._metadata = fields.NOTHING
        return self.operands(block.terminator)

    def _add_op(self, op: Operation) -> None:
        if (rule := RULES.get(op.name)) is None:
            dialect = op.spec.dialect
            raise NotHloError(
                "has no form in HLO", _LOWER_FIRST if dialect.startswith("tf") else _REMEDIES.get(dialect, "")
            )
        self._metadata, self.frontend_attributes = _metadata_of(op), _frontend_attributes_of(op)
        sharding, first = shardings.sharding_in(op.attributes), len(self._instructions)
        made = rule(self, op)
        if isinstance(made, list):
            self.bind(op.results, made)
            return
        if len(self._instructions) > first:  # An op that only forwards its operand says nothing about that.
            self.annotate(made, sharding)
        self.bind(op.results, [made] if len(op.results) == 1 else self.members(made))

    def annotate(self, instruction: Instruction, sharding: Sharding | None) -> None:
        """Give it the sharding, and the frontend attributes of the op."""
        instruction.sharding = shardings.fitted(sharding, instruction.shape)
        instruction.fields.insert(-1, fields.frontend_attributes(self.frontend_attributes))

    def finish(self, name: str, root: Instruction) -> Computation:
        # XLA, too, lists first the parameters that nothing uses.
        used = {operand for instruction in self._instructions for operand in instruction.operands}
        unused = dict.fromkeys([each for each in self._parameters if each not in used and each is not root])
        instructions = [*unused, *[each for each in self._instructions if each not in unused]]
        number = len(self.parts.computations) + 1
        computation = Computation(number, f"{identifier(name)}.{number}", instructions, self._parameters, root)
        self.parts.computations.append(computation)
        return computation

    def region(self, region: Region, name: str) -> Computation:
        """The computation of a region that gets a parameter for each argument, and nothing else."""
        if any(constant_tensor(value) is None for value in region.captures()):
            raise NotHloError("uses a value from outside its region, which in HLO only a loop or a branch can")
        inner, arguments = Builder(self.parts), region.entry.arguments
        inner.bind(arguments, [inner.parameter(shape_of(argument.type)) for argument in arguments])
        return inner.finish(name, inner.pack(inner.add_block(region.entry)))


def _dense(value: ElementsAttr) -> DenseElementsAttr:
    if isinstance(value, DenseElementsAttr):
        return value
    from tfx_opt.numerics.constants import to_array, to_constant
    from tfx_opt.numerics.errors import KernelError, UnsupportedError

    try:
        return _dense(to_constant(to_array(value), value.type.element))
    except (KernelError, UnsupportedError) as error:
        raise NotHloError(str(error)) from None


def _metadata_of(op: Operation) -> Field:
    """An importer records a node's op as a name that ends in a colon."""
    names = [part.name for part in op.location.walk() if isinstance(part, NameLoc)]
    if not names:
        return fields.NOTHING
    op_type = next((name.removesuffix(":") for name in names if name.endswith(":")), "")
    return fields.metadata(op_type, node_name(op.location) or "")


def _frontend_attributes_of(op: Operation) -> dict[str, str]:
    given = op.get_attr("mhlo.frontend_attributes", DictAttr)
    entries = given.to_dict() if given else {}
    return {key: value.value if isinstance(value, StringAttr) else str(value) for key, value in entries.items()}
