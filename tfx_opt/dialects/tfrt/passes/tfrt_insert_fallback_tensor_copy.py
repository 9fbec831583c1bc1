from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tfrt import COST
from tfx_opt.dialects.tfrt.fallback.ops import COST_THRESHOLD, EXECUTE, EXECUTE_SEQ, TENSOR
from tfx_opt.ir import Builder, Operation, Value
from tfx_opt.pipeline import function_pass

_USES_PER_COPY = 16

Use = tuple[Operation, int]


@function_pass("tfrt-insert-fallback-tensor-copy")
def insert_copies(function: Func) -> None:
    """Give copies of a much used tensor to its users, so that TFRT's threads do not contend for its reference count.

    This is for arguments and the results of `executeop`. The users are split into groups, each with at least 16 uses
    and as much work as the `tfrt.cost_threshold` of the function or the module. The last group keeps the original.
    """
    scopes = (function, *function.ancestors())
    threshold = next(filter(None, [scope.get_int(COST_THRESHOLD) for scope in scopes]), 1)
    uses: dict[Value, list[Use]] = {value: [] for value in function.arguments}
    for op in function.body.without_terminator():
        for index, value in enumerate(op.operands):
            if value in uses:
                uses[value].append((op, index))
        if op.name in (EXECUTE, EXECUTE_SEQ):
            uses.update({result: [] for result in op.results})
    for value, own in uses.items():
        if value.type is TENSOR and (groups := _groups(own, threshold)[:-1]):
            build = (
                Builder.after(value.op) if value.op else Builder(function.body, function.body.first, function.location)
            )
            copies = build.op("tfrt_fallback_async.copy_if_small", [value], [TENSOR] * len(groups)).results
            for copy, group in zip(copies, groups):
                for user, index in group:
                    user.set_operand(index, copy)


def _groups(uses: Sequence[Use], threshold: int) -> list[list[Use]]:
    groups: list[list[Use]] = [[]]
    cost, previous = 0, None
    for user, index in uses:
        if user is not previous:
            if len(groups[-1]) >= _USES_PER_COPY and cost >= threshold:
                groups.append([])
                cost = 0
            cost, previous = cost + (user.get_int(COST) or 1), user
        groups[-1].append((user, index))
    return groups
