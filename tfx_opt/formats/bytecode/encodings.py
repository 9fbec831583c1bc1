"""What a dialect tells the format of the encodings that are its own. Without any, its items are held as text."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from tfx_opt.ir import Region
from tfx_opt.support.registry import Registry

if TYPE_CHECKING:
    from tfx_opt.formats.bytecode.entries import Entry
    from tfx_opt.formats.bytecode.output import Output

Decoders = Mapping[int, Callable[["Entry"], Any]]
"""By the number that an entry starts with: what reads the rest. It may raise a `ValueError`."""

ENCODINGS = Registry["Encoding"]("bytecode")


class Encoding:
    """Making one registers it.

    `properties` has, by the names of ops with spaces between them, the attributes that a file holds for each in a
    row. One that may be missing ends in `?`, and one that is three packed sizes in `:3`. A `|` separates the rows of
    different releases. An op that is not listed has the attributes of its spec.

    `finish` edits the ops of a file that has any attribute or type in this encoding, before they are verified.
    `advice` is for a file that holds something else of this dialect.
    """

    def __init__(
        self,
        dialect: str,
        *,
        attributes: Decoders | None = None,
        types: Decoders | None = None,
        properties: Mapping[str, str] | None = None,
        finish: Callable[[Region], None] | None = None,
        advice: str = "",
    ) -> None:
        self.decoders = {"attribute": attributes or {}, "type": types or {}}
        self.properties = {name: row for names, row in (properties or {}).items() for name in names.split()}
        self.finish = finish
        self.advice = advice
        ENCODINGS.put(dialect, self)


def advice_on(dialect: str) -> str:
    encoding = ENCODINGS.get(dialect)
    return encoding.advice if encoding else ""


class Encoded:
    """An attribute or a type that writes itself, in the encoding of its `dialect`."""

    __slots__ = ()
    dialect: str

    def encode(self, output: Output) -> None:
        raise NotImplementedError
