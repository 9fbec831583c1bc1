"""TensorFlow's own element types and attributes, and the rules for when two types agree."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from tfx_opt.ir.attributes import Attribute, ContainerAttr, DictAttr, SymbolRefAttr
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.elements import ElementsAttr
from tfx_opt.ir.locations import Location
from tfx_opt.ir.spelling import Speller, quote
from tfx_opt.ir.storage import BYTES, SHOWN_AS, Handle, ListOf, Storage
from tfx_opt.ir.types import (
    BF16,
    COMPLEX64,
    COMPLEX128,
    DYNAMIC,
    F16,
    F32,
    F64,
    I1,
    FloatType,
    IntegerType,
    OpaqueType,
    Shape,
    ShapedType,
    TensorType,
    Type,
    broadcast_shapes,
    shapes_are_compatible,
    spell_shape,
)

TF_TYPE = Dialect("tf_type")


class TFType(Type):
    """`!tf_type.<name>`: a string, a quantized integer, or a reference to a legacy variable."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def spell(self, show: Speller) -> str:
        return f"!tf_type.{self.name}"

    @property
    def stored_as(self) -> Storage:
        return _STORAGE.get(self, self)


class HandleType(TFType):
    """A resource or a variant. `subtypes` describe what it holds, where that is known."""

    __slots__ = ("subtypes",)

    def __init__(self, name: str, subtypes: tuple[TensorType, ...]) -> None:
        super().__init__(name)
        self.subtypes = subtypes

    def with_subtypes(self, subtypes: Sequence[TensorType]) -> HandleType:
        return (ResourceType if isinstance(self, ResourceType) else VariantType)(tuple(subtypes))

    def spell(self, show: Speller) -> str:
        return super().spell(show) + (f"<{show.join(self.subtypes)}>" if self.subtypes else "")


class ResourceType(HandleType):
    __slots__ = ()

    def __init__(self, subtypes: tuple[TensorType, ...] = ()) -> None:
        super().__init__("resource", subtypes)

    @property
    def stored_as(self) -> Storage:
        return Handle(self.subtypes[0] if self.subtypes else None)


class VariantType(HandleType):
    __slots__ = ()

    def __init__(self, subtypes: tuple[TensorType, ...] = ()) -> None:
        super().__init__("variant", subtypes)

    @property
    def stored_as(self) -> Storage:
        return ListOf(self.subtypes[0] if self.subtypes else None)


STRING, RESOURCE, VARIANT = TFType("string"), ResourceType(), VariantType()
ANONYMOUS_NAME = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"
"""As a `shared_name`, it asks for a new resource each time."""
QUANTIZED = tuple(TFType(name) for name in ("qint8", "qint16", "qint32", "quint8", "quint16"))

_REFERENTS_BY_STEM: dict[str, Type] = {
    "f32": F32, "f64": F64, "half": F16, "bfloat16": BF16, "bool": I1,
    "complex64": COMPLEX64, "complex128": COMPLEX128,
    **{f"int{width}": IntegerType(width) for width in (4, 8, 16, 32, 64)},
    **{f"uint{width}": IntegerType(width, "ui") for width in (4, 8, 16, 32, 64)},
    **{
        f"float{name.lower()}": FloatType(f"f{name}")
        for name in ("8E4M3FN", "8E5M2", "8E4M3FNUZ", "8E4M3B11FNUZ", "8E5M2FNUZ")
    },
    **{type.name: type for type in (STRING, RESOURCE, VARIANT, *QUANTIZED)},
}  # fmt: skip
REFERENTS: dict[Type, Type] = {TFType(f"{stem}ref"): type for stem, type in _REFERENTS_BY_STEM.items()}
"""What each reference type refers to."""
REFERENCES = {type: reference for reference, type in REFERENTS.items()}
_STORAGE: dict[Type, Storage] = {
    STRING: BYTES,
    # Their ranges are operands, so the types themselves mean no more than their integers.
    **{TFType(f"qint{width}"): IntegerType(width) for width in (8, 16, 32)},
    **{TFType(f"quint{width}"): IntegerType(width, "ui") for width in (8, 16)},
    **{reference: Handle(type, is_reference=True) for reference, type in REFERENTS.items()},
}
SHOWN_AS.add("bytes", STRING)
SHOWN_AS.add("variable", RESOURCE)
SHOWN_AS.add("list", VARIANT)
CONTROL_TOKEN, OPAQUE_TENSOR = OpaqueType("!tf_type.control"), OpaqueType("!tf_type.tensor")
"""In the `tfg` dialect: a control edge, and a value in a function whose types are not known yet."""
TYPES_BY_NAME: dict[str, Type] = {type.name: type for type in (*REFERENTS, *REFERENCES) if isinstance(type, TFType)}
TYPES_BY_NAME |= {"control": CONTROL_TOKEN, "tensor": OPAQUE_TENSOR}


class ShapeAttr(Attribute):
    __slots__ = ("shape",)

    def __init__(self, shape: Shape | None) -> None:
        self.shape = shape

    def spell(self, show: Speller) -> str:
        return f"#tf_type.shape<{spell_shape(self.shape)}>"

    def for_kernels(self) -> Shape | None:
        return self.shape


class FuncAttr(ContainerAttr):
    """A function with the attributes to instantiate it with."""

    __slots__ = ("function", "attributes")

    def __init__(self, function: SymbolRefAttr, attributes: DictAttr) -> None:
        self.function = function
        self.attributes = attributes

    def children(self) -> Sequence[Attribute]:
        return self.function, self.attributes

    def with_children(self, children: Sequence[Attribute]) -> Attribute:
        function, attributes = children
        assert isinstance(function, SymbolRefAttr) and isinstance(attributes, DictAttr)
        return FuncAttr(function, attributes)

    def spell(self, show: Speller) -> str:
        function = show(self.function) if self.function.name else '""'
        return f"#tf_type.func<{function}, {show(self.attributes)}>"


class PlaceholderAttr(Attribute):
    """Stands for an attribute of the enclosing function."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def spell(self, show: Speller) -> str:
        return f"#tf_type.placeholder<{quote(self.name)}>"


class TensorProtoAttr(ElementsAttr):
    """A constant that MLIR's dense form cannot hold, as TensorFlow's mangled `TensorProto` text."""

    __slots__ = ("data",)

    def __init__(self, type: ShapedType, data: bytes) -> None:
        super().__init__(type)
        self.data = data

    def _spell_body(self, show: Speller) -> str:
        return f'#tf_type<tensor_proto : "0x{self.data.hex().upper()}">'


def is_resource(type: Type) -> bool:
    return isinstance(type.element, ResourceType)


def is_ref(type: Type) -> bool:
    return type.element in REFERENTS


def subtypes_of(type: Type) -> tuple[TensorType, ...]:
    return type.element.subtypes if isinstance(type.element, HandleType) else ()


def with_element(type: Type, element: Type) -> Type:
    """`type` with another element type; a scalar type is its own element."""
    return type.with_element(element) if isinstance(type, TensorType) else element


def drop_ref(type: Type) -> Type:
    return with_element(type, REFERENTS[type.element]) if is_ref(type) else type


def drop_subtypes(type: Type) -> Type:
    element = type.element
    return with_element(type, element.with_subtypes(())) if isinstance(element, HandleType) else type


def drop_ref_and_subtypes(type: Type) -> Type:
    return drop_subtypes(drop_ref(type))


@cache
def is_valid_element(element: Type) -> bool:
    """Whether TensorFlow has a dtype for it."""
    return isinstance(element, TFType | FloatType) or element in REFERENCES


def require_valid_tensors(types: Iterable[Type], location: Location) -> None:
    """For a pass that is about to give values of any dialect to a node."""
    for type in types:
        if not isinstance(type, TensorType) or not is_valid_element(type.element):
            raise error_at(location, f"this passes on a '{type}', which no TensorFlow node can hold")


@cache
def common_refinement(left: Type, right: Type, ignore_left_ref: bool = False) -> Type | None:
    """The most exact type that values of both types could have at run time, or None."""
    left = drop_ref(left) if ignore_left_ref and not is_ref(right) else left
    if left is right:
        return left
    if isinstance(left, TensorType) != isinstance(right, TensorType):
        return None
    element = _common_element(left.element, right.element)
    if element is None or not isinstance(left, TensorType):
        return element
    if not shapes_are_compatible(left.shape, right.shape):
        return None
    if left.shape is None or right.shape is None:
        return TensorType(right.shape if left.shape is None else left.shape, element)
    return TensorType(tuple([b if a == DYNAMIC else a for a, b in zip(left.shape, right.shape)]), element)


def _common_element(left: Type, right: Type) -> Type | None:
    if left is right:
        return left
    if not (isinstance(left, HandleType) and isinstance(right, HandleType) and left.name == right.name):
        return None
    # A variant may change what it holds, so its subtypes never conflict.
    if isinstance(left, VariantType) or not right.subtypes:
        return left
    if not left.subtypes:
        return right
    subtypes = [common_refinement(a, b) for a, b in zip(left.subtypes, right.subtypes)]
    refined = [subtype for subtype in subtypes if isinstance(subtype, TensorType)]
    return left.with_subtypes(refined) if len(refined) == len(left.subtypes) == len(right.subtypes) else None


def are_cast_compatible(*types: Type) -> bool:
    """Whether one run-time value could have all these types."""
    common: Type | None = types[0] if types else None
    for type in types[1:]:
        if common is None or (common := common_refinement(common, type)) is None:
            return False
    return True


def are_broadcast_compatible(left: Type, right: Type) -> bool:
    """Whether the element types agree, references aside, and the shapes broadcast."""
    left, right = drop_ref(left), drop_ref(right)
    if not (isinstance(left, TensorType) and isinstance(right, TensorType)):
        return left is right
    if left.element is not right.element:
        if not (isinstance(left.element, VariantType) and isinstance(right.element, VariantType)):
            return False
        ours, theirs = left.element.subtypes, right.element.subtypes
        if ours and theirs and (len(ours) != len(theirs) or not all(map(are_broadcast_compatible, ours, theirs))):
            return False
    return left.shape is None or right.shape is None or broadcast_shapes(left.shape, right.shape) is not None
