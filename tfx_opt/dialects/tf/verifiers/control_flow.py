"""Calls, branches and loops, against the functions and regions that they run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import are_cast_compatible
from tfx_opt.dialects.tf.verifiers.common import require_rank
from tfx_opt.dialects.tf.verifiers.registry import checks_regions, checks_symbols, checks_types
from tfx_opt.ir import I1, Operation, SymbolRefAttr, SymbolTables, Type


class _Types(NamedTuple):
    """The types at one place that values pass through, and what messages call one of them."""

    noun: str
    types: Sequence[Type]


def _require_compatible(op: Operation, left: _Types, right: _Types) -> None:
    if len(left.types) != len(right.types):
        raise op.error(
            f"{left.noun}s (size = {len(left.types)}) should have the same number of values as "
            f"{right.noun}s (size = {len(right.types)})"
        )
    for index, (ours, theirs) in enumerate(zip(left.types, right.types)):
        if ours is not theirs and not are_cast_compatible(ours, theirs):
            raise op.error(f"{left.noun} type {ours} is incompatible with {right.noun} type {theirs} at index {index}")


# Calls


def _callee(call: Operation, symbols: SymbolTables) -> Func:
    callee = symbols.resolve(call, call.attributes["f"])
    if not isinstance(callee, Func):
        name = call.attributes["f"] if "Partitioned" in call.name else call.get_symbol("f")
        raise call.plain_error(f"'f' attribute refers to an undefined function: {name}")
    return callee


@checks_symbols("PartitionedCall StatefulPartitionedCall TPUPartitionedCall")
def _partitioned_call(call: Operation, symbols: SymbolTables) -> None:
    given, expected = len(call.operands_named("args")), len(_callee(call, symbols).type.inputs)
    if given != expected:
        raise call.plain_error(
            f"argument count mismatch: 'args' has {given} arguments, but '{call.attributes['f']}' expects {expected}"
        )


@checks_symbols("LegacyCall")
def _legacy_call(call: Operation, symbols: SymbolTables) -> None:
    callee = _callee(call, symbols)
    given, expected = len(call.operands), len(callee.type.inputs)
    if given != expected:
        raise call.plain_error(
            f"argument count mismatch: 'args' has {given} argument(s), but '{callee.symbol}' expects {expected}"
        )


@checks_symbols("BatchFunction")
def _batch_function(call: Operation, symbols: SymbolTables) -> None:
    _callee(call, symbols)


@checks_symbols("XlaCallModule")
def _call_module(call: Operation, symbols: SymbolTables) -> None:
    for reference in call.get_list("function_list", SymbolRefAttr) or ():
        if not isinstance(symbols.resolve(call, reference), Func):
            raise call.error(f"refers to an undefined function: {reference}")


# Branches


def _verify_branches(op: Operation, symbols: SymbolTables, branches: dict[str, SymbolRefAttr | None]) -> None:
    inputs, results = _Types("input", op.operand_types[1:]), _Types("result", op.result_types)
    signatures = []
    for name, reference in branches.items():
        function = symbols.resolve(op, reference)
        if not isinstance(function, Func):
            raise op.error(f"expects {name} ({reference}) to point to a defined function")
        _require_compatible(op, _Types(f"{name} input", function.type.inputs), inputs)
        _require_compatible(op, _Types(f"{name} result", function.type.results), results)
        signatures.append(function.type.inputs)
    for index, types in enumerate(zip(*signatures)):
        if not are_cast_compatible(*types):
            listed = ", ".join(map(str, types))
            raise op.error(f"expects all branch input type(s) ({listed}) at index {index} to be cast compatible")


@checks_symbols("If")
def _if(op: Operation, symbols: SymbolTables) -> None:
    names = ("then_branch", "else_branch")
    _verify_branches(op, symbols, {f"'{name}'": op.get_attr(name, SymbolRefAttr) for name in names})


@checks_symbols("Case")
def _case(op: Operation, symbols: SymbolTables) -> None:
    references = op.get_list("branches", SymbolRefAttr) or []
    _verify_branches(op, symbols, {f"branch #{index}": reference for index, reference in enumerate(references)})


@checks_types("Case CaseRegion")
def _branch_index(op: Operation) -> None:
    index = op.operands[0]
    require_rank(op, index, 0, f"expects 'branch_index' to be a scalar, but got '{index.type}'")


def _yielded(op: Operation) -> list[list[Type]] | None:
    """What each region yields. None if one has no yield, which is reported when its block is checked."""
    ends = [region.entry.last for region in op.regions]
    yields = [end.operand_types for end in ends if end is not None and end.name == "tf.Yield"]
    return yields if len(yields) == len(ends) else None


def _require_no_arguments(op: Operation) -> None:
    for index, region in enumerate(op.regions):
        if region.entry.arguments:
            raise op.error(f"region #{index} should have no arguments")


@checks_regions("IfRegion")
def _if_region(op: Operation) -> None:
    _require_no_arguments(op)
    for index, types in enumerate(_yielded(op) or ()):
        if len(types) != len(op.results):
            raise op.error(
                f"region control flow edge from Region #{index} to parent results: "
                f"source has {len(types)} operands, but target successor needs {len(op.results)}"
            )
        branch = "else" if index else "then"
        _require_compatible(op, _Types(f"{branch} result", types), _Types("result", op.result_types))


@checks_regions("CaseRegion")
def _case_region(op: Operation) -> None:
    _require_no_arguments(op)
    if not op.regions:
        raise op.error("expects to have at least 1 region")
    for index, types in enumerate(_yielded(op) or ()):
        _require_compatible(op, _Types(f"branch #{index} result", types), _Types("result", op.result_types))


# Loops


def _verify_loop(
    loop: Operation, condition_inputs: Sequence[Type], body_inputs: Sequence[Type], body_results: Sequence[Type]
) -> None:
    """A loop marked `shape_invariant` may change shapes, so its operands need not match its results."""
    inputs, results = _Types("input", loop.operand_types), _Types("result", loop.result_types)
    returned = _Types("body result", body_results)
    entries = _Types("condition input", condition_inputs), _Types("body input", body_inputs)
    pairs = [(inputs, entry) for entry in entries]
    if not loop.get_flag("shape_invariant") or len(loop.operands) != len(loop.results):
        pairs.insert(0, (inputs, results))
    pairs += [(results, returned), *[(source, entry) for source in (results, returned) for entry in entries], entries]
    for left, right in pairs:
        _require_compatible(loop, left, right)


@checks_symbols("While")
def _while(loop: Operation, symbols: SymbolTables) -> None:
    functions = []
    for name in ("cond", "body"):
        function = symbols.resolve(loop, loop.attributes[name])
        if not isinstance(function, Func):
            raise loop.error(f"{name} refers to an undefined function : {loop.get_symbol(name)}")
        functions.append(function.type)
    condition, body = functions
    if len(condition.results) != 1:
        raise loop.error("requires cond function to have exactly one result")
    _verify_loop(loop, condition.inputs, body.inputs, body.results)


@checks_regions("WhileRegion")
def _while_region(loop: Operation) -> None:
    if (yielded := _yielded(loop)) is None:
        return
    (condition, body), (verdict, returned) = [region.entry for region in loop.regions], yielded
    if len(verdict) not in (1, 1 + len(condition.arguments)):
        raise loop.error("condition should yield a tensor<i1> and forward the arguments")
    if verdict[0].shape != () or verdict[0].element is not I1:
        raise loop.error("condition should have a single tensor<i1> result")
    if any(value is not argument for value, argument in zip(condition.terminator.operands[1:], condition.arguments)):
        raise loop.error("arguments on condition block aren't forwarded to yield")
    _verify_loop(loop, condition.argument_types, body.argument_types, returned)
