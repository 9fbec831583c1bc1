"""Checks that the functions and regions of the `tfrt` ops take and give what their ops do."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.func import Func
from tfx_opt.ir import I1, FunctionType, Operation, SymbolTables, Type, Value
from tfx_opt.ir.symbols import references_in

_PARALLEL = ("tfrt.parallel_for.i32", "tfrt.parallel_call.i32")


def passed_operands(op: Operation) -> Sequence[Value]:
    """Those that stand for the arguments of the op's code. A parallel loop passes a part of its own range."""
    arguments = op.operand_groups()[-1]
    return [*op.operands[:2], *arguments] if op.name in _PARALLEL else arguments


def _passed_types(op: Operation) -> list[Type]:
    return [value.type for value in passed_operands(op)]


def verify_return(op: Operation) -> None:
    parent = op.parent
    if isinstance(parent, Func):
        expected = parent.type.results
        if len(op.operands) != len(expected):
            raise op.error(f"has {len(op.operands)} operands, but enclosing function returns {len(expected)}")
        for index, (actual, wanted) in enumerate(zip(op.operand_types, expected)):
            if actual is not wanted:
                raise op.plain_error(
                    f"type of return operand {index} ('{actual}') doesn't match function result type ('{wanted}')"
                )
        return
    gives_results = parent is not None and parent.spec.terminator == op.name and parent.name not in _PARALLEL
    if parent and gives_results and op.operand_types != parent.result_types:
        raise op.error(f"operand types don't match '{parent.name}' result")


def verify_regions(op: Operation) -> None:
    if any(region.entry.argument_types != _passed_types(op) for region in op.regions):
        raise op.error("operand types don't match the arguments of its region")


def verify_repeat(op: Operation) -> None:
    _require_same_variables(op)
    verify_regions(op)


def verify_case(op: Operation) -> None:
    if not list(references_in(op.attributes["branches"])):
        raise op.error("requires at least one branch")


def verify_callees(op: Operation, symbols: SymbolTables) -> None:
    _check_callees(op, symbols, op.result_types)


def verify_while(op: Operation, symbols: SymbolTables) -> None:
    """The body gives the next condition after the variables."""
    _require_same_variables(op)
    _check_callees(op, symbols, [*op.result_types, I1])


def verify_parallel_call(op: Operation, symbols: SymbolTables) -> None:
    _check_callees(op, symbols, None)


def _require_same_variables(op: Operation) -> None:
    if _passed_types(op) != op.result_types:
        raise op.error("result types don't match the types of the loop's variables")


def _check_callees(op: Operation, symbols: SymbolTables, results: Sequence[Type] | None) -> None:
    for reference in [each for name in op.spec.attributes for each in references_in(op.attributes[name])]:
        callee = symbols.resolve(op, reference)
        if not isinstance(callee, Func):
            raise op.error(f"'{reference.name}' does not reference a valid function")
        expected = FunctionType(tuple(_passed_types(op)), callee.type.results if results is None else tuple(results))
        if callee.type is not expected:
            raise op.error(f"expects {reference} to have the type '{expected}', but it has '{callee.type}'")
