"""Ops that make tensors of a given size, random ones included."""

from __future__ import annotations

import math

from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import Result, shape_of
from tfx_opt.ir import FloatType
from tfx_opt.shapes.dims import VECTOR, Dims, inserted, joined, require


@shape_of("""
    Empty RandomStandardNormal RandomUniform RandomUniformInt TruncatedNormal ParameterizedTruncatedNormal
    StatelessRandomNormal StatelessRandomNormalV2 StatelessRandomUniform StatelessRandomUniformV2
    StatelessRandomUniformFullInt StatelessRandomUniformFullIntV2 StatelessRandomUniformInt
    StatelessRandomUniformIntV2 StatelessTruncatedNormal StatelessTruncatedNormalV2 StatelessRandomBinomial
    StatelessParameterizedTruncatedNormal StatelessRandomGammaV2 StatelessRandomGammaV3 StatelessRandomPoisson
""")
def sized_by_first_operand(op: Query) -> Dims:
    return op.shape_in(0)


@shape_of("Fill")
def fill(op: Query) -> Result:
    op.require_scalars(1)
    require(min(op.ints(0) or [0]) >= 0, "dimensions must not be negative")
    held, shape = op.held(1), op.shape_in(0)
    return op.handle(held).with_shape(shape) if held else shape


@shape_of("StatefulStandardNormalV2 StatefulTruncatedNormal StatefulUniform StatefulUniformFullInt StatefulUniformInt")
def sized_after_generator(op: Query) -> Dims:
    return op.shape_in(2)


@shape_of("RandomGamma RandomPoisson RandomPoissonV2")
def samples_of_each_parameter(op: Query) -> Dims:
    return joined(op.shape_in(0), op.shape(1))


@shape_of("Multinomial StatelessMultinomial")
def multinomial(op: Query) -> Dims:
    return op.ranked(0, 2)[0], op.size_in(1)


@shape_of("StatelessRandomGetAlg StatelessRandomGetKeyCounter StatelessRandomGetKeyCounterAlg")
def generator_setup(op: Query) -> list[Dims]:
    """A key, a counter and an algorithm, or those of them that the op's name mentions."""
    parts = {"Key": (1,), "Counter": (2,), "Alg": ()}
    return [shape for name, shape in parts.items() if name in op.name]


@shape_of("RngReadAndSkip")
def generator_state(op: Query) -> Dims:
    return (3,)


@shape_of("Range")
def range_(op: Query) -> Dims:
    op.require_scalars(0, 1, 2)
    start, limit, delta = op.number(0), op.number(1), op.number(2)
    if start is None or limit is None or delta is None:
        return VECTOR
    require(delta and (limit - start) * delta >= 0, "delta must lead from the start to the limit")
    element = op.operand_type(0).element
    if not isinstance(element, FloatType):
        return (int(-(-abs(limit - start) // abs(delta))),)

    def rounded(value: float) -> float:
        return element.format.decode(element.format.encode(value))

    return (math.ceil(abs(rounded(rounded(limit - start) / delta))),)


@shape_of("LinSpace")
def lin_space(op: Query) -> Dims:
    op.require_scalars(0, 1, 2)
    count = op.size_in(2)
    require(count, "requires at least one point")
    return (count,)


@shape_of("OneHot")
def one_hot(op: Query) -> Dims:
    shape, axis = op.shape(0), op.int_attr("axis")
    require(axis >= -1, "the axis must be at least -1")
    return None if shape is None else inserted(shape, axis, op.size_in(1))
