"""Decodes the attributes and types of `stablehlo`, `mhlo` and `chlo`."""

from __future__ import annotations

from tfx_opt.dialects.hlo.bytecode import fields
from tfx_opt.dialects.hlo.ops.types import MHLO_TOKEN, TOKEN
from tfx_opt.formats.bytecode.builtin import always
from tfx_opt.formats.bytecode.encodings import Decoders, Encoding
from tfx_opt.formats.bytecode.entries import Entry
from tfx_opt.ir import ArrayAttr, Attribute, Type
from tfx_opt.ir.types import OpaqueType

_OF_TWINS = """
    channel_handle comparison_direction comparison_type conv dot fft_type gather precision rng_algorithm
    rng_distribution scatter transpose type_extensions
"""


def _in_order(dialect: str, names: str, first_code: int) -> Decoders:
    return {code: fields.decoder(name, dialect) for code, name in enumerate(names.split(), first_code)}


def _optional(entry: Entry) -> Attribute | None:
    return entry.attribute() if entry.boolean() else None


def _bundle(entry: Entry) -> Type:
    return OpaqueType(f"!mhlo.async_bundle<{', '.join(map(str, entry.many(entry.type)))}>")


Encoding(
    "stablehlo",
    attributes={
        **_in_order("stablehlo", _OF_TWINS, 1),
        **_in_order("stablehlo", "output_operand_alias dot_algorithm result_accuracy_mode result_accuracy", 14),
        18: lambda entry: fields.mesh_groups(entry.attribute(), entry.many(entry.attribute)),
        19: fields.sub_axis,
        20: lambda entry: fields.axis(entry.string(), _optional(entry)),
        21: lambda entry: fields.mesh_axis(entry.string(), entry.signed()),
        22: lambda entry: fields.mesh(entry.attribute_of(ArrayAttr), _optional(entry)),
    },
    types={0: always(TOKEN), 1: fields.future},
)
Encoding(
    "mhlo",
    attributes={
        **_in_order("mhlo", _OF_TWINS, 1),
        **_in_order("mhlo", "kind fusion_kind output_operand_alias result_accuracy_mode result_accuracy", 14),
    },
    types={0: always(MHLO_TOKEN), 1: _bundle},
)
Encoding("chlo", attributes=_in_order("chlo", "comparison_direction comparison_type", 0))
