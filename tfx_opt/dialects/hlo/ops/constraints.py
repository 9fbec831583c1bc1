"""Builds constraints from the short forms in the op table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from tfx_opt.dialects.hlo.ops.attributes import CLASSES, MhloRaggedDotDimensions, RaggedDotDimensions, in_dialect
from tfx_opt.dialects.hlo.ops.types import TOKENS, bounds_of
from tfx_opt.dialects.quant.types import UniformType
from tfx_opt.ir import (
    DYNAMIC,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DenseElementsAttr,
    DictAttr,
    ElementsAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    TensorType,
    Type,
)
from tfx_opt.ir import constraints as common
from tfx_opt.ir.spec import AttrConstraint, TypeConstraint
from tfx_opt.ir.types import COMPLEX64, COMPLEX128, F32, F64, I1, I32, I64, INDEX, UI32, UI64, OpaqueType, TupleType

_WIDTHS = (2, 4, 8, 16, 32, 64)
_SIGNLESS = frozenset([IntegerType(width) for width in _WIDTHS])
_UNSIGNED = frozenset([IntegerType(width, "ui") for width in _WIDTHS])
_MOST_INTS = 1 << 20  # An attribute's splat is expanded when it is read.

ELEMENTS: dict[str, Callable[[Type], bool]] = {
    "bool": lambda type: type is I1,
    "integer": lambda type: type in _SIGNLESS or type in _UNSIGNED,
    "signless": lambda type: type in _SIGNLESS,
    "unsigned": lambda type: type in _UNSIGNED,
    "index": lambda type: type is INDEX,
    "i32": lambda type: type is I32,
    "ui32": lambda type: type is UI32,
    "ui64": lambda type: type is UI64,
    "float": lambda type: isinstance(type, FloatType) and type.width in (4, 6, 8, 16, 32, 64),
    "f32/f64": lambda type: type in (F32, F64),
    "complex": lambda type: type in (COMPLEX64, COMPLEX128),
    "quantized": lambda type: isinstance(type, UniformType) and type.axis is None,
    "per-axis": lambda type: isinstance(type, UniformType) and type.axis is not None,
}
_ELEMENT_WORDS = {"signless": "signless integer", "unsigned": "unsigned integer", "per-axis": "per-axis quantized"}


def _is_static_or_bounded(type: Type) -> bool:
    unknown = [axis for axis, size in enumerate(type.shape or ()) if size == DYNAMIC]
    bounds = dict(enumerate(bounds_of(type) or ()))
    return type.has_static_shape or (len(unknown) == 1 and bounds.get(unknown[0], DYNAMIC) != DYNAMIC)


SHAPES: dict[str, tuple[str, Callable[[Type], bool]]] = {
    "any": ("tensor", lambda type: True),
    "ranked": ("ranked tensor", lambda type: type.shape is not None),
    "static": ("statically shaped tensor", lambda type: type.has_static_shape),
    "bounded": ("statically shaped or single bounded dimension tensor", _is_static_or_bounded),
    "0D": ("0D tensor", lambda type: type.rank == 0),
    "1D": ("1D tensor", lambda type: type.rank == 1),
    "static-1D": ("statically shaped 1D tensor", lambda type: type.rank == 1 and type.has_static_shape),
    "static-2D": ("statically shaped 2D tensor", lambda type: type.rank == 2 and type.has_static_shape),
}

_TOKEN = TypeConstraint("token", lambda type: type in TOKENS.values())
_WITHOUT_ELEMENTS = {
    "token": _TOKEN,
    "bundle": TypeConstraint(
        "async bundle", lambda type: isinstance(type, OpaqueType) and type.text.startswith("!mhlo.async_bundle")
    ),
    "tuple": TypeConstraint(
        "nested tuple of tensors and tokens", lambda type: isinstance(type, TupleType) and _is_held(type)
    ),
}


def _is_held(type: Type) -> bool:
    if isinstance(type, TupleType):
        return all(map(_is_held, type.members))
    return _TOKEN.accepts(type) or (
        isinstance(type, TensorType) and any(is_in(type.element) for is_in in ELEMENTS.values())
    )


@cache
def type_constraint(form: str) -> TypeConstraint:
    """Alternatives with `|` between them. A tensor is a kind of shape and sets of elements: "ranked float complex"."""
    if "|" in form:
        parts = [type_constraint(part) for part in form.split("|")]
        description = " or ".join([part.description for part in parts])
        return TypeConstraint(description, lambda type: any(part.accepts(type) for part in parts))
    if form in _WITHOUT_ELEMENTS:
        return _WITHOUT_ELEMENTS[form]
    shape, *names = form.split()
    (tensor, has_shape), tests = SHAPES[shape], [ELEMENTS[name] for name in names]
    return TypeConstraint(
        f"{tensor} of {' or '.join([_ELEMENT_WORDS.get(name, name) for name in names])} values",
        lambda type: isinstance(type, TensorType) and has_shape(type) and any(test(type.element) for test in tests),
    )


# Attributes. What a rule gives for one may be a Python value, or the attribute's twin.


def _listed(value: Any) -> list[Any] | None:
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(value) if isinstance(value, list | tuple | range) else None


def _array(element: IntegerType, value: Any) -> Attribute | None:
    numbers = _listed(value)
    return None if numbers is None else DenseArrayAttr(element, tuple(map(int, numbers)))


def _tensor(element: IntegerType, empty: tuple[int, ...], value: Any) -> Attribute | None:
    """Short rows are filled with -1, as the groups of replicas are."""
    if (items := _listed(value)) is None:
        return None
    rows = [row for item in items if (row := _listed(item)) is not None]
    if not rows:
        return DenseElementsAttr.of(TensorType((len(items),) if items else empty, element), items)
    width = max(map(len, rows))
    numbers = [number for row in rows for number in [*row, *[-1] * (width - len(row))]]
    return DenseElementsAttr.of(TensorType((len(rows), width), element), numbers)


def _dense(element: IntegerType, description: str, empty: tuple[int, ...] = (0,)) -> AttrConstraint:
    """`empty` is the shape of one that has no rows. Its other sizes, where they are not 0, are those of all."""

    def accepts(value: Attribute) -> bool:
        if not isinstance(value, DenseElementsAttr) or value.type.element is not element:
            return False
        shape = value.type.shape or (1,)
        is_small = max(value.size, *shape) <= _MOST_INTS
        return is_small and len(shape) == len(empty) and all(a == b for a, b in zip(shape, empty) if b)

    return AttrConstraint(description, accepts, DenseElementsAttr, make=partial(_tensor, element, empty))


def _at_least(integer: AttrConstraint, minimum: int) -> AttrConstraint:
    wording = f"{integer.description} whose value is {'positive' if minimum else 'non-negative'}"
    return common.at_least(integer, minimum)._replace(description=wording)


def _one_of_kinds(kinds: tuple[type, ...], description: str) -> AttrConstraint:
    return AttrConstraint(description, lambda value: isinstance(value, kinds))


_I64_ELEMENTS = "64-bit signless integer elements attribute"
KINDS: dict[str, AttrConstraint] = {
    "int": common.I64_ATTR,
    "axis": _at_least(common.I64_ATTR, 0),
    "positive": _at_least(common.I64_ATTR, 1),
    "i32": common.I32_ATTR,
    "i32-count": _at_least(common.I32_ATTR, 0),
    "i32-positive": _at_least(common.I32_ATTR, 1),
    "float": common.F32_ATTR,
    "bool": common.BOOL_ATTR,
    "unit": common.UNIT_ATTR,
    "string": common.STRING_ATTR,
    "dictionary": common.DICT_ATTR,
    "symbol": common.FLAT_SYMBOL_ATTR,
    "symbols": common.array_of(common.FLAT_SYMBOL_ATTR, "flat symbol ref array attribute"),
    "array": common.of_kind(ArrayAttr, "array attribute"),
    "tensor": common.of_kind(ElementsAttr, "constant vector/tensor attribute"),
    "ints": common.dense_array_of(I64)._replace(make=partial(_array, I64)),
    "flags": common.dense_array_of(I1)._replace(make=partial(_array, I1)),
    "dense-ints": _dense(I64, _I64_ELEMENTS),
    "dense-flags": _dense(I1, "constant boolean vector/tensor attribute"),
    "pairs": _dense(I64, f"{_I64_ELEMENTS} of shape [N, 2]", empty=(0, 2)),
    "groups": _dense(I64, f"{_I64_ELEMENTS} of rank 2", empty=(0, 0)),
    "config": _one_of_kinds((StringAttr, DictAttr), "string attribute or dictionary of named attribute values"),
    "api-version": common.narrowed(common.I32_ATTR, "from 0 to 4", lambda version: 0 <= version.value <= 4),
    "layouts": common.array_of(_dense(INDEX, "layout"), "array of layouts, each a 1D tensor of index type"),
    "typed": AttrConstraint(
        "a number with its type",
        lambda value: isinstance(value, IntegerAttr | FloatAttr) or str(value).startswith("#complex.number"),
    ),
}


@cache
def attribute_constraint(kind: str, dialect: str) -> AttrConstraint:
    """`#name` is the dialect's own attribute, and `#name...` an array of them."""
    if kind in KINDS:
        return KINDS[kind]
    if kind.endswith("..."):
        each = attribute_constraint(kind.removesuffix("..."), dialect)
        return common.array_of(each, f"array of {each.description}s")._replace(make=partial(_array_of, each))
    if kind == "#ragged_dot":
        return (RaggedDotDimensions if dialect == "chlo" else MhloRaggedDotDimensions).layout.constraint()
    constraint: AttrConstraint = CLASSES[kind[1:]][dialect].layout.constraint()
    words = dict(constraint.cases)
    return constraint._replace(
        make=lambda value: in_dialect(value, dialect) if isinstance(value, Attribute) else words.get(str(value))
    )


def _array_of(each: AttrConstraint, value: Any) -> Attribute | None:
    assert each.make is not None
    items: Sequence[Any] | None = value.elements if isinstance(value, ArrayAttr) else _listed(value)
    made = [element for item in items or () if (element := each.make(item))]
    return ArrayAttr(tuple(made)) if items is not None and len(made) == len(items) else None
