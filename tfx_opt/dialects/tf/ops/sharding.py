"""XLA shardings, which say how a tensor is spread over the cores of one replica.

An attribute holds one as a binary `xla.OpSharding`, or as HLO text such as `{devices=[2,1]0,1}`.
"""

from __future__ import annotations

import math
import re
from functools import cache
from itertools import product
from typing import NamedTuple

from tfx_opt.dialects.tf import protos
from tfx_opt.ir import Operation, StringAttr
from tfx_opt.ir.spelling import from_bytes

SHARDING, SHARDING_V2 = "_XlaSharding", "_XlaShardingV2"
"""An op may have both. The second can give its cores as a formula, where the first lists them."""

EVERYWHERE = StringAttr("")
"""Each core has the whole tensor."""

_MOST_CORES = 1 << 20
_NUMBERS = r"\d{1,9}(?:,\d{1,9})*"
_WHOLE = r"\{(replicated|manual|unknown)\}|\{maximaldevice=(\d{1,9})\}"
_TILED = (
    rf"\{{devices=\[(?P<tiles>{_NUMBERS})\](?:(?P<cores>{_NUMBERS})|<=\[(?P<mesh>{_NUMBERS})\](?:T\((?P<axes>{_NUMBERS})\))?)"
    r"(?:(?P<last>last_tile_dim_replicate)|last_tile_dims=\{(?P<groups>[a-z,]*)\})?\}"
)


class Sharding(NamedTuple):
    kind: str
    """REPLICATED, MAXIMAL (all on one core), OTHER (cut into tiles), TUPLE, MANUAL or UNKNOWN."""
    tiles: tuple[int, ...] = ()
    """The number of tiles along each dimension of the tensor, and then along each of `groups`."""
    cores: tuple[int, ...] = ()
    groups: tuple[str, ...] = ()
    """The kind of each further dimension of `tiles`, along which the tensor is not cut."""
    parts: tuple[Sharding, ...] = ()

    @property
    def rank(self) -> int:
        return len(self.tiles) - len(self.groups)

    @property
    def cuts(self) -> dict[int, int]:
        """The number of tiles along each axis that has several."""
        return {axis: count for axis, count in enumerate(self.tiles[: self.rank]) if count > 1}

    @property
    def copies(self) -> int:
        """How many neighbours in `cores` hold each tile."""
        return math.prod(self.tiles[self.rank :])

    def reaches(self, core: int) -> bool:
        """Whether that core holds the tensor, or a part of it."""
        return self.kind == "REPLICATED" or core in self.cores


@cache
def on_core(core: int) -> StringAttr:
    """The whole tensor on one core. Spelled out, because it is the default and protobuf is slow to load."""
    digits = [core >> shift & 0x7F for shift in range(0, max(core.bit_length(), 1), 7)]
    number = bytes([*[digit | 0x80 for digit in digits[:-1]], digits[-1]])
    maximal, one_tile, cores = b"\x08\x01", b"\x1a\x01\x01", b"\x22" + bytes([len(number)]) + number
    return StringAttr(from_bytes(maximal + one_tile + cores))


@cache
def parse_sharding(attribute: StringAttr) -> Sharding | None:
    """None if the attribute is in neither form."""
    if attribute is EVERYWHERE:
        return Sharding("REPLICATED")
    if attribute is on_core(0):
        return Sharding("MAXIMAL", cores=(0,))
    try:
        if _is_text(attribute):
            return _from_text("".join(attribute.value.split()))
        return from_message(protos.decode("xla.OpSharding", attribute.data))
    except ValueError:
        return None


def sharding_of(op: Operation, blamed: Operation | None = None) -> StringAttr | None:
    """The op's sharding, in the newer form if it has both. If they disagree, that is an error at `blamed`."""
    old, new = op.get_attr(SHARDING, StringAttr), op.get_attr(SHARDING_V2, StringAttr)
    if old is None or new is None:
        return old
    if old is not new and (parse_sharding(old) is None or parse_sharding(old) != parse_sharding(new)):
        shown = [each.value if each.value.isprintable() else str(each) for each in (new, old)]
        raise (blamed or op).error(f"{SHARDING_V2} is not equivalent to {SHARDING}: {shown[0]} vs {shown[1]}")
    return new


def to_message(attribute: StringAttr) -> protos.Proto | None:
    """The `xla.OpSharding` of an attribute. None if it is in neither form."""
    if (sharding := parse_sharding(attribute)) is None:
        return None
    if _is_text(attribute):
        return protos.new("xla.OpSharding", **message_fields(sharding))
    return protos.decode("xla.OpSharding", attribute.data)


def _is_text(attribute: StringAttr) -> bool:
    return attribute.value.lstrip().startswith("{")


def message_fields(sharding: Sharding) -> dict[str, object]:
    """Those of an `xla.OpSharding`."""
    is_partly_replicated = sharding.groups == ("REPLICATED",)
    return {
        "type": sharding.kind,
        "tile_assignment_dimensions": [1] if sharding.kind == "MAXIMAL" else sharding.tiles,
        "tile_assignment_devices": sharding.cores,
        "tuple_shardings": list(map(message_fields, sharding.parts)),
        "replicate_on_last_tile_dim": is_partly_replicated,
        "last_tile_dims": () if is_partly_replicated else sharding.groups,
    }


def from_message(message: protos.Proto) -> Sharding:
    """Raises ValueError if it is malformed."""
    kind = message.Type.Name(message.type)
    if kind == "TUPLE":
        return Sharding(kind, parts=tuple(map(from_message, message.tuple_shardings)))
    cores = tuple(message.tile_assignment_devices)
    if kind != "OTHER":
        return Sharding(kind, cores=cores if kind == "MAXIMAL" else ())
    if message.iota_reshape_dims:
        cores = _transposed_range(tuple(message.iota_reshape_dims), tuple(message.iota_transpose_perm))
    groups = ["REPLICATED"] * message.replicate_on_last_tile_dim + list(map(message.Type.Name, message.last_tile_dims))
    return Sharding(kind, tuple(message.tile_assignment_dimensions), cores, tuple(groups))


def _from_text(text: str) -> Sharding:
    if whole := re.fullmatch(_WHOLE, text):
        return Sharding(whole[1].upper()) if whole[1] else Sharding("MAXIMAL", cores=(int(whole[2]),))
    if tiled := re.fullmatch(_TILED, text):
        tiles, cores, mesh, axes = [_numbers(tiled[name]) for name in ("tiles", "cores", "mesh", "axes")]
        groups = ["REPLICATED"] if tiled["last"] else re.findall("[A-Z]+", (tiled["groups"] or "").upper())
        return Sharding("OTHER", tiles, cores or _transposed_range(mesh, axes), tuple(groups))
    parts = re.findall(r"\{(?:[^{}]|\{[a-z,]*\})*\}", text[1:-1])
    if text != f"{{{','.join(parts)}}}":
        raise ValueError(text)
    return Sharding("TUPLE", parts=tuple(map(_from_text, parts)))


def _numbers(text: str | None) -> tuple[int, ...]:
    return tuple(map(int, text.split(","))) if text else ()


def _transposed_range(mesh: tuple[int, ...], axes: tuple[int, ...]) -> tuple[int, ...]:
    """0, 1, 2, ... laid out with the shape `mesh`, transposed by `axes`, and flattened."""
    axes = axes or tuple(range(len(mesh)))
    if sorted(axes) != list(range(len(mesh))) or min(mesh) < 1 or math.prod(mesh) > _MOST_CORES:
        raise ValueError(mesh)
    strides = [math.prod(mesh[axis + 1 :]) for axis in range(len(mesh))]
    return tuple(map(sum, product(*[range(0, mesh[axis] * strides[axis], strides[axis]) for axis in axes])))
