"""Ops that cut, join or decode strings."""

from __future__ import annotations

from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC
from tfx_opt.shapes.dims import VECTOR, Dims, broadcast, joined, plus, product, same_shape


@shape_of("DecodeRaw DecodePaddedRaw")
def decode_raw(op: Query) -> Dims:
    return joined(op.shape(0), VECTOR)


@shape_of("StringSplit StringSplitV2")
def split_strings(op: Query) -> list[Dims]:
    return [(DYNAMIC, 2), VECTOR, (2,)]


@shape_of("Substr")
def substring(op: Query) -> Dims:
    same_shape(op.shape(1), op.shape(2))
    return broadcast(op.shape(0), op.shape(1))


@shape_of("StringNGrams")
def ngrams(op: Query) -> list[Dims]:
    op.ranked(0, 1)
    return [VECTOR, op.ranked(1, 1)]


@shape_of("UnicodeDecode")
def unicode_decode(op: Query) -> list[Dims]:
    return [(plus(product(op.shape(0)), 1),), VECTOR]


@shape_of("UnicodeEncode")
def unicode_encode(op: Query) -> Dims:
    op.ranked(0, 1)
    return (plus(op.ranked(1, 1)[0], -1),)
