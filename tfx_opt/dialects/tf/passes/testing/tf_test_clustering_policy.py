from __future__ import annotations

from collections.abc import Mapping

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.side_effects import SideEffects
from tfx_opt.dialects.tf.transforms.policy_clustering import (
    Constraint,
    Constraints,
    constraints_on_results,
    find_clusters,
    form_cluster,
    propagate_constraints,
    tighten,
)
from tfx_opt.ir import Diagnostic, Operation, StringAttr, Value
from tfx_opt.ir.diagnostics import emit
from tfx_opt.pipeline import function_pass

_NEEDS = {"test.OpA": Constraint.RANK, "test.OpB": Constraint.SHAPE}
_BY_NAME = {str(constraint): constraint for constraint in Constraint}


def _toy_policy(op: Operation, results: Mapping[Value, Constraint]) -> Constraints | None:
    return dict.fromkeys(op.operands, _NEEDS[op.name]) if op.name in _NEEDS else None


@function_pass("tf-test-clustering-policy")
def try_clustering_policy(function: Func, *, form_clusters: bool = False) -> None:
    """Try clustering by policy with a toy policy: `test.OpA` needs the rank of its operands, and `test.OpB` the shape.

    A result's `tf.constraint` says whether its `rank`, `shape` or `value` must be known at compile time. The pass
    remarks on each operand of which something must then be known, and reports any other op with such a result as an
    error. With `form-clusters`, it wraps the policy's ops in `tf_device.cluster`s instead.
    """
    if form_clusters:
        effects = SideEffects(function.parent or function)
        found = [find_clusters(block, _toy_policy, effects) for block in function.regions[0].blocks]
        for cluster in [cluster for clusters in found for cluster in clusters]:
            form_cluster(cluster, "test")
        return
    ops = list(function.regions[0].walk())
    constraints = _declared_constraints(function)
    stuck = propagate_constraints(ops, _toy_policy, constraints)
    for op in ops:
        for index, operand in enumerate(op.operands):
            if operand in constraints:
                op.remark(f"operand #{index} constrained to: {constraints[operand]}")
    if stuck is not None:
        unmet = [f"{value.index}:{need}" for value, need in constraints_on_results(stuck, constraints).items()]
        # Not raised, so that the other functions are reported too.
        emit(Diagnostic("error", stuck.location, f"failed to propagate results constraints: {', '.join(unmet)}", stuck))


def _declared_constraints(function: Func) -> Constraints:
    constraints: Constraints = {}
    for index, attributes in enumerate(function.result_attrs()):
        if (name := attributes.get("tf.constraint")) is None:
            continue
        if not isinstance(name, StringAttr) or name.value not in _BY_NAME:
            raise function.plain_error(f'\'tf.constraint\' must be "rank", "shape" or "value", not {name}')
        tighten(constraints, {end.operands[index]: _BY_NAME[name.value] for end in function.returns})
    return constraints
