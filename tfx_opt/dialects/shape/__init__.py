"""The `shape` ops with which TensorFlow's lowering to HLO computes shapes. The rest pass through in generic form.

A shape is a vector of `index`. A constraint gives a witness, and `assuming` runs its region once that holds.
"""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir import Builder, DenseElementsAttr, Operation, TensorType, Value
from tfx_opt.ir.dialect import Dialect
from tfx_opt.ir.interfaces import RunsOnce
from tfx_opt.ir.spec import ONLY_RUNS_OTHERS, PURE, TERMINATOR
from tfx_opt.ir.types import INDEX, TokenType

SHAPE = Dialect("shape", inlinable=True, closed=False, evaluates=False)


@SHAPE.type("witness")
class Witness:
    """That a constraint holds."""

    @property
    def stored_as(self) -> TokenType:
        return TokenType("!shape.witness")


WITNESS = Witness()


class ConstShape(Operation):
    """A `shape.const_shape`. Nothing is checked of it, so one that was read in generic form is printed so."""

    is_short = False


def extents(sizes: Sequence[int]) -> DenseElementsAttr:
    return DenseElementsAttr.of(TensorType((len(sizes),), INDEX), sizes)


def build_const_shape(build: Builder, sizes: Sequence[int]) -> Value:
    shape = extents(sizes)
    op = build.insert(
        ConstShape.create("shape.const_shape", (), [shape.type], {"shape": shape}, location=build.location)
    )
    op.is_short = True
    return op.result


def _verify_assuming(op: Operation) -> None:
    blocks = op.regions[0].blocks
    end = blocks[0].last if len(blocks) == 1 and not blocks[0].arguments else None
    if end is None or end.name != "shape.assuming_yield" or end.operand_types != op.result_types:
        raise op.error("requires one block without arguments, which yields the types of its results")


SHAPE.op("shape_of to_extent_tensor num_elements", operands="input", results="result", traits=[PURE])
SHAPE.op("const_shape", op_class=ConstShape, registered=False)
SHAPE.op("broadcast", operands="shapes...", results="result", traits=[PURE])
SHAPE.op("concat", operands="lhs rhs", results="result", traits=[PURE])
SHAPE.op("split_at", operands="input index", results="head tail", traits=[PURE])
SHAPE.op("cstr_eq cstr_broadcastable", operands="shapes...", results="result")
SHAPE.op("const_witness", results="result", attributes={"passing": bool}, traits=[PURE])
SHAPE.op("assuming_all", operands="inputs...", results="result", traits=[PURE])
SHAPE.op("assuming_yield", operands="values...", traits=[PURE, TERMINATOR])
SHAPE.op(
    "assuming",
    operands="witness",
    results="outputs...",
    regions="body",
    terminator="shape.assuming_yield",
    traits=[ONLY_RUNS_OTHERS],
    verify=_verify_assuming,
)
SHAPE.implement("assuming", RunsOnce())
