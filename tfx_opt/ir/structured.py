"""A dialect's own types and attributes, made from classes with annotated fields."""

from __future__ import annotations

import numbers
from collections.abc import Mapping, Sequence
from enum import Enum, Flag
from types import NoneType, UnionType
from typing import Any, ClassVar, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from tfx_opt.ir import constraints
from tfx_opt.ir.attributes import Attribute, ContainerAttr, StringAttr
from tfx_opt.ir.interning import Interned
from tfx_opt.ir.spec import AttrConstraint, AttrSpec
from tfx_opt.ir.spelling import Speller, quote
from tfx_opt.ir.types import F64, I64, Type

Ints = tuple[int, ...]

REQUIRED: Any = object()
_ACCEPTED: dict[type, type] = {int: numbers.Integral, float: numbers.Real}
_PLAIN_CONSTRAINTS: dict[type, AttrConstraint] = {
    bool: constraints.BOOL_ATTR,
    int: constraints.I64_ATTR,
    float: constraints.F32_ATTR,
    str: constraints.STRING_ATTR,
}


class Field(NamedTuple):
    name: str
    kind: type[Any]
    """Of the value, or of each element of a list."""
    is_list: bool
    is_optional: bool
    cases: Mapping[str, Any]
    """The values of an enum, a set of flags or a Literal, by their words."""
    default: Any = REQUIRED

    @property
    def is_flags(self) -> bool:
        return issubclass(self.kind, Flag)

    def convert(self, value: Any) -> Any:
        if value is None and self.is_optional:
            return None
        if not self.is_list:
            return self._convert_one(value)
        if isinstance(value, str) or not hasattr(value, "__iter__"):
            raise TypeError(f"'{self.name}' must be a sequence, not {value!r}")
        return tuple([self._convert_one(element) for element in value])

    def _convert_one(self, value: Any) -> Any:
        if not isinstance(value, _ACCEPTED.get(self.kind, self.kind)):
            raise TypeError(f"'{self.name}' must be of type {self.kind.__name__}, not {value!r}")
        if self.cases and self.kind is str and value not in self.cases:
            raise ValueError(f"'{self.name}' must be one of {', '.join(self.cases)}, not {value!r}")
        if self.kind is int and I64.wrap(int(value)) != value:
            raise ValueError(f"'{self.name}' does not fit in 64 bits: {value}")
        return self.kind(value) if self.kind in _ACCEPTED else value

    def spell(self, value: Any, show: Speller, flag_separator: str = "|") -> str:
        if self.is_list:
            return f"[{', '.join([self._spell_one(element, show, '|') for element in value])}]"
        return self._spell_one(value, show, flag_separator)

    def _spell_one(self, value: Any, show: Speller, flag_separator: str) -> str:
        if self.cases:
            word = next((word for word, case in self.cases.items() if case == value), None)
            return word or flag_separator.join([flag.name for flag in self.kind if flag in value])
        if self.kind is float:
            return F64.format.spell(F64.format.encode(value))
        if self.kind in (bool, int):
            return str(value).lower()
        return quote(value) if self.kind is str else show(value)


def field_for(name: str, annotation: Any, default: Any = REQUIRED) -> Field:
    options = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    kind, *others = [option for option in options if option is not NoneType] or [None]
    is_list = get_origin(kind) is tuple and get_args(kind)[1:] == (...,)
    kind = get_args(kind)[0] if is_list else kind
    cases: dict[Any, Any] = {}
    if get_origin(kind) is Literal:
        kind, cases = str, {word: word for word in get_args(kind)}
    is_class = isinstance(kind, type) and issubclass(kind, Enum | Type | Attribute)
    if others or not (is_class or kind in (bool, int, float, str)):
        raise TypeError(
            f"'{name}' cannot be a {annotation}: use bool, int, float, str, a Literal, an Enum, a Flag, "
            "a type or an attribute, or a tuple[X, ...] of one of those"
        )
    assert isinstance(kind, type)
    if issubclass(kind, Enum):
        cases = dict(kind.__members__)
    if not all(isinstance(word, str) and word.isascii() and word.isidentifier() for word in cases):
        raise TypeError(f"the choices of '{name}' must be words")
    if issubclass(kind, Flag) and all(cases.values()):
        raise TypeError(f"the flags of '{name}' need a name for the empty set, such as none = 0")
    is_optional = NoneType in options
    if is_optional and default not in (REQUIRED, None):
        raise TypeError(f"'{name}' may be None, so it can have no other default")
    field = Field(name, kind, is_list, is_optional, cases, None if is_optional else REQUIRED)
    return field if default is REQUIRED else field._replace(default=field.convert(default))


def attribute_spec(name: str, annotation: Any) -> AttrSpec:
    """An op's attribute, from what would be the annotation of a field."""
    if isinstance(annotation, AttrConstraint):
        return AttrSpec(name, annotation)
    field = field_for(name, annotation)
    layout: Layout | None = getattr(field.kind, "layout", None)
    if field.is_list and field.kind is int:
        constraint = constraints.dense_array_of(I64)
    elif field.is_list or issubclass(field.kind, Enum):
        raise TypeError(f"an op's attribute '{name}' cannot be a {annotation}: make that a field of an attribute")
    elif field.cases:
        constraint = constraints.one_of({word: StringAttr(word) for word in field.cases})
    elif layout and issubclass(field.kind, Attribute):
        constraint = layout.constraint()
    elif issubclass(field.kind, Attribute):
        constraint = constraints.of_kind(field.kind, field.kind.__name__)
    else:
        constraint = _PLAIN_CONSTRAINTS.get(field.kind, constraints.TYPE_ATTR)
    return AttrSpec(name, constraint, optional=field.is_optional)


class Layout:
    """How a structured type or attribute is written. `name` has its sigil, as in `#arith.fastmath`."""

    made: Any
    """The class of its instances."""

    def __init__(self, name: str, fields: list[Field], positional: str, separator: str, brackets: bool) -> None:
        self.name = name
        self.fields = {field.name: field for field in fields}
        self.positional = positional.split()
        self.separator = separator
        self.brackets = brackets
        if self.positional != list(self.fields)[: len(self.positional)]:
            raise TypeError("the positional fields must be the first ones, in their order")
        if any(self.fields[name].is_optional for name in self.positional[:-1]):
            raise TypeError("only the last positional field may be None")
        if separator.strip() != ",":
            raise TypeError("the separator must be a comma, with or without spaces")

    def constraint(self) -> AttrConstraint:
        """Accepts this attribute. One that is an enum with no brackets is just a keyword in an op's syntax."""
        constraint = constraints.of_kind(self.made, f"'{self.name}' attribute")
        if self.brackets or len(self.fields) != 1:
            return constraint
        (first,) = self.fields.values()
        if first.is_flags or first.is_list:
            return constraint
        return constraint._replace(cases=tuple([(word, self.made(case)) for word, case in first.cases.items()]))

    def spell_fields(self, item: object, show: Speller) -> str:
        """Fields at their defaults are left out, but a positional one only from the end."""
        values = {name: getattr(item, name) for name in self.fields}
        shown = [name for name, value in values.items() if _key(value) != _key(self.fields[name].default)]
        count = max([index + 1 for index, name in enumerate(self.positional) if name in shown], default=0)
        texts = [
            self.fields[name].spell(values[name], show, self.separator if name == self.positional[-1] else "|")
            for name in self.positional[:count]
        ]
        texts += [f"{n} = {self.fields[n].spell(values[n], show)}" for n in shown if n not in self.positional]
        return self.separator.join(texts)

    def spell(self, item: object, show: Speller) -> str:
        if not self.fields:
            return self.name
        if self.brackets:
            return f"{self.name}<{self.spell_fields(item, show)}>"
        return f"{self.name.replace('.', '<', 1)} {self.spell_fields(item, show)}>"


def _key(value: Any) -> Any:
    """As keys, floats would confuse 0.0 with -0.0, and never find a NaN."""
    if isinstance(value, tuple):
        return tuple(map(_key, value))
    return value.hex() if isinstance(value, float) else value


class _Structured(Interned):
    layout: Layout

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        fields = cls.layout.fields
        given = dict(zip(fields, arguments))
        if len(arguments) > len(fields) or any(name in given or name not in fields for name in keywords):
            raise TypeError(f"{cls.__name__} takes each of these at most once: {', '.join(fields) or 'nothing'}")
        given |= keywords
        if missing := [name for name, field in fields.items() if name not in given and field.default is REQUIRED]:
            raise TypeError(f"'{missing[0]}' is missing")
        values = tuple([field.convert(given.get(name, field.default)) for name, field in fields.items()])
        if (known := cls._by_fields.get(_key(values))) is None:
            known = object.__new__(cls)  # type: ignore[arg-type]
            for name, value in zip(fields, values):
                object.__setattr__(known, name, value)
            known.verify()
            cls._by_fields[_key(values)] = known
        return known


class _Instance:
    __slots__ = ()
    layout: ClassVar[Layout]

    def verify(self) -> None:
        """A class may define this, and raise a ValueError for fields that make no sense."""

    @staticmethod
    def as_fields(text: str) -> str:
        """A class with a notation of its own defines `spell`, and this, which turns it into `name = value, ...`."""
        return text

    def spell(self, show: Speller) -> str:
        return self.layout.spell(self, show)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"'{self.layout.name}' is shared by all its users, and cannot be changed")


class _StructuredAttr(_Instance, ContainerAttr):
    __slots__ = ()

    def children(self) -> Sequence[Attribute]:
        values = [getattr(self, name) for name in self.layout.fields]
        elements = [each for value in values for each in (value if isinstance(value, tuple) else [value])]
        return [element for element in elements if isinstance(element, Attribute)]

    def with_children(self, children: Sequence[Attribute]) -> Attribute:
        remaining = iter(children)

        def replaced(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(replaced, value))
            return next(remaining) if isinstance(value, Attribute) else value

        return type(self)(*[replaced(getattr(self, name)) for name in self.layout.fields])


def structure(
    described: type, name: str, scope: dict[str, Any], positional: str, separator: str, brackets: bool
) -> Any:
    """The interned class that takes the place of `described`. `scope` gives the names in its annotations."""
    body = {key: value for key, value in vars(described).items() if key not in ("__dict__", "__weakref__")}
    try:
        hints = get_type_hints(type("Own", (), {"__annotations__": described.__annotations__}), scope)
        if taken := [key for key in hints if key in ("layout", "spell", "verify", "children") or key[0] == "_"]:
            raise TypeError(f"a field cannot be called '{taken[0]}'")
        fields = [field_for(key, hint, body.pop(key, REQUIRED)) for key, hint in hints.items()]
        layout = Layout(name, fields, positional, separator, brackets)
    except (NameError, TypeError, ValueError) as error:
        raise TypeError(f"in the declaration of '{name}': {error}") from None
    bases = (_Instance, Type) if name.startswith("!") else (_StructuredAttr,)
    layout.made = _Structured(
        described.__name__, bases, {**body, "__slots__": tuple(hints), "layout": layout}, weak=True
    )
    return layout.made
