"""The `tf.Xla*` ops, each of which stands for one op of HLO."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.ops.attributes import ConvDimensions, DotDimensions, GatherDimensions, ScatterDimensions
from tfx_opt.dialects.hlo.rules.building import body, require
from tfx_opt.dialects.hlo.rules.building.conversion import retyped
from tfx_opt.dialects.hlo.rules.building.drafts import RUN, Eager
from tfx_opt.dialects.hlo.rules.lowering.primitives import pad, sort, with_known
from tfx_opt.dialects.hlo.rules.lowering.table import lowers
from tfx_opt.dialects.hlo.rules.lowering.tensors import Tensor, emit, emit_all, is_static, tensor_type
from tfx_opt.dialects.tf import protos
from tfx_opt.ir import I32, Attribute, IntegerType, Operation, Region, StringAttr, TensorType, Type, Value
from tfx_opt.rewrite.expressions import Decline


def _message(node: Operation, attribute: str, kind: str) -> Any:
    stored = node.get_attr(attribute, StringAttr)
    try:
        return protos.decode(f"xla.{kind}", stored.data if stored else b"")
    except protos.ProtoError:
        raise Decline(f"its {attribute} is no {kind}") from None


def _dimensions(node: Operation, kind: str, made: Any) -> Attribute:
    """The attribute has the fields of XLA's message."""
    message = _message(node, "dimension_numbers", f"{kind}DimensionNumbers")
    fields = {name: getattr(message, name.replace("hs_batching", "hs_batch")) for name in made.layout.fields}
    attribute: Attribute = made(
        **{name: each if isinstance(each, int) else tuple(each) for name, each in fields.items()}
    )
    return attribute


def _precisions(node: Operation) -> list[str] | None:
    chosen = _message(node, "precision_config", "PrecisionConfig").operand_precision
    return [("DEFAULT", "HIGH", "HIGHEST")[min(each, 2)] for each in chosen] or None


def _pairs(padding: Tensor) -> list[tuple[int, int]]:
    return list(zip(padding.ints()[::2], padding.ints()[1::2]))


def _calling(node: Operation, attribute: str, elements: Sequence[Type]) -> Region:
    """A region that passes its scalars to the function that an attribute names."""
    symbol = node.attributes[attribute]
    callee = RUN.get().symbols.resolve(node, symbol)
    if not isinstance(callee, Func) or [type.element for type in callee.type.inputs] != list(elements):
        raise Decline(f"its {attribute} is no function of {len(elements)} scalars")
    inputs, results = callee.type.inputs, callee.type.results

    def call(*scalars: Value) -> list[Value]:
        returned = Eager("func").results("call", *map(retyped, scalars, inputs), callee=symbol, types=results)
        return [retyped(value, TensorType((), value.type.element)) for value in returned]

    return body([TensorType((), element) for element in elements], call)


@lowers("XlaDot XlaDotV2")
def dot(a: Tensor, b: Tensor, *, node: Operation) -> Tensor:
    numbers, element = _dimensions(node, "Dot", DotDimensions), node.result.type.element
    operands = a.astype(element), b.astype(element)
    return emit("dot_general", *operands, dot_dimension_numbers=numbers, precision_config=_precisions(node))


@lowers("XlaConv XlaConvV2")
def convolution(
    x: Tensor,
    kernel: Tensor,
    strides: Tensor,
    padding: Tensor,
    lhs: Tensor,
    rhs: Tensor,
    groups: Tensor,
    *,
    node: Operation,
) -> Tensor:
    return emit(
        "convolution",
        x.astype(node.result.type.element),
        kernel.astype(node.result.type.element),
        window_strides=strides.ints(),
        padding=_pairs(padding),
        lhs_dilation=lhs.ints(),
        rhs_dilation=rhs.ints(),
        dimension_numbers=_dimensions(node, "Convolution", ConvDimensions),
        feature_group_count=groups.as_int(),
        batch_group_count=node.get_int("batch_group_count") or 1,
        precision_config=_precisions(node),
    )


@lowers("XlaGather")
def gather(x: Tensor, indices: Tensor, sizes: Tensor, *, node: Operation, indices_are_sorted: bool) -> Tensor:
    numbers = _dimensions(node, "Gather", GatherDimensions)
    return emit(
        "gather", x, indices, dimension_numbers=numbers, slice_sizes=sizes.ints(), indices_are_sorted=indices_are_sorted
    )


@lowers("XlaScatter")
def scatter(x: Tensor, indices: Tensor, updates: Tensor, *, node: Operation, indices_are_sorted: bool) -> Tensor:
    numbers, regions = (
        _dimensions(node, "Scatter", ScatterDimensions),
        [_calling(node, "update_computation", [x.element] * 2)],
    )
    attributes = {"scatter_dimension_numbers": numbers, "indices_are_sorted": indices_are_sorted}
    return emit("scatter", x, indices, updates, regions=regions, type=x.value.type, **attributes)


@lowers("XlaPad")
def pad_all_round(x: Tensor, fill: Tensor, before: Tensor, after: Tensor, between: Tensor) -> Tensor:
    return pad(x, before.sizes(), after.sizes(), between.ints(), fill)


@lowers("XlaReduce XlaVariadicReduce XlaVariadicReduceV2")
def reduce(*operands: Tensor, node: Operation, dimensions_to_reduce: tuple[int, ...]) -> list[Tensor]:
    region = _calling(node, "reducer", [each.element for each in operands])
    return emit_all("reduce", *operands, dimensions=list(dimensions_to_reduce), regions=[region])


@lowers("XlaReduceWindow")
def reduce_window(
    x: Tensor,
    start: Tensor,
    sizes: Tensor,
    strides: Tensor,
    base: Tensor,
    dilations: Tensor,
    padding: Tensor,
    *,
    node: Operation,
) -> Tensor:
    return emit(
        "reduce_window",
        x,
        start,
        window_dimensions=sizes.ints(),
        window_strides=strides.ints(),
        base_dilations=base.ints(),
        window_dilations=dilations.ints(),
        padding=_pairs(padding),
        regions=[_calling(node, "computation", [x.element] * 2)],
    )


@lowers("XlaSelectAndScatter")
def select_and_scatter(
    x: Tensor, sizes: Tensor, strides: Tensor, padding: Tensor, source: Tensor, start: Tensor, *, node: Operation
) -> Tensor:
    regions = [_calling(node, name, [x.element] * 2) for name in ("select", "scatter")]
    geometry: dict[str, Any] = {
        "window_dimensions": sizes.ints(),
        "window_strides": strides.ints(),
        "padding": _pairs(padding),
    }
    return emit("select_and_scatter", x, source, start, regions=regions, **geometry)


@lowers("XlaSort XlaKeyValueSort")
def sort_last_axis(*operands: Tensor) -> list[Tensor]:
    return sort(*operands)


@lowers("XlaVariadicSort")
def sort_by_function(inputs: list[Tensor], axis: Tensor, *, node: Operation, is_stable: bool) -> list[Tensor]:
    region = _calling(node, "comparator", [each.element for each in inputs for _ in range(2)])
    return emit_all("sort", *inputs, dimension=axis.as_int(), is_stable=is_stable, regions=[region])


@lowers("XlaBroadcastHelper")
def give_one_rank(a: Tensor, b: Tensor, dimensions: Tensor) -> list[Tensor]:
    axes, rank = dimensions.ints(), max(a.rank, b.rank)

    def spread(x: Tensor) -> Tensor:
        if x.rank == rank or not axes:
            return x
        require(len(axes) == x.rank, "it needs a dimension for each axis of the operand of lower rank")
        return x.reshape([x.shape[axes.index(axis)] if axis in axes else 1 for axis in range(rank)])

    return [spread(a), spread(b)]


@lowers("XlaRngBitGenerator")
def random_bits(algorithm: Tensor, state: Tensor, shape: Tensor, *, result_types: list[Type]) -> list[Tensor]:
    name, sizes = (
        {1: "PHILOX", 2: "THREE_FRY"}.get(algorithm.as_int(), "DEFAULT"),
        with_known(result_types[1], shape.sizes()),
    )
    require(is_static(sizes), "its shape is not a constant")
    bits = tensor_type(sizes, IntegerType(getattr(result_types[1].element, "width", 32), "ui"))
    return emit_all("rng_bit_generator", state, rng_algorithm=name, types=[state.value.type, bits])


@lowers("XlaReducePrecision")
def reduce_precision(x: Tensor, *, exponent_bits: int, mantissa_bits: int) -> Tensor:
    return emit("reduce_precision", x, exponent_bits=exponent_bits, mantissa_bits=mantissa_bits)


@lowers("XlaOptimizationBarrier")
def barrier(*operands: Tensor) -> list[Tensor]:
    return emit_all("optimization_barrier", *operands, types=[each.value.type for each in operands])


@lowers("XlaReplicaId")
def replica() -> Tensor:
    return emit("replica_id", type=TensorType((), IntegerType(32, "ui"))).astype(I32)


@lowers("XlaSetBound")
def unbounded(x: Tensor, bound: Tensor) -> Tensor:
    return x
