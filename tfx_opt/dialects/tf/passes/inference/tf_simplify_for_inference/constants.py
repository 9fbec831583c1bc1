"""Constant folding by what it does to the size of the model, in place of TensorFlow's limits."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.tf.transforms.weights import SMALL_BYTES, Reclaimer, stored_bytes
from tfx_opt.ir import DenseElementsAttr, Operation, Type
from tfx_opt.ir.elements import element_bytes, is_numeric
from tfx_opt.ir.spec import FEED
from tfx_opt.kernels import has_kernel
from tfx_opt.rewrite.folding import can_evaluate, evaluate_constants, fold_op
from tfx_opt.rewrite.rule_set import Constants, Folded

_MOST_VISITED = 32


def fold_without_growth(reclaimer: Reclaimer, op: Operation, constants: Constants) -> Folded | None:
    if None in constants or not constants:
        return fold_op(op, constants)
    reclaimer.collect_if_due()
    # Each user of a constant may spend its share: the slices of a kernel fold, a transpose of tied weights does not.
    distinct = dict(zip(op.operands, constants))
    budget = SMALL_BYTES + sum(stored_bytes(constant) // value.use_count for value, constant in distinct.items())
    largest = max(map(stored_bytes, constants))
    if budget < largest and _is_soon_reduced(op):
        budget = largest
    folded = _unchanged(op, constants) or fold_op(op, constants)
    if folded is None and can_evaluate(op) and sum(map(_full_bytes, op.result_types)) <= budget:
        folded = evaluate_constants(op, constants, most_elements=budget)
    if folded is None or sum(stored_bytes(item) for item in folded if item not in constants) > budget:
        return None
    if any(map(stored_bytes, folded)):
        for value, constant in distinct.items():
            reclaimer.replaced(value, constant, folded)
    return folded


def _unchanged(op: Operation, constants: Constants) -> Folded | None:
    """Inlining leaves a cast on each variable that only forgets its rank. No kernel need run for that."""
    constant = constants[0]
    if op.name != "tf.Cast" or not isinstance(constant, DenseElementsAttr) or not can_evaluate(op):
        return None
    forgets_rank = op.result.type.shape is None and op.operands[0].type.shape is not None
    return [constant] if forgets_rank and op.result.type.element is constant.type.element else None


def _is_soon_reduced(op: Operation) -> bool:
    """Whether the results lead only to small constants, as the squares do in a norm of the weights."""
    seen: set[Operation] = set()
    pending = op.users
    while pending:
        if (user := pending.pop()) not in seen:
            seen.add(user)
            if len(seen) > _MOST_VISITED or not user.results or not _is_computable(user):
                return False
            if not all(x.type.has_static_shape and _full_bytes(x.type) <= SMALL_BYTES for x in user.results):
                pending += user.users
    return True


def _is_computable(op: Operation) -> bool:
    """Whether the op depends on nothing but constants."""
    seen, pending = {op}, [op]
    while pending and len(seen) <= _MOST_VISITED:
        current = pending.pop()
        if not can_evaluate(current) or not has_kernel(current.name) or FEED in current.spec.traits:
            return False
        for value in current.operands:
            if value.op is None:
                return False
            if constant_of(value) is None and value.op not in seen:
                seen.add(value.op)
                pending.append(value.op)
    return not pending


def _full_bytes(type: Type) -> int:
    return (type.size or 0) * element_bytes(type.element) if is_numeric(type.element) else 0
