"""Tuples, tokens, annotations, and the collective ops as they are when there is one replica of one partition."""

import numpy as np

from tfx_opt.dialects.hlo.kernels.bodies import Body
from tfx_opt.dialects.hlo.kernels.declaring import op
from tfx_opt.dialects.hlo.ops.custom_calls import ANNOTATIONS, SHAPE_ASSERTION, assertion_message
from tfx_opt.ir import DictAttr, Operation
from tfx_opt.kernels.evaluation import RegionFunction
from tfx_opt.kernels.operands import AnyArray
from tfx_opt.kernels.registry import Folds, kernel_for
from tfx_opt.kernels.state import RunState
from tfx_opt.kernels.values import RunValue
from tfx_opt.numerics.arrays import Array, zeros
from tfx_opt.numerics.attributes import python_value
from tfx_opt.numerics.errors import UnsupportedError, require

_WRAPPED = {"topk": "mhlo.topk"} | {
    name: f"chlo.{name}" for name in ("acos", "acosh", "asin", "asinh", "atanh", "cosh", "erf", "sinh", "tan")
}
"""XLA writes these ops of `mhlo`, which StableHLO lacks, as custom calls."""


@op("tuple", keeps_splats=True)
def make_tuple(*members: RunValue) -> tuple[RunValue, ...]:
    return members


@op("get_tuple_element")
def get_tuple_element(members: tuple, *, index: int) -> object:  # type: ignore[type-arg]
    return members[index]


@op("after_all create_token")
def make_token(*tokens: RunValue) -> None:
    return None


@op("optimization_barrier mhlo.copy mhlo.domain", keeps_splats=True, folds=Folds.NEVER)
def forward(*values: RunValue) -> object:
    return values[0] if len(values) == 1 else values


@op("mhlo.add_dependency", keeps_splats=True)
def add_dependency(value: RunValue, token: RunValue) -> RunValue:
    return value


@op("mhlo.fusion")
def fusion(*inputs: RunValue, fused_computation: RegionFunction) -> object:
    return fused_computation(*inputs)


@op("custom_call", keeps_splats=True, folds=Folds.NEVER)
def custom_call(*inputs: RunValue, call_target_name: str, error_message: str = "", node: Operation) -> object:
    dialect, _, name = call_target_name.partition(".")
    if dialect == "mhlo" and name in _WRAPPED:
        given = node.get_attr("mhlo.attributes", DictAttr)
        attributes = {key: python_value(value, str) for key, value in given.to_dict().items()} if given else {}
        return kernel_for(_WRAPPED[name]).function(*inputs, **attributes)
    if call_target_name == SHAPE_ASSERTION and inputs:
        holds, *sizes = map(np.asarray, inputs)
        message = assertion_message(error_message, [size for each in sizes for size in each.flat])
        require(np.all(holds), f"fails its assertion: {message}")
        return None
    if call_target_name not in ANNOTATIONS:
        raise UnsupportedError(f"calls '{call_target_name}', which has no kernel")
    return forward(*inputs)


@op("outfeed send")
def send_out(values: list[AnyArray], token: RunValue, *, state: RunState, node: Operation) -> None:
    """There is no host to take them, so they are printed, which also lets a check see them."""
    state.printed += [f"{node.name.partition('.')[2]}: {value}\n" for value in values]


@op("replica_id partition_id", folds=Folds.NEVER)
def own_id() -> Array:
    return np.array(0)


def _require_alone(participants: Array) -> None:
    if (participants > 0).any():
        raise UnsupportedError(f"needs {participants.max() + 1} devices, and the interpreter is one")


@op("all_gather all_to_all cross-replica-sum", folds=Folds.NEVER)
def exchange(values: list[AnyArray], *, replica_groups: Array) -> list[Array]:
    _require_alone(replica_groups)
    return values


@op("all_reduce reduce_scatter", folds=Folds.NEVER)
def all_reduce(
    values: list[AnyArray], *, replica_groups: Array, computation: RegionFunction, node: Operation
) -> list[Array]:
    _require_alone(replica_groups)
    return [Body(computation).promoted([value], [type])[0] for value, type in zip(values, node.operand_types)]


@op("collective_broadcast", folds=Folds.NEVER)
def collective_broadcast(x: Array, *, replica_groups: Array) -> Array:
    _require_alone(replica_groups)
    return x if replica_groups.size else zeros(x.shape, x.dtype)


@op("collective_permute", folds=Folds.NEVER)
def collective_permute(x: Array, *, source_target_pairs: Array) -> Array:
    return collective_broadcast(x, replica_groups=source_target_pairs)
