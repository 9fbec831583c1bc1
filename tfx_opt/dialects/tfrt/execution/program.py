"""A program as a BEF file has it: functions of kernels, which read and write numbered registers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from tfx_opt.ir import UNKNOWN_LOC, Attribute, Location, Type


class Integers(tuple[int, ...]):
    """What a kernel gets for an array of `i64`."""


Expected: TypeAlias = Type | type[Attribute] | type[Integers]
"""What an attribute is taken to be: a number of a type, or an attribute of a class."""


class StoredAttribute(NamedTuple):
    """A file without its optional sections has no names, and needs to be told what each attribute is."""

    name: str | None
    read: Callable[[Expected], Attribute]


class Kernel(NamedTuple):
    """`operands` and `results` are registers. `functions` are those that it names, and then its regions."""

    name: str
    location: Location
    location_key: int
    """Differs between kernels, even if their locations are equal."""
    operands: Sequence[int]
    attributes: Sequence[StoredAttribute]
    functions: Sequence[Function]
    results: Sequence[int]


class FunctionKind(IntEnum):
    ASYNC = 0
    NATIVE = 1
    SYNC = 2


@dataclass(eq=False, repr=False)
class Function:
    """A region is a function with an empty name. Types are as they are spelled.

    The first registers are the arguments. Each is written once, by a kernel that comes before all that read it.
    """

    name: str
    kind: FunctionKind
    argument_types: Sequence[str]
    result_types: Sequence[str]
    location: Location = UNKNOWN_LOC
    register_count: int = 0
    register_types: Sequence[str] | None = None
    kernels: list[Kernel] = field(default_factory=list)
    returned: Sequence[int] = ()


class Program(NamedTuple):
    location: Location
    """That of the file."""
    functions: list[Function]
    is_stripped: bool
    """Whether the file lacks the names of attributes, their types, or those of registers."""
    modules: dict[str, str]
    """By name, the text of each module that a nested symbol names. Reading such an attribute adds its module."""

    @property
    def named(self) -> dict[str, Function]:
        return {function.name: function for function in self.functions if function.name}
