"""Renames `stablehlo` to `mhlo` or back: ops, their attributes, and the types of tokens and bounded tensors."""

from __future__ import annotations

from collections.abc import Callable

from tfx_opt.dialects.hlo.ops.attributes import in_dialect
from tfx_opt.dialects.hlo.ops.table import facts_of, short_name
from tfx_opt.dialects.hlo.ops.types import TOKENS
from tfx_opt.dialects.hlo.ops.values import attribute_for, value_of
from tfx_opt.ir import ArrayAttr, Attribute, DictAttr, FunctionType, Operation, TensorType, Type, TypeAttr
from tfx_opt.ir.attribute_access import Attributes, freeze
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.types import TupleType


def to_mhlo(root: Operation) -> list[Operation]:
    """Rename the `stablehlo` ops inside `root`. Returns those that have no twin, which stay."""
    return _Renaming("stablehlo", "mhlo").run(root)


def to_stablehlo(root: Operation) -> list[Operation]:
    """Rename the `mhlo` ops inside `root`. Returns those that StableHLO cannot express, which stay."""
    return _Renaming("mhlo", "stablehlo").run(root)


class _Renaming:
    def __init__(self, source: str, target: str) -> None:
        self._source = source
        self._target = target
        self._types: dict[Type, Type] = {TOKENS[source]: TOKENS[target]}
        self._attributes: dict[tuple[str, int], tuple[Attributes, Attributes | None]] = {}

    def run(self, root: Operation) -> list[Operation]:
        left = []
        for op in root.walk(post_order=True):
            self._retype(op)
            if op.spec.dialect == self._source and not self._rename(op):
                left.append(op)
        for op in left:  # It keeps its terminators.
            for region in op.regions:
                for block in region.blocks:
                    if block.last is not None and block.last.name == f"{self._target}.return":
                        rename(block.last, f"{self._source}.return", block.last.attributes)
        return left

    def _retype(self, op: Operation) -> None:
        arguments = [argument for region in op.regions for block in region.blocks for argument in block.arguments]
        for value in (*op.results, *arguments):
            if (type := self._type(value.type)) is not value.type:
                value.set_type(type)
        if signature := op.get_attr("function_type", TypeAttr):
            op.set_attr("function_type", self._type(signature.value))

    def _type(self, type: Type) -> Type:
        if type not in self._types:
            self._types[type] = _map_type(type, self._type, self._target)
        return self._types[type]

    def _rename(self, op: Operation) -> bool:
        name = f"{self._target}.{short_name(op)}"
        if "twin" not in facts_of(f"mhlo.{short_name(op)}"):
            return False
        if (key := (name, id(op.attributes))) not in self._attributes:  # Holding them keeps their id from being reused.
            self._attributes[key] = op.attributes, self._attributes_for(op, name)
        if (attributes := self._attributes[key][1]) is not None:
            rename(op, name, attributes)
        return attributes is not None

    def _attributes_for(self, op: Operation, twin: str) -> Attributes | None:
        """None if the op has one of its own that its twin lacks."""
        declared, renamed = spec_for(twin).attributes, {}
        for name, attribute in op.attributes.items():
            own = op.spec.attributes.get(name)
            if own is None or (name in declared and own.constraint is declared[name].constraint):
                renamed[name] = attribute if name == "value" else self._attribute(attribute)
            elif name not in declared:
                if attribute is not own.default:
                    return None
            elif isinstance(attribute, ArrayAttr) or hasattr(attribute, "layout"):
                renamed[name] = self._attribute(attribute)
            else:
                renamed[name] = attribute_for(twin, name, value_of(op, name))
        return freeze(renamed)

    def _attribute(self, attribute: Attribute) -> Attribute:
        if isinstance(attribute, ArrayAttr | DictAttr):
            return attribute.with_children(list(map(self._attribute, attribute.children())))
        return in_dialect(attribute, self._target)


def _map_type(type: Type, convert: Callable[[Type], Type], dialect: str) -> Type:
    match type:
        case TensorType(encoding=Attribute() as encoding):
            return TensorType(type.shape, type.element, in_dialect(encoding, dialect))
        case TupleType():
            return TupleType(tuple(map(convert, type.members)))
        case FunctionType():
            return FunctionType(tuple(map(convert, type.inputs)), tuple(map(convert, type.results)))
    return type


def rename(op: Operation, name: str, attributes: Attributes) -> Operation:
    """Put another op in its place, which adopts its results, so their uses stay as they are."""
    spec = spec_for(name)
    twin = (spec.op_class or Operation)(spec, list(op.operands), (), attributes, op.location, op.origin)
    twin.set_results(op.results)
    if op.regions:
        twin.set_regions(op.regions)
    twin.move_before(op)
    op.set_results(())
    op.erase()
    return twin
