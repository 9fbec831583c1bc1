from __future__ import annotations

import math

from tfx_opt.analysis.constants import constant_of
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.rules.building import Size, convert, hlo, size_value, size_vector, sizes_of
from tfx_opt.dialects.hlo.rules.building.arithmetic import broadcast_sizes
from tfx_opt.dialects.hlo.rules.building.drafts import RUN, Run, drafting, setting
from tfx_opt.dialects.hlo.rules.building.sizes import sizes_in
from tfx_opt.ir import DenseElementsAttr, IntegerAttr, Operation, Value
from tfx_opt.ir.types import INDEX
from tfx_opt.pipeline import function_pass
from tfx_opt.rewrite.expressions import Decline
from tfx_opt.shapes.dims import ShapeError

_DIALECTS = ("shape", "tensor", "arith")
_CONSTRAINTS = ("shape.cstr_eq", "shape.cstr_broadcastable", "shape.assuming_all", "shape.const_witness")


@function_pass("shape-legalize-to-stablehlo")
def legalize_shapes(function: Func) -> None:
    """Compute shapes with StableHLO's ops on `i32`, in place of those of `shape`, `tensor` and `arith` on `index`.

    A `tensor.cast` becomes a `stablehlo.convert`. Constraints are taken to hold, as StableHLO cannot fail: they go,
    and each `shape.assuming` gives way to its body. A `shape` op on a tensor of unknown rank is an error.
    """
    for op in function.walk("shape.assuming"):
        _inline(op)
    ops, lowering = list(function.walk()), _Lowering()
    with setting(RUN, Run()):
        for op in ops:
            lowering.visit(op)
    for op in reversed(ops):
        if (op.name in _CONSTRAINTS or op in lowering.replaced) and not op.is_used:
            op.erase()
    for op in function.walk():
        if op.spec.dialect == "shape":
            reason = lowering.reasons.get(op, "its result is used by an op that needs the type 'index'")
            raise op.plain_error(f"failed to legalize operation '{op.name}': {reason}")


def _inline(op: Operation) -> None:
    *ops, end = op.regions[0].entry.ops
    for inner in ops:
        inner.move_before(op)
    op.replace_with(list(end.operands))


class _Lowering:
    def __init__(self) -> None:
        self._sizes: dict[Value, list[Size]] = {}
        """The elements of each `index`, or vector of them."""
        self.replaced: set[Operation] = set()
        self.reasons: dict[Operation, str] = {}

    def visit(self, op: Operation) -> None:
        try:
            with drafting(op):
                self._lower(op)
        except (Decline, ShapeError) as problem:
            self.reasons[op] = str(problem)

    def _lower(self, op: Operation) -> None:
        if op.spec.dialect in ("stablehlo", "mhlo") and "dynamic" in op.name:
            if any(operand in self._sizes for operand in op.operands):
                op.set_operands([self._as_tensor(each) if each in self._sizes else each for each in op.operands])
        elif op.spec.dialect in _DIALECTS and op.results and op.name not in _CONSTRAINTS:
            if op.results[0].type.element is INDEX:
                self._sizes.update(zip(op.results, self._computed(op)))
                self.replaced.add(op)
            elif value := self._converted(op):
                op.result.replace_uses(value)
                self.replaced.add(op)

    def _as_tensor(self, value: Value) -> Value:
        sizes = self._of(value)
        return size_vector(sizes) if value.type.rank else size_value(sizes[0])

    def _of(self, value: Value) -> list[Size]:
        if value not in self._sizes:
            raise Decline("an operand is not computed from the shapes of tensors")
        return self._sizes[value]

    def _converted(self, op: Operation) -> Value | None:
        if op.name == "arith.index_cast" and op.result.type.rank is not None:
            return convert(self._as_tensor(op.operands[0]), op.result.type.element)
        if op.name == "tensor.cast" and None not in (op.operands[0].type.rank, op.result.type.rank):
            return hlo.convert(op.operands[0], type=op.result.type)
        return None

    def _computed(self, op: Operation) -> list[list[Size]]:
        """The elements of each result."""
        match op.name, op.operands:
            case "arith.constant" | "shape.const_shape", []:
                constant = constant_of(op.result) or op.attributes.get("shape")
                if isinstance(constant, IntegerAttr):
                    return [[constant.value]]
                if isinstance(constant, DenseElementsAttr) and constant.type.rank == 1:
                    return [list(constant.ints())]
            case "shape.shape_of", [x]:
                return [sizes_of(x)]
            case "arith.index_cast", [x] if x.type.rank is not None:
                return [sizes_in(x)]
            case "shape.to_extent_tensor" | "tensor.cast" | "shape.concat" | "tensor.from_elements", parts:
                return [[size for part in parts for size in self._of(part)]]
            case "shape.broadcast", [_, *_]:
                return [broadcast_sizes(*map(self._of, op.operands))]
            case "shape.num_elements" | "arith.muli", parts if op.result.type is INDEX:
                return [[math.prod([size for part in parts for size in self._of(part)])]]
            case "shape.split_at", [shape, index] if isinstance(at := self._of(index)[0], int):
                return [self._of(shape)[:at], self._of(shape)[at:]]
            case "tensor.dim" | "tensor.extract", [x, index] if isinstance(at := self._of(index)[0], int):
                sizes = sizes_of(x) if op.name == "tensor.dim" else self._of(x)
                if 0 <= at < len(sizes):
                    return [[sizes[at]]]
        raise Decline("StableHLO has no form of it")
