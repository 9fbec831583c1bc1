"""Reads a portable artifact. Attributes and types are decoded straight into StableHLO's, and then the ops follow."""

from __future__ import annotations

from tfx_opt.dialects.hlo.bytecode import fields
from tfx_opt.dialects.hlo.bytecode.spreading import gathered
from tfx_opt.dialects.hlo.bytecode.versions import NEWEST, OLDEST, VERSIONS, Release, spell_release
from tfx_opt.dialects.hlo.ops.types import TOKEN
from tfx_opt.dialects.hlo.transforms.twins import rename
from tfx_opt.dialects.quant.bytecode import per_axis, per_tensor
from tfx_opt.formats.bytecode import builtin
from tfx_opt.formats.bytecode.encodings import Decoders, Encoding
from tfx_opt.formats.bytecode.entries import Entry
from tfx_opt.ir import (
    FALSE,
    I1,
    I32,
    TRUE,
    ArrayAttr,
    Attribute,
    DictAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Operation,
    Region,
    StringAttr,
    SymbolRefAttr,
    Type,
    TypeAttr,
)
from tfx_opt.ir.attribute_access import Attributes, freeze
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.spec import OpSpec
from tfx_opt.ir.types import INDEX, MemRefType, NoneType, OpaqueType

CAST = "builtin.unrealized_conversion_cast"

_TOO_NEW = f"export it again, for a release of StableHLO up to {spell_release(NEWEST)}"

STRUCTURE_CODES = {
    "comparison_direction": 3,
    "comparison_type": 4,
    "fft_type": 7,
    "output_operand_alias": 10,
    "precision": 11,
    "rng_algorithm": 12,
    "rng_distribution": 13,
    "transpose": 16,
    "type_extensions": 18,
    "result_accuracy_mode": 19,
    "result_accuracy": 20,
}

_FIRST_FLOATS = ("bf16", "f16", "f32", "f64", "f8E4M3FN", "f8E5M2")
SIMPLE_TYPES: dict[Type, tuple[int, Release]] = {
    I1: (0, OLDEST),
    **{FloatType(name): (code, OLDEST) for code, name in enumerate(_FIRST_FLOATS, 2)},
    INDEX: (9, OLDEST),
    **{IntegerType(width): (code, OLDEST) for code, width in enumerate((4, 8, 16, 32, 64), 10)},
    **{IntegerType(width, "ui"): (code, OLDEST) for code, width in enumerate((4, 8, 16, 32, 64), 15)},
    TOKEN: (22, OLDEST),
    OpaqueType("!shape.witness"): (26, OLDEST),
    FloatType("f8E4M3FNUZ"): (27, (0, 10, 0)),
    FloatType("f8E5M2FNUZ"): (28, (0, 10, 0)),
    FloatType("f8E4M3B11FNUZ"): (29, (0, 11, 0)),
    IntegerType(2): (31, (1, 2, 0)),
    IntegerType(2, "ui"): (32, (1, 2, 0)),
    NoneType(): (33, (1, 6, 0)),
    FloatType("tf32"): (34, (1, 6, 0)),
    FloatType("f8E4M3"): (35, (1, 7, 0)),
    FloatType("f8E3M4"): (36, (1, 7, 0)),
    FloatType("f4E2M1FN"): (37, (1, 8, 0)),
    FloatType("f6E2M3FN"): (38, (1, 8, 0)),
    FloatType("f6E3M2FN"): (39, (1, 8, 0)),
    FloatType("f8E8M0FNU"): (40, (1, 8, 0)),
}
"""The code of each type that has no parts, and the release that added it."""


def _mesh_groups(entry: Entry) -> Attribute:
    mesh = entry.attribute()
    mesh = SymbolRefAttr(mesh.value) if isinstance(mesh, StringAttr) else mesh
    return fields.mesh_groups(mesh, entry.attribute_of(ArrayAttr))


_ATTRIBUTES: Decoders = {
    **{code: fields.decoder(name, "stablehlo") for name, code in STRUCTURE_CODES.items()},
    1: builtin.array,
    2: lambda entry: entry.pick((FALSE, TRUE), "boolean"),
    5: lambda entry: IntegerAttr(entry.number(), I32),
    6: builtin.dictionary,
    8: builtin.floating,
    9: builtin.integer,
    14: lambda entry: StringAttr(entry.string()),
    15: builtin.dense,
    17: lambda entry: TypeAttr(entry.type()),
    21: fields.sub_axis,
    22: lambda entry: fields.axis(entry.name(), entry.attribute() if entry.number() else None),
    23: _mesh_groups,
    24: lambda entry: fields.mesh_axis(entry.name(), entry.signed()),
    25: lambda entry: fields.mesh(entry.attribute_of(ArrayAttr), entry.optional_attribute()),
}

_TYPES: Decoders = {
    **{code: builtin.always(type) for type, (code, _) in SIMPLE_TYPES.items()},
    1: builtin.complex_type,
    8: builtin.function_type,
    20: builtin.tensor_type,
    21: lambda entry: builtin.tensor_type(entry, entry.attribute()),
    23: builtin.tuple_type,
    24: per_tensor,
    25: builtin.unranked_tensor_type,
    30: per_axis,
    41: lambda entry: MemRefType(entry.shape(), builtin.element_type(entry)),
    42: fields.future,
}


def to_stablehlo(file: Region) -> None:
    known: dict[tuple[OpSpec, int, Attribute | None], tuple[Attributes, Attributes]] = {}
    for op in list(file.walk()):
        if op.spec.dialect == "vhlo":
            spec = _spec_of(op)
            if (key := (spec, id(op.attributes), op.properties)) not in known:
                known[key] = op.attributes, _attributes(op, spec)  # Holding them keeps their id from being reused.
            rename(op, spec.name, known[key][1])
        elif op.name == CAST and op.operand_types == op.result_types and not set(op.operands) & set(op.results):
            op.replace_with(op.operands)  # It stood between `vhlo` and another dialect.


def _spec_of(op: Operation) -> OpSpec:
    version = VERSIONS.get(op.name.partition(".")[2])
    if version is None:
        raise op.error("is not known").hint(_TOO_NEW)
    ends_function = version.op == "return" and op.parent is not None and op.parent.name == "func.func"
    return spec_for(f"{'func' if ends_function or version.op in ('func', 'call') else 'stablehlo'}.{version.op}")


def _attributes(op: Operation, spec: OpSpec) -> Attributes:
    own = op.properties.to_dict() if isinstance(op.properties, DictAttr) else {}
    try:
        return freeze(op.attributes | gathered(spec, own))
    except ValueError as error:
        raise op.error(f"has an attribute that makes no sense: {error}") from None


Encoding(
    "vhlo",
    attributes=_ATTRIBUTES,
    types=_TYPES,
    properties={name: " ".join(version.fields) for name, version in VERSIONS.items()},
    finish=to_stablehlo,
    advice=_TOO_NEW,
)
