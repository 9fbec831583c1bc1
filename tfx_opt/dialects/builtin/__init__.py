"""The module, and the cast that stands in for a conversion."""

from __future__ import annotations

from typing import Any, Self

from tfx_opt.ir import Block, Operation, Region, Value
from tfx_opt.ir.constraints import STRING_ATTR
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import Forwards, Likeness
from tfx_opt.ir.spec import (
    GRAPH_REGIONS,
    ISOLATED,
    NO_TERMINATOR,
    PURE,
    SYMBOL,
    SYMBOL_TABLE,
    AttrSpec,
    Port,
    RegionSpec,
)

Metadata = dict[str, dict[str, dict[str, str]]]
"""A file's `{-# ... #-}` block: section, then owner, then key, to the value as it was written."""

SpelledAttributes = dict[tuple[str, str | None], frozenset[str]]
"""The attributes that an imported graph gave, by op and node name. Under no name: those on all nodes of the op."""


class Module(Operation):
    """The op at the top of a file, which holds its functions."""

    __slots__ = ("_metadata", "_spelled_attributes", "_path", "_notes")
    _notes: dict[str, Any]
    _metadata: Metadata
    _spelled_attributes: SpelledAttributes

    @staticmethod
    def empty() -> Module:
        """A new module with nothing in it."""
        return Module.create("builtin.module", regions=[Region(Block())])

    @property
    def path(self) -> str | None:
        """The file or folder that the module was read from."""
        return getattr(self, "_path", None)

    @path.setter
    def path(self, path: str | None) -> None:
        self._path = path

    @property
    def metadata(self) -> Metadata:
        if not hasattr(self, "_metadata"):
            self._metadata = {}
        return self._metadata

    @property
    def spelled_attributes(self) -> SpelledAttributes:
        if not hasattr(self, "_spelled_attributes"):
            self._spelled_attributes = {}
        return self._spelled_attributes

    @property
    def notes(self) -> dict[str, Any]:
        """What a format's reader leaves for its writer. It is not printed."""
        if not hasattr(self, "_notes"):
            self._notes = {}
        return self._notes

    def clone(self, mapping: dict[Value, Value] | None = None) -> Self:
        """A deep copy."""
        copy = super().clone(mapping)
        copy.path = self.path
        copy.metadata.update(self.metadata)
        copy.spelled_attributes.update(self.spelled_attributes)
        copy.notes.update(self.notes)
        return copy


def _verify_module(module: Module) -> None:
    if module.body.arguments:
        raise module.error("region should have no arguments")
    for name in module.attributes:
        if "." not in name and name not in module.spec.attributes:
            raise module.error(f"can only contain attributes with dialect-prefixed names, found: '{name}'")


def _verify_cast(cast: Operation) -> None:
    if not cast.results:
        raise cast.error("expected at least one result for cast operation")


BUILTIN = Dialect("builtin", inlinable=True, evaluates=False)
BUILTIN.op(
    "module",
    op_class=Module,
    attributes=[AttrSpec(name, STRING_ATTR, optional=True) for name in ("sym_name", "sym_visibility")],
    regions=[RegionSpec("bodyRegion")],
    traits=[ISOLATED, SYMBOL, SYMBOL_TABLE, GRAPH_REGIONS, NO_TERMINATOR],
    verify=_verify_module,
)
BUILTIN.op(
    "unrealized_conversion_cast",
    operands=[Port("inputs", variadic=True)],
    results=[Port("outputs", variadic=True)],
    traits=[PURE],
    verify=_verify_cast,
)
# It marks where a conversion is unfinished, so no rewrite may look past it.
BUILTIN.implement("unrealized_conversion_cast", Forwards(Likeness.RETYPED, opaque=True))
