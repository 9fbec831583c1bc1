"""The parts of formats that are written `custom<Name>(...)`. Their rules are in grammar/hlo.lark."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from tfx_opt.dialects.hlo.ops.attributes import CLASSES, DotDimensions, Precision
from tfx_opt.dialects.hlo.ops.notation import spell_convolution
from tfx_opt.dialects.hlo.ops.values import attribute_for, value_of
from tfx_opt.ir import (
    I1,
    I32,
    I64,
    ArrayAttr,
    ComplexType,
    FunctionType,
    IntegerAttr,
    Operation,
    TensorType,
    Type,
)
from tfx_opt.ir.attribute_access import Attributes
from tfx_opt.ir.spec import OpSpec
from tfx_opt.ir.types import TupleType
from tfx_opt.text.assembly.elements import Body, Element, FunctionalType, Parsed, Values
from tfx_opt.text.hooks import DIRECTIVES
from tfx_opt.text.literals import scalar_value
from tfx_opt.text.printer import Printer
from tfx_opt.text.reader import Reader
from tfx_opt.text.structured import read_fields


class _Attributes(Element):
    """Writes the attributes that it is given, in a notation of its own."""

    def __init__(self, spec: OpSpec, *names: str) -> None:
        self.spec = spec
        self.attributes = names

    def give(self, parsed: Parsed, *values: Any) -> None:
        for name, value in zip(self.attributes, values):
            parsed.attributes[name] = attribute_for(self.spec.name, name, value)

    def of(self, op: Operation) -> list[Any]:
        return [value_of(op, name) for name in self.attributes]

    def is_needed(self, op: Operation, values: Values) -> bool:
        return any(name in op.attributes for name in self.attributes)


def _ints(reader: Reader, tokens: Sequence[str]) -> list[int]:
    return [scalar_value(reader, token, I64) for token in tokens]


@DIRECTIVES("ExponentMantissa")
class ExponentMantissa(_Attributes):
    rule = "keyword"

    def read(self, reader: Reader, parsed: Parsed, child: str) -> None:
        if not (widths := re.fullmatch(r"e([0-9]{1,99})m([0-9]{1,99})", child)):
            raise ValueError(f"expected exponent mantissa in format e#m#, saw {child}")
        for part, digits in zip(("exponent", "mantissa"), widths.groups()):
            if I32.wrap(int(digits)) != int(digits):
                raise ValueError(f"unable to parse {part} '{digits}'")
        self.give(parsed, *[IntegerAttr(int(digits), I32) for digits in widths.groups()])

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return "e{}m{}".format(*self.of(op))


@DIRECTIVES("Precisions")
class Precisions(_Attributes):
    rule = "keyword_list"
    _FAILURE = (
        "failed to parse StableHLO_PrecisionAttr parameter 'value' which is to be a `::mlir::stablehlo::Precision`"
    )

    def read(self, reader: Reader, parsed: Parsed, child: Sequence[str]) -> None:
        words = Precision.layout.fields["value"].cases
        if not words.keys() >= set(child):
            raise ValueError(f"expected ::mlir::stablehlo::Precision to be one of: {', '.join(words)}", self._FAILURE)
        self.give(parsed, child)

    def complaint(self, has_begun: bool) -> str | None:
        return self._FAILURE if has_begun else None

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return f"[{', '.join(*self.of(op))}]"


@DIRECTIVES("SliceRanges")
class SliceRanges(_Attributes):
    """`[start:limit, start:limit:stride]`"""

    rule = "slice_ranges"

    def read(self, reader: Reader, parsed: Parsed, child: Sequence[Sequence[str | None]]) -> None:
        self.give(parsed, *[_ints(reader, [each[part] or "1" for each in child]) for part in range(3)])

    def fits(self, printer: Printer, op: Operation, values: Values) -> bool:
        return len(set(map(len, self.of(op)))) == 1

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        ranges = [f"{start}:{limit}" + f":{stride}" * (stride != 1) for start, limit, stride in zip(*self.of(op))]
        return f"[{', '.join(ranges)}]"


@DIRECTIVES("DotDimensions")
class DotAxes(_Attributes):
    rule = "dot_dimensions"

    def read(self, reader: Reader, parsed: Parsed, child: Sequence[Sequence[Sequence[str]] | None]) -> None:
        self.give(parsed, DotDimensions(*[_ints(reader, axes) for pair in child for axes in pair or ((), ())]))

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        (numbers,) = self.of(op)
        lhs, rhs = list(numbers.lhs_batching_dimensions), list(numbers.rhs_batching_dimensions)
        batching = f"batching_dims = {lhs} x {rhs}, " if lhs or rhs else ""
        lhs, rhs = list(numbers.lhs_contracting_dimensions), list(numbers.rhs_contracting_dimensions)
        return f"{batching}contracting_dims = {lhs} x {rhs}"


@DIRECTIVES("ConvolutionLayouts")
class ConvolutionLayouts(_Attributes):
    rule = "convolution_layouts"

    def read(self, reader: Reader, parsed: Parsed, child: str) -> None:
        self.give(parsed, read_fields(reader, CLASSES["conv"][self.spec.dialect].layout, child))

    def fits(self, printer: Printer, op: Operation, values: Values) -> bool:
        return bool(self.spell(printer, op, values))

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return spell_convolution(self.of(op)[0].layouts) or ""


@DIRECTIVES("Window")
class Window(_Attributes):
    """A dictionary of lists, under shorter names than the attributes have."""

    rule = "dictionary"
    _KEYS = ("stride", "pad", "lhs_dilate", "rhs_dilate", "reverse")

    def read(self, reader: Reader, parsed: Parsed, child: Attributes) -> None:
        names = dict(zip(self._KEYS, self.attributes))
        for key, written in child.items():
            if key not in names:
                raise ValueError(f"expected one of {', '.join(names)} in the window, but found '{key}'")
            value = self._pairs(written) if key == "pad" else self._numbers(key, written)
            if key == "reverse" and not set(value) <= {0, 1}:
                raise ValueError("expected true or false for each of 'reverse'")
            parsed.attributes[names[key]] = attribute_for(self.spec.name, names[key], value)

    def _pairs(self, written: Any) -> list[Any]:
        rows = [self._numbers("pad", row) for row in written] if isinstance(written, ArrayAttr) else [[]]
        if any(len(row) != 2 for row in rows):
            raise ValueError("expected pairs of integers for 'pad'")
        return rows

    def _numbers(self, key: str, written: Any) -> list[Any]:
        items: Sequence[Any] = written.elements if isinstance(written, ArrayAttr) else [None]
        if not all(isinstance(item, IntegerAttr) and item.type in (I1, I64) for item in items):
            raise ValueError(f"expected a list of integers for '{key}'")
        return [item.value for item in items]

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        entries = []
        for key, value in zip(self._KEYS, self.of(op)):
            if value is not None:
                if key == "reverse" and self.spec.dialect == "stablehlo":
                    value = map(bool, value)
                entries.append(f"{key} = {list(map(list, value)) if key == 'pad' else list(value)}".lower())
        return f"{{{', '.join(entries)}}}"


# Types


class _ShortType(FunctionalType):
    """Types from which those of all operands and results follow, or else a function type."""

    rule = "types"

    def __init__(self, spec: OpSpec, *_: str) -> None:
        super().__init__(spec.operands, spec.results)

    def expand(self, types: Sequence[Type]) -> FunctionType:
        """Raises a ValueError for types that stand for none."""
        raise NotImplementedError

    def shorten(self, op: Operation) -> Sequence[Type]:
        return op.result_types

    def read(self, reader: Reader, parsed: Parsed, child: Any) -> None:
        type = child[0] if len(child) == 1 and isinstance(child[0], FunctionType) else self.expand(child)
        count = sum(map(len, parsed.names.values()))
        if count != len(type.inputs):
            counts = f"got {count} operands and {len(type.inputs)} types"
            raise ValueError(f"number of operands and types do not match: {counts}")
        super().read(reader, parsed, type)

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        short = self.shorten(op)
        is_enough = self.expand(short) is FunctionType(tuple(op.operand_types), tuple(op.result_types))
        return printer.show.join(short) if is_enough else super().spell(printer, op, values)


@DIRECTIVES("ComplexType")
class ComplexResult(_ShortType):
    def expand(self, types: Sequence[Type]) -> FunctionType:
        result = types[0]
        if len(types) != 1 or not isinstance(result, TensorType) or not isinstance(result.element, ComplexType):
            raise ValueError("expected tensor with complex element type")
        return FunctionType((result.with_element(result.element.part),) * 2, (result,))


@DIRECTIVES("SelectType")
class SelectType(_ShortType):
    def expand(self, types: Sequence[Type]) -> FunctionType:
        if len(types) != 2:
            raise ValueError("expected functional type or list of two types")
        return FunctionType((*types, types[1]), (types[1],))

    def shorten(self, op: Operation) -> Sequence[Type]:
        return op.operand_types[:2]


@DIRECTIVES("TupleType")
class TupleResult(_ShortType):
    def expand(self, types: Sequence[Type]) -> FunctionType:
        if len(types) != 1 or not isinstance(types[0], TupleType):
            raise ValueError("expected tuple type")
        return FunctionType(types[0].members, (types[0],))


@DIRECTIVES("PairwiseTypes")
class PairwiseTypes(_ShortType):
    def expand(self, types: Sequence[Type]) -> FunctionType:
        return FunctionType(tuple(types), tuple(types))

    def complaint(self, has_begun: bool) -> str | None:
        return "expected type list"


@DIRECTIVES("Region")
class WholeRegion(Body):
    """StableHLO's parser does not supply a terminator, so even an empty one is written."""

    def __init__(self, spec: OpSpec, name: str) -> None:
        super().__init__([region.name for region in spec.regions].index(name))

    def print(self, printer: Printer, op: Operation) -> None:
        printer.region(op.regions[self.index])


@DIRECTIVES("NoOperands")
class NoOperands(Element):
    """`()`, for an op that has no operands."""

    rule = '["(" ")"]'
    has_child = False
    brings_space = True

    def __init__(self, spec: OpSpec, *_: str) -> None:
        pass

    def spell(self, printer: Printer, op: Operation, values: Values) -> str:
        return "" if op.operands else "()"
