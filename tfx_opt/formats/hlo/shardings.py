"""The `mhlo.sharding` of an op, an argument or a result, fitted to the shape that HLO gives it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from tfx_opt.dialects.tf.ops.sharding import Sharding, parse_sharding
from tfx_opt.formats.hlo.shapes import TOKEN, NotHloError, Shape, spell, spell_list
from tfx_opt.ir import Attribute, StringAttr
from tfx_opt.ir.spelling import printable

REPLICATED = Sharding("REPLICATED")


def sharding_in(attributes: Mapping[str, Attribute]) -> Sharding | None:
    attribute = attributes.get("mhlo.sharding")
    return None if attribute is None else parsed(attribute)


def parsed(attribute: Attribute) -> Sharding:
    sharding = parse_sharding(attribute) if isinstance(attribute, StringAttr) else None
    if sharding is None:
        shown = printable(attribute.value) if isinstance(attribute, StringAttr) else attribute
        raise NotHloError(
            f"failed to parse sharding '{shown}'", "give a binary xla.OpSharding, or text such as {devices=[2,1]0,1}"
        )
    return sharding


def fitted(sharding: Sharding | None, shape: Shape) -> Sharding | None:
    """A tuple needs an entry for each leaf. Those that the exporter added at its end are replicated."""
    if sharding is None:
        return None
    leaves = shape.leaves()
    parts = _leaves(sharding)
    if not leaves:
        return Sharding("TUPLE", parts=parts[:1] or (REPLICATED,))
    if sharding.kind != "TUPLE":  # It is meant for each leaf, but a token cannot be cut.
        parts = tuple([REPLICATED if leaf == TOKEN and sharding.tiles else sharding for leaf in leaves])
    if len(parts) > len(leaves):
        raise NotHloError(f"has {len(parts)} shardings for {spell(shape, False)}")
    parts += (REPLICATED,) * (len(leaves) - len(parts))
    for part, leaf in zip(parts, leaves):
        _require_fit(part, leaf)
    return Sharding("TUPLE", parts=parts) if shape.is_tuple else parts[0]


def joined(shardings: Sequence[Sharding | None], shapes: Sequence[Shape]) -> Sharding | None:
    """That of a tuple, if any of its members has one."""
    if not any(shardings):
        return None
    whole = [fitted(sharding or REPLICATED, shape) for sharding, shape in zip(shardings, shapes) if shape.leaves()]
    return Sharding("TUPLE", parts=tuple([leaf for sharding in whole if sharding for leaf in _leaves(sharding)]))


def of_members(sharding: Sharding | None, shape: Shape) -> list[Sharding | None]:
    """The inverse of `joined`, for a sharding that is fitted."""
    if sharding is None:
        return [None] * len(shape.members)
    remaining = iter(sharding.parts)
    groups = [tuple([next(remaining) for _ in member.leaves()]) for member in shape.members]
    return [fitted(Sharding("TUPLE", parts=group), member) for group, member in zip(groups, shape.members)]


def _leaves(sharding: Sharding) -> tuple[Sharding, ...]:
    if sharding.kind != "TUPLE":
        return (sharding,)
    return tuple([leaf for part in sharding.parts for leaf in _leaves(part)])


def _require_fit(sharding: Sharding, shape: Shape) -> None:
    if sharding.kind == "MAXIMAL" and len(sharding.cores) != 1:
        raise NotHloError(f"has a maximal sharding on {len(sharding.cores)} devices, not on one")
    if sharding.kind != "OTHER":
        return
    if sharding.rank != shape.rank:
        raise NotHloError(
            f"has the sharding {spell_sharding(sharding)}, whose rank is not that of {spell(shape, False)}"
        )
    if not math.prod(sharding.tiles) == len(sharding.cores) == len(set(sharding.cores)):
        raise NotHloError(f"has the sharding {spell_sharding(sharding)}, which needs a different device for each tile")


def spell_sharding(sharding: Sharding) -> str:
    if sharding.kind == "TUPLE":
        return f"{{{spell_list(list(map(spell_sharding, sharding.parts)))}}}"
    if sharding.kind == "MAXIMAL":
        return f"{{maximal device={sharding.cores[0]}}}"
    if sharding.kind != "OTHER":
        return f"{{{sharding.kind.lower()}}}"
    text = f"devices=[{','.join(map(str, sharding.tiles))}]{','.join(map(str, sharding.cores))}"
    if sharding.groups == ("REPLICATED",):
        text += " last_tile_dim_replicate"
    elif sharding.groups:
        text += f" last_tile_dims={{{', '.join(sharding.groups).lower()}}}"
    return f"{{{text}}}"
