"""What the lowering refuses. All is checked before anything changes."""

from __future__ import annotations

from collections.abc import Iterable

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_saved_model import SEMANTICS
from tfx_opt.dialects.tf.ops.tf_type import is_ref
from tfx_opt.dialects.tfrt.fallback.ops import CREATE_OPS
from tfx_opt.ir import DiagnosticError, ElementsAttr, Operation, SymbolTables, TensorType, Type
from tfx_opt.ir.interfaces import Branch, ControlFlow, Loop
from tfx_opt.ir.spec import CONSTANT

_PIPELINE = "tf-executor-to-tfrt-pipeline lowers graphs, regions, launches and SavedModels first"
_REFERENCES = "tfrt-convert-ref-variables turns reference variables into resources"


def check_module(module: Operation) -> None:
    if SEMANTICS in module.attributes:
        raise module.plain_error("a SavedModel cannot be lowered as it is").hint(_PIPELINE)
    symbols = SymbolTables()
    for function in module.body.ops:
        if not isinstance(function, Func):
            raise _illegal(function, "a TFRT program holds only functions")
        if function.symbol == CREATE_OPS:
            raise _illegal(function, f"the lowering needs the name @{CREATE_OPS} for itself")
        _check_types(function, [*function.type.inputs, *function.type.results])
        if len(function.regions[0].blocks) > 1:
            raise _illegal(function, "a function of TFRT has one block")
        for op in () if function.is_declaration else function.body.ops:
            _check_op(op, symbols)


def is_constant(op: Operation) -> bool:
    return CONSTANT in op.spec.traits and op.get_attr("value", ElementsAttr) is not None


def _check_op(op: Operation, symbols: SymbolTables) -> None:
    if op.regions or not (op.spec.dialect == "tf" or op.name in ("func.call", "func.return") or is_constant(op)):
        raise _illegal(op, _PIPELINE if op.spec.dialect.startswith("tf") else "only tf ops have fallback kernels")
    _check_types(op, op.result_types)
    if flow := op.interface(ControlFlow, opaque=True):
        _check_functions(op, flow, symbols)


def _check_functions(op: Operation, flow: ControlFlow, symbols: SymbolTables) -> None:
    """Not every op's verifier does this."""
    is_loop = isinstance(flow, Loop)
    if not flow.references or (isinstance(flow, Branch) and not op.operands):
        raise _illegal(op, "it needs a condition and a branch")
    if is_loop and len(op.operands) != len(op.results):
        raise _illegal(op, "a loop must give as many values as it takes")
    for index, reference in enumerate(flow.references):
        callee = symbols.resolve(op, reference)
        if not isinstance(callee, Func):
            raise _illegal(op, f"{reference} is not a function of this module")
        results = 1 if is_loop and index == 0 else len(op.results)
        if (len(callee.type.inputs), len(callee.type.results)) != (len(flow.arguments), results):
            raise _illegal(op, f"{reference} must take {len(flow.arguments)} values and give {results}")


def _check_types(op: Operation, types: Iterable[Type]) -> None:
    for type in types:
        if not isinstance(type, TensorType):
            raise _illegal(op, f"'{type}' is not a tensor")
        if is_ref(type):
            raise _illegal(op, _REFERENCES)


def _illegal(op: Operation, hint: str) -> DiagnosticError:
    return op.plain_error(f"failed to legalize operation '{op.name}' that was explicitly marked illegal").hint(hint)
