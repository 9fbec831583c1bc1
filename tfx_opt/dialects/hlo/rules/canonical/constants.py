"""An op on constants is its result, unless that takes more room than what it makes unnecessary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tfx_opt.analysis.constants import constant_of
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.hlo.rules.canonical.declaring import SHARDING
from tfx_opt.ir import Attribute, Builder, DenseElementsAttr, Operation, Region, Value
from tfx_opt.ir.elements import element_bytes, is_numeric
from tfx_opt.ir.spec import NO_CONSTANT_FOLD
from tfx_opt.kernels import KERNELS, KernelError
from tfx_opt.numerics.errors import UnsupportedError
from tfx_opt.rewrite.registry import evaluator
from tfx_opt.rewrite.rule_set import Constants

if TYPE_CHECKING:
    from tfx_opt.kernels.values import RunValue

_SMALL_BYTES = 256
"""So much may always be added. It is enough for any shape or list of paddings."""
_MOST_ELEMENTS = 1 << 25


def replace_with_constants(op: Operation, build: Builder) -> list[Value] | None:
    results = _evaluate(op, [constant_of(operand) for operand in op.operands])
    if results is None:
        return None
    name = f"{op.spec.dialect}.constant"
    return [build(name, type=type, value=value) for value, type in zip(results, op.result_types)]


@evaluator("mhlo")
def _fold_mhlo(op: Operation, constants: Constants) -> list[Attribute] | None:
    return None if NO_CONSTANT_FOLD in op.spec.traits else _evaluate(op, constants)


def _evaluate(op: Operation, constants: Constants) -> list[Attribute] | None:
    operands = [each for each in constants if isinstance(each, DenseElementsAttr)]
    if len(operands) != len(constants) or SHARDING in op.attributes or not is_effect_free(op):
        return None
    if not op.results or not all(type.has_static_shape and is_numeric(type.element) for type in op.result_types):
        return None
    uses = Counter(op.operands)
    sizes = {value: len(each.data) for value, each in zip(op.operands, operands)}
    room = _SMALL_BYTES + sum([size for value, size in sizes.items() if value.use_count == uses[value]])
    is_large = sum([(type.size or 0) * element_bytes(type.element) for type in op.result_types]) > room
    if is_large and not (operands and all(each.is_splat for each in operands)):
        return None
    return _run_kernel(op, operands, must_be_splat=is_large)


def _run_kernel(op: Operation, operands: Sequence[DenseElementsAttr], must_be_splat: bool) -> list[Attribute] | None:
    # Imported here, so that a run that folds nothing does not load numpy.
    from numpy import ndarray

    from tfx_opt.kernels.evaluation import BoundKernel
    from tfx_opt.kernels.registry import Folds
    from tfx_opt.kernels.state import RunState
    from tfx_opt.numerics.arrays import is_splat
    from tfx_opt.numerics.constants import constant_of_type, to_array

    kernel = KERNELS.get(op.name)
    if kernel is None or kernel.folds is Folds.NEVER or (must_be_splat and not kernel.keeps_splats):
        return None
    try:
        results = BoundKernel(op)(list(map(to_array, operands)), RunState(max_elements=_MOST_ELEMENTS), _refuse_region)
        arrays = [each for each in results if isinstance(each, ndarray) and (is_splat(each) or not must_be_splat)]
        return list(map(constant_of_type, arrays, op.result_types)) if len(arrays) == len(results) else None
    except KernelError:
        return None


def _refuse_region(region: Region, arguments: Sequence[RunValue]) -> Sequence[RunValue]:
    """A kernel needs no help with a region of elementwise ops."""
    raise UnsupportedError("has a region that only the interpreter can run")
