"""Control flow, tuples and tokens, random numbers, and the ops that talk to other devices."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.hlo.shapes.inference import rule
from tfx_opt.dialects.hlo.shapes.layout import shape_in
from tfx_opt.dialects.hlo.shapes.tensors import (
    Ints,
    Known,
    Ranked,
    all_agree,
    check_axis,
    listed,
    one_element,
    one_shape,
    tensor,
)
from tfx_opt.dialects.hlo.shapes.windows import reduced_elements
from tfx_opt.ir import DYNAMIC, FloatType, TensorType, Type
from tfx_opt.ir.types import UI32, UI64, TokenType, TupleType, common_shape
from tfx_opt.shapes.dims import divided, replaced, require, times

Yielded = list[list[Type]]
Groups = Sequence[Ints]


@rule("if case")
def branch(selector: Ranked, *, yielded: Yielded) -> list[Type]:
    require(selector.rank == 0, f"must choose by a scalar, not by '{selector}'")
    for types in yielded:
        require(all_agree(yielded[0], types), f"has branches that return {listed(yielded[0])} and {listed(types)}")
    return [
        TensorType(common_shape([type.shape for type in types]), types[0].element) if len(set(types)) > 1 else types[0]
        for types in zip(*yielded)
    ]


@rule("while")
def loop(operands: list[Type], *, results: list[Type] | None = None) -> list[Type]:
    """The body may change a size that the results leave open, so the operands do not refine them."""
    require(results is None or all_agree(operands, results), "must give the types that it takes")
    return results or operands


@rule("map")
def map_elements(
    inputs: list[Ranked], *, dimensions: Ints, results: list[Type] | None = None, yielded: Yielded | None = None
) -> Type:
    require(inputs, "expected 1 or more operands, but found 0")
    require(dimensions == tuple(range(inputs[0].rank)), "must map all dimensions, in their order")
    return one_shape(inputs, *reduced_elements(inputs[:1], results, yielded))


@rule("optimization_barrier")
def barrier(operands: list[Type], *, results: list[Type] | None = None) -> list[Type]:
    require(results in (None, operands), "requires the same type for each operand and its result")
    return operands


@rule("tuple")
def make_tuple(members: list[Type]) -> Type:
    return TupleType(tuple(members))


@rule("get_tuple_element")
def get_tuple_element(operand: TupleType, *, index: int) -> Type:
    check_axis("index", index, len(operand.members))
    return operand.members[index]


@rule("after_all create_token outfeed send")
def new_token(*operands: object, token: Type) -> Type:
    return token


@rule("infeed recv")
def receive(token: Type, *, results: list[Type]) -> list[Type]:
    tokens = [isinstance(type, TokenType) for type in results]
    require(tokens[-1] and sum(tokens) == 1, "must give tensors and then one token")
    return results


@rule("rng")
def rng(
    low: Type, high: Type, sizes: Ranked, *, rng_distribution: str, known: Known, result: Type | None = None
) -> Type:
    element = one_element("both parameters", low, high)
    require(
        rng_distribution != "NORMAL" or isinstance(element, FloatType), "draws only floats from a normal distribution"
    )
    return tensor(shape_in(sizes, known("shape"), result), element)


@rule("rng_bit_generator")
def rng_bit_generator(state: Type, *, results: list[Type]) -> list[Type]:
    return [state, results[1]]


@rule("mhlo.xla.rng_get_and_update_state")
def rng_state() -> Type:
    return tensor([2], UI64)


# Collectives


@rule("partition_id replica_id")
def device_number() -> Type:
    return tensor((), UI32)


def _group_size(groups: Groups, *, may_differ: bool = False) -> int:
    """Checks the groups of replicas. With none, all replicas are one group, of a size that is not known."""
    members = [member for group in groups for member in group if member != -1 or not may_differ]
    require(sorted(members) == list(range(len(members))), "replica_groups must name each replica once, from 0 on")
    return len(groups[0]) if members else DYNAMIC


@rule("all_gather")
def all_gather(
    operands: list[Ranked], *, all_gather_dim: int, replica_groups: Groups, results: list[Type] | None = None
) -> list[Type]:
    """With a channel, a group also spans the partitions. Their number is not in the op, so its results may say more."""
    require(operands and len(results or operands) == len(operands), "needs a result for each operand, and one at least")
    count, types = _group_size(replica_groups), []
    for index, operand in enumerate(operands):
        check_axis("all_gather_dim", all_gather_dim, operand.rank)
        size = operand.shape[all_gather_dim]
        gathered = _size_in(results[index], all_gather_dim) if results else times(size, count)
        require(size != 0, "cannot gather along a dimension of size 0")
        divided(gathered, size)
        types.append(tensor(replaced(operand.shape, all_gather_dim, gathered), operand.element))
    return list(types)


def _size_in(type: Type, axis: int) -> int:
    return dict(enumerate(type.shape or ())).get(axis, DYNAMIC)


@rule("all_reduce")
def all_reduce(
    operands: list[Ranked], *, replica_groups: Groups, results: list[Type] | None = None, yielded: Yielded | None = None
) -> list[Type]:
    require(operands, "expected 1 or more operands, but found 0")
    _group_size(replica_groups, may_differ=True)
    (element,) = reduced_elements(operands[:1], results and results[:1], yielded)
    return [tensor(operand.shape, element) for operand in operands]


@rule("reduce_scatter")
def reduce_scatter(
    operand: Ranked,
    *,
    scatter_dimension: int,
    replica_groups: Groups,
    results: list[Type] | None = None,
    yielded: Yielded | None = None,
) -> Type:
    check_axis("scatter_dimension", scatter_dimension, operand.rank)
    size, count = operand.shape[scatter_dimension], _group_size(replica_groups)
    part = _size_in(results[0], scatter_dimension) if results else divided(size, count)
    require(size != 0, "cannot scatter along a dimension of size 0")
    divided(size, part)
    return tensor(replaced(operand.shape, scatter_dimension, part), *reduced_elements([operand], results, yielded))


@rule("all_to_all")
def all_to_all(
    operands: list[Ranked], *, split_dimension: int, concat_dimension: int, split_count: int, replica_groups: Groups
) -> list[Type]:
    require(operands, "expected 1 or more operands, but found 0")
    require(_group_size(replica_groups) in (split_count, DYNAMIC), f"each group must have {split_count} replicas")
    types: list[Type] = []
    for operand in operands:
        check_axis("split_dimension", split_dimension, operand.rank)
        check_axis("concat_dimension", concat_dimension, operand.rank)
        shape = list(operand.shape)
        shape[split_dimension] = divided(shape[split_dimension], split_count)
        shape[concat_dimension] = times(shape[concat_dimension], split_count)
        types.append(tensor(shape, operand.element))
    return types


@rule("collective_broadcast")
def collective_broadcast(operand: Type, *, replica_groups: Groups) -> Type:
    """It may leave some replicas out."""
    members = [member for group in replica_groups for member in group]
    require(min(members, default=0) >= 0, "replica_groups must not be negative")
    require(len(set(members)) == len(members), "replica_groups must not name a replica twice")
    return operand


@rule("collective_permute")
def collective_permute(operand: Type, *, source_target_pairs: Groups) -> Type:
    for side in zip(*source_target_pairs):
        require(min(side) >= 0, "source_target_pairs must not be negative")
        require(len(set(side)) == len(side), "source_target_pairs must not repeat a source or a target")
    return operand
