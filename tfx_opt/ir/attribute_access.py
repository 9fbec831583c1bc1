"""An op's attributes, read as Python values and changed by copying."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TypeVar

from tfx_opt.ir.attributes import (
    FALSE,
    ArrayAttr,
    Attribute,
    AttributeLike,
    DenseArrayAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    to_attribute,
)
from tfx_opt.ir.forms import Form
from tfx_opt.ir.spec import OpSpec
from tfx_opt.ir.value import EDITS, RENAMES
from tfx_opt.support.arguments import require

A = TypeVar("A", bound=Attribute)
Attributes = MappingProxyType[str, Attribute]
"""Read-only, so that the thousands of ops with equal attributes can share one mapping."""

NO_ATTRIBUTES: Attributes = MappingProxyType({})
SYMBOL_NAME = "sym_name"


def freeze(attributes: Mapping[str, AttributeLike]) -> Attributes:
    if isinstance(attributes, MappingProxyType):
        return attributes
    return MappingProxyType({name: to_attribute(value) for name, value in attributes.items()})


class AttributeAccess:
    """The getters fall back on the op's declared default, and give None for another kind of attribute."""

    __slots__ = ("spec", "attributes", "form")
    spec: OpSpec
    attributes: Attributes
    form: Form | None

    def get_attr(self, name: str, kind: type[A]) -> A | None:
        """The attribute or its default, if it is a `kind`; else None, as for the other getters."""
        attribute = self.attributes.get(name)
        if attribute is None and (declared := self.spec.attributes.get(name)):
            attribute = declared.default
        return attribute if isinstance(attribute, kind) else None

    def get_str(self, name: str) -> str | None:
        """A string."""
        attribute = self.get_attr(name, StringAttr)
        return None if attribute is None else attribute.value

    def get_int(self, name: str) -> int | None:
        """An integer."""
        attribute = self.get_attr(name, IntegerAttr)
        return None if attribute is None else attribute.value

    def get_float(self, name: str) -> float | None:
        """A float."""
        attribute = self.get_attr(name, FloatAttr)
        return None if attribute is None else attribute.value

    def get_flag(self, name: str) -> bool:
        """True for a unit attribute or `true`; False for `false` or no attribute."""
        return self.get_attr(name, Attribute) not in (None, FALSE)

    def get_symbol(self, name: str) -> str | None:
        """The name in a symbol reference."""
        attribute = self.get_attr(name, SymbolRefAttr)
        return None if attribute is None else attribute.name

    def get_list(self, name: str, kind: type[A]) -> list[A] | None:
        """The elements of an array, if each is a `kind`."""
        array = self.get_attr(name, ArrayAttr)
        if array is None:
            return None
        elements = [element for element in array if isinstance(element, kind)]
        return elements if len(elements) == len(array.elements) else None

    def get_ints(self, name: str) -> list[int] | None:
        """An array of integers, dense or not."""
        if dense := self.get_attr(name, DenseArrayAttr):
            return list(dense.values)
        elements = self.get_list(name, IntegerAttr)
        return None if elements is None else [element.value for element in elements]

    def get_strs(self, name: str) -> list[str] | None:
        """An array of strings."""
        elements = self.get_list(name, StringAttr)
        return None if elements is None else [element.value for element in elements]

    def set_attr(self, name: str, value: AttributeLike) -> None:
        """Set one attribute, from an attribute or a Python value."""
        attribute = to_attribute(value)
        if self.attributes.get(name) is not attribute:
            require("name", name, str)
            self.set_attrs(MappingProxyType(self.attributes | {name: attribute}))

    def remove_attr(self, *names: str) -> None:
        """Remove those of these attributes that the op has."""
        if any(name in self.attributes for name in names):
            self.set_attrs({name: value for name, value in self.attributes.items() if name not in names})

    def set_attrs(self, attributes: Mapping[str, AttributeLike]) -> None:
        """Replace all the attributes."""
        old, self.attributes = self.attributes, freeze(attributes)
        self.form = None
        if old.get(SYMBOL_NAME) is not self.attributes.get(SYMBOL_NAME):
            RENAMES.count += 1
        EDITS.count += 1
