from __future__ import annotations

from tfx_opt.analysis.nodes import name_of
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.ops.types import bounds_of
from tfx_opt.ir import DYNAMIC, Diagnostic, DiagnosticError, Operation, TensorType, Type
from tfx_opt.pipeline import module_pass

_HLO = ("mhlo", "stablehlo")
_ALSO_LEGAL = ("builtin", "func", "arith", "shape", "tensor")


@module_pass("tfxla-verify-legalization")
def verify_legalization(module: Module, *, legalize_chlo: bool = True, dynamic_shapes: bool = False) -> None:
    """Fail with an error for each op that `xla-legalize-tf` has left, which names its node and says why.

    `legalize-chlo=false` allows `chlo` ops. XLA needs every size to be known or bounded, so the first op of each
    function that gives another is an error too, unless `dynamic-shapes` is set.
    """
    legal = {*_HLO, *_ALSO_LEGAL, *([] if legalize_chlo else ["chlo"])}
    errors = []
    for function in module.body:
        ops = list(function.walk())
        left = [_not_legalized(op) for op in ops if op.spec.dialect not in legal]
        unbounded = (op for op in ops if op.spec.dialect in _HLO and any(map(_is_unbounded, op.result_types)))
        first = None if left or dynamic_shapes else next(unbounded, None)
        errors += [_not_static(first)] if first else left
    if errors:
        raise DiagnosticError(*errors)


def _is_unbounded(type: Type) -> bool:
    if not isinstance(type, TensorType) or type.has_static_shape:
        return False
    bounds = bounds_of(type)
    return bounds is None or any(size == bound == DYNAMIC for size, bound in zip(type.shape or (), bounds))


def _node(op: Operation) -> str:
    return f" in node '{name}'" if (name := name_of(op)) else ""


def _not_legalized(op: Operation) -> Diagnostic:
    from tfx_opt.dialects.hlo.rules.legalizer import why_not_legal

    if op.spec.dialect == "chlo":
        reason = "chlo-legalize-to-stablehlo has not lowered it"
    else:
        reason = why_not_legal(op) or "xla-legalize-tf lowers it, if need be with --safe"
    return op.plain_error(f"Could not legalize op: {op.name}{_node(op)}: {reason}").diagnostics[0]


def _not_static(op: Operation) -> Diagnostic:
    type = next(filter(_is_unbounded, op.result_types))
    problem = f"Node `{op.name}` must have compile-time constant sizes, but gives '{type}'{_node(op)}"
    return op.plain_error(f"{problem}; give the inputs static shapes").diagnostics[0]
