"""Folding one op: by its own folds, by its traits, or by running its kernel on constants."""

from __future__ import annotations

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.ir import (
    Attribute,
    DenseElementsAttr,
    FloatType,
    IntegerType,
    Operation,
    TensorType,
    Type,
    Value,
)
from tfx_opt.ir.interfaces import ControlFlow
from tfx_opt.ir.spec import CONSTANT, IDEMPOTENT, INVOLUTION, NO_CONSTANT_FOLD
from tfx_opt.ir.storage import array_type, holds_nothing, quantization_of
from tfx_opt.kernels import KernelError, has_kernel
from tfx_opt.rewrite.registry import evaluator, fold
from tfx_opt.rewrite.rule_set import Constants, Folded

UNFOLDED = "tfx.unfolded"
"""An op with this unit attribute is not replaced by its results, since a later pass is to read it."""

_MOST_OPERAND_BITS = 1 << 30
_SMALL_RESULT_BITS = 1 << 16
_MOST_ELEMENTS = 1 << 25
"""A result of unknown shape counts as empty. This bounds what a kernel may allocate for one."""


def fold_op(op: Operation, constants: Constants | None = None) -> Folded | None:
    """What each result of `op` is, an existing value or a constant; or None. The IR is not changed.

    `constants` has the value of each operand that is known; by default, of those that constant ops define.
    What is returned may have a more or a less exact type than its result: see `can_replace`.
    """
    if constants is None:
        constants = [constant_of(operand) for operand in op.operands]
    for function in fold.of(op.name):
        if (outcome := function(op, constants)) is not None:
            return [outcome] if isinstance(outcome, Value | Attribute) else outcome
    traits = op.spec.traits
    if CONSTANT in traits:
        return [op.attributes["value"]]
    if not op.results:
        return None
    if IDEMPOTENT in traits and op.operands[0].defined_by(op.name):
        return op.operands[:1]
    if INVOLUTION in traits and (inner := op.operands[0].defined_by(op.name)):
        return inner.operands[:1]
    if op.spec.owner.evaluates and (None not in constants or 0 in (op.results[0].type.shape or ())):
        return (evaluator.get(op.spec.dialect) or _fold_by_policy)(op, constants)
    return None


def can_evaluate(op: Operation) -> bool:
    """Whether constants may stand for the op's results, if its operands are constants."""
    if op.regions or op.interface(ControlFlow, opaque=True) or NO_CONSTANT_FOLD in op.spec.traits:
        return False
    if UNFOLDED in op.attributes:
        return False
    types = op.result_types
    return is_effect_free(op) and (all(map(array_type, types)) or all(isinstance(each, TensorType) for each in types))


def _fold_by_policy(op: Operation, constants: Constants) -> Folded | None:
    if not can_evaluate(op):
        return None
    operand_bits = sum(map(_bits, op.operand_types))
    if operand_bits > _MOST_OPERAND_BITS or sum(map(_bits, op.result_types)) > max(
        _SMALL_RESULT_BITS, 2 * operand_bits
    ):
        return None
    empty = [type for type in op.result_types if isinstance(type, TensorType) and type.size == 0]
    is_plain = all(isinstance(type.element, IntegerType | FloatType) for type in empty)
    if op.spec.registered and len(empty) == len(op.results) and is_plain:
        return [DenseElementsAttr(type, b"") for type in empty]
    return evaluate_constants(op, constants)


def _bits(type: Type) -> int:
    if not isinstance(type, TensorType) or quantization_of(type):
        type = array_type(type) or type
    element = type.element
    return (type.size or 0) * element.width if isinstance(element, IntegerType | FloatType) else 0


def evaluate_constants(
    op: Operation, constants: Constants, most_elements: int = _MOST_ELEMENTS
) -> list[Attribute] | None:
    """Run the op's kernel, whatever its size. None if an operand is unknown, or the kernel fails or may not fold."""
    operands = [constant for constant in constants if constant is not None]
    if len(operands) != len(constants) or not has_kernel(op.name):
        return None
    # Imported here, so that a run that folds nothing does not load numpy.
    from numpy import ndarray

    from tfx_opt.kernels.evaluation import evaluate
    from tfx_opt.kernels.registry import Folds, kernel_for
    from tfx_opt.kernels.state import RunState
    from tfx_opt.kernels.values import Nothing
    from tfx_opt.numerics.arrays import has_nan
    from tfx_opt.numerics.constants import constant_of_type, value_of_constant

    folds = kernel_for(op.name).folds
    if folds is Folds.NEVER:
        return None
    try:
        inputs = [
            Nothing(type) if holds_nothing(type) else value_of_constant(operand)
            for operand, type in zip(operands, op.operand_types)
        ]
        results = evaluate(op, inputs, RunState(max_elements=most_elements))
        arrays = [result for result in results if isinstance(result, ndarray)]
        if len(arrays) != len(results):
            return None
        if folds is Folds.WITHOUT_NANS and any(has_nan(each) for each in inputs + arrays if isinstance(each, ndarray)):
            return None
        return list(map(constant_of_type, arrays, op.result_types))
    except KernelError:
        return None
