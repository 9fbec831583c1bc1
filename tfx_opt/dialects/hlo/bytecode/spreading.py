"""Between an op's attributes in StableHLO and its fields in `vhlo`.

There, an attribute that has fields is spread out, a list is a tensor, a symbol is a string, and none is left out.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tfx_opt.dialects.hlo.ops import attributes as hlo
from tfx_opt.ir import (
    FALSE,
    I1,
    I32,
    I64,
    TRUE,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DenseElementsAttr,
    DictAttr,
    IntegerAttr,
    IntegerType,
    Operation,
    StringAttr,
    SymbolRefAttr,
    TensorType,
    Type,
    TypeAttr,
    to_attribute,
)
from tfx_opt.ir.elements import pack
from tfx_opt.ir.spec import OpSpec
from tfx_opt.ir.types import NoneType
from tfx_opt.shapes.dims import MAX_RANK

Fields = dict[str, Attribute]

ABSENT = TypeAttr(NoneType())
"""Each field of the algorithm of a product that has none."""


def tensor_of(values: tuple[int, ...], element: IntegerType = I64, *more_sizes: int) -> DenseElementsAttr:
    """With `more_sizes`, each value fills a row."""
    type = TensorType((len(values), *more_sizes), element)
    return DenseElementsAttr(type, pack(values[:1] if more_sizes else values, element))


NO_NUMBERS, NO_ITEMS, NO_TEXT = tensor_of(()), ArrayAttr(()), StringAttr("")
_DEFAULT_PRECISION = hlo.Precision("DEFAULT")

_WITH_CHANNELS = "all_gather all_reduce all_to_all collective_broadcast collective_permute recv reduce_scatter send"
_GROUPS: list[tuple[str, str, Any]] = [
    ("convolution dynamic_conv", "dimension_numbers", hlo.ConvDimensions),
    ("gather dynamic_gather", "dimension_numbers", hlo.GatherDimensions),
    ("scatter", "scatter_dimension_numbers", hlo.ScatterDimensions),
    ("dot_general", "dot_dimension_numbers", hlo.DotDimensions),
    ("dot_general", "algorithm", hlo.DotAlgorithm),
    (_WITH_CHANNELS, "channel_handle", hlo.ChannelHandle),
]
"""Ops, and the name and the class of an attribute of theirs that is spread out."""
_RENAMED = {"handle": "channel_id", "type": "channel_type"}
_SYMBOLS = ("callee", "decomposition", "called_computations")

_DEFAULTS: dict[str, Attribute] = {
    name: value
    for names, value in {
        "has_side_effect indices_are_sorted is_host_transfer is_stable lower unique_indices": FALSE,
        "use_global_device_ids": FALSE,
        "backend_config infeed_config outfeed_config sym_visibility": NO_TEXT,
        "arg_attrs called_computations layout output_operand_aliases res_attrs": NO_ITEMS,
        "operand_layouts result_layouts": NO_ITEMS,
        "known_expanding_dimensions known_nonexpanding_dimensions source_target_pairs": NO_NUMBERS,
        "api_version": IntegerAttr(1, I32),
        "compare_type": hlo.ComparisonType("NOTYPE"),
        "composite_attributes": DictAttr(),
        "dimension": IntegerAttr(-1),
        "precision_config": ArrayAttr((_DEFAULT_PRECISION, _DEFAULT_PRECISION)),
        "result_accuracy": hlo.ResultAccuracy(mode=hlo.ResultAccuracyMode("DEFAULT")),
        "version": IntegerAttr(0),
    }.items()
    for name in names.split()
}

_WINDOW_DEFAULTS: dict[str, Callable[[int], DenseElementsAttr]] = {
    **dict.fromkeys(
        ["base_dilations", "lhs_dilation", "rhs_dilation", "window_dilations", "window_dimensions", "window_strides"],
        lambda rank: tensor_of((1,) * rank),
    ),
    "window_reversal": lambda rank: tensor_of((0,) * rank, I1),
    "padding": lambda rank: tensor_of((0,) * rank, I64, 2),
}
"""By the rank of the window."""


def _groups_of(spec: OpSpec) -> list[tuple[str, Any]]:
    op = spec.name.partition(".")[2]
    return [(name, made) for ops, name, made in _GROUPS if op in ops.split()]


# From `vhlo`


def gathered(spec: OpSpec, fields: Mapping[str, Attribute]) -> Fields:
    """The attributes of the op. It raises a `ValueError` for a field of the wrong kind."""
    left, attributes = dict(fields), {}
    for name, made in _groups_of(spec):
        parts = {part: left.pop(_RENAMED.get(part, part), ABSENT) for part in made.layout.fields}
        given = {part: _plain(field) for part, field in parts.items() if field is not ABSENT}
        if given and given != {"handle": 0}:
            if made is hlo.ChannelHandle:
                given.setdefault("type", 0)  # Only a transfer keeps it.
            try:
                attributes[name] = made(**given)
            except TypeError as error:
                raise ValueError(str(error)) from None
    for name, value in left.items():
        if name in spec.attributes and not _is_default(spec, name, value, fields):
            attributes[name] = _as_attribute(spec, name, value)
    return attributes


def _plain(field: Attribute) -> object:
    if isinstance(field, IntegerAttr):
        return bool(field.value) if field.type is I1 else field.value
    return field.value if isinstance(field, TypeAttr) else _numbers(field)


def _numbers(field: Attribute, element: Type = I64) -> tuple[int, ...]:
    if not isinstance(field, DenseElementsAttr) or field.type.element is not element or field.size > MAX_RANK:
        raise ValueError(f"expected a short list of {element}")
    return tuple(field.ints())


def _is_default(spec: OpSpec, name: str, value: Attribute, fields: Mapping[str, Attribute]) -> bool:
    declared = spec.attributes[name]
    if not declared.optional and declared.default is None:
        return False
    if name in _WINDOW_DEFAULTS and name != "window_dimensions":
        usual = _WINDOW_DEFAULTS[name](1).data
        return isinstance(value, DenseElementsAttr) and value.data in (usual, b"")
    if name in ("operand_layouts", "result_layouts"):
        return fields.get("operand_layouts") is fields.get("result_layouts") is NO_ITEMS
    if name == "precision_config" and isinstance(value, ArrayAttr):
        return all(each is _DEFAULT_PRECISION for each in value)
    if name == "version":
        return isinstance(value, IntegerAttr) and value.value == 0
    if name == "backend_config" and value is DictAttr():
        return True
    return value is _DEFAULTS.get(name) or (name == "source_target_pairs" and getattr(value, "size", 1) == 0)


def _as_attribute(spec: OpSpec, name: str, field: Attribute) -> Attribute:
    constraint = spec.attributes[name].constraint
    if name in _SYMBOLS:
        return _as_symbols(field)
    if name == "use_global_device_ids" and field is TRUE:
        return UNIT
    if constraint.kind is DenseArrayAttr and constraint.type is not None:
        return DenseArrayAttr(constraint.type, _numbers(field, constraint.type))
    return field


def _as_symbols(field: Attribute) -> Attribute:
    if isinstance(field, ArrayAttr):
        return ArrayAttr(tuple(map(_as_symbols, field)))
    return SymbolRefAttr(field.value) if isinstance(field, StringAttr) else field


# To `vhlo`


def spread(op: Operation) -> Fields:
    """The fields that the op's own attributes give."""
    fields = {name: value for name, value in op.attributes.items() if name in op.spec.attributes}
    for name, made in _groups_of(op.spec):
        if (group := fields.pop(name, None)) is not None:
            fields |= {_RENAMED.get(part, part): _as_field(getattr(group, part)) for part in made.layout.fields}
    if "use_global_device_ids" in fields:
        fields["use_global_device_ids"] = TRUE
    if op.name not in ("stablehlo.send", "stablehlo.recv"):
        fields.pop("channel_type", None)
    return fields


def _as_field(part: tuple[int, ...] | int | Type) -> Attribute:
    return tensor_of(part) if isinstance(part, tuple) else to_attribute(part)


def default_field(op: Operation, name: str) -> Attribute | None:
    """What stands for an attribute that the op leaves out."""
    if name in _WINDOW_DEFAULTS:
        layout = op.attributes.get("dimension_numbers")
        if isinstance(layout, hlo.ConvDimensions):
            return _WINDOW_DEFAULTS[name](len(layout.input_spatial_dimensions))
        return _WINDOW_DEFAULTS[name](op.operands[0].type.rank or 0)
    if name in hlo.DotAlgorithm.layout.fields:
        return ABSENT
    if name.endswith("batching_dims"):
        return NO_NUMBERS
    return IntegerAttr(0) if name == "channel_id" else _DEFAULTS.get(name)
