"""The checks on `tf` ops that go beyond their declared signatures. A family of them loads with its first op.

Messages keep TensorFlow's wording, slips included, because its users' tests match them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tfx_opt.dialects.tf.verifiers import registry
from tfx_opt.dialects.tf.verifiers.traits import trait_checks
from tfx_opt.ir import Operation
from tfx_opt.ir.spec import CONSTANT, OpSpec

Check = Callable[[Operation], None]


def attach_verifiers(spec: OpSpec, more: Sequence[Check] = ()) -> None:
    """Give a spec that a table just made its checks. `more` read only attributes and types."""
    name = spec.name
    own = registry.TYPE_CHECKS.get(name) or registry.CONSTANT_CHECKS.get(name)
    spec.verify_types = _all_of([*trait_checks(spec), *more, *([own] if own else [])])
    spec.verify = _if_given_a_constant(own) if own and name in registry.CONSTANT_CHECKS else None
    spec.verify = spec.verify or registry.REGION_CHECKS.get(name)
    spec.verify_symbols = registry.SYMBOL_CHECKS.get(name)


def _all_of(checks: Sequence[Check]) -> Check | None:
    def check_all(op: Operation) -> None:
        for check in checks:
            check(op)

    return check_all if checks else None


def _if_given_a_constant(check: Check) -> Check:
    """With no constant operand there is nothing to add to the one run for the op's signature."""

    def check_again(op: Operation) -> None:
        for operand in op.operands:
            if operand.op is not None and CONSTANT in operand.op.spec.traits:
                check(op)
                return

    return check_again
