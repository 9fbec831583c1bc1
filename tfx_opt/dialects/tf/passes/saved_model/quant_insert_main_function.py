from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from tfx_opt.analysis.calls import CallGraph
from tfx_opt.analysis.effects import may_have_side_effects
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.entry_points import SIGNATURE_CALL
from tfx_opt.dialects.tf.ops.entry_function import ENTRY_FUNCTION, entry_names, set_entry_names
from tfx_opt.dialects.tf.ops.tf_saved_model import EXPORTED_NAMES, INDEX_PATH, SEMANTICS, exported_names, signatures
from tfx_opt.dialects.tf.transforms.exports import unexport
from tfx_opt.dialects.tf.transforms.partitioned_calls import build_partitioned_call
from tfx_opt.ir import TRUE, Builder, Operation, SymbolRefAttr, SymbolTable, Value
from tfx_opt.ir.locations import NameLoc
from tfx_opt.ir.symbols import rename_references
from tfx_opt.pipeline import module_pass

_MOST_OUTPUTS = 1 << 16


@module_pass("quant-insert-main-function")
def insert_main(module: Module) -> None:
    """Add a `@main` that calls every signature, so that the module can be exported as one graph.

    The signatures become private. If two of them name a tensor alike, all inputs or all outputs get
    their signature's name as a prefix. An existing `@main` is renamed.

    A signature with effects gets a stateful call. If there are other signatures, that call is not inlined
    and not ordered with theirs, so that a session can run each signature on its own.
    """
    _free_the_name_main(module)
    functions = [function for function in signatures(module) if ENTRY_FUNCTION in function.attributes]
    for function in functions:
        _check_names(function)
    for op in module.body.ops:
        if "main" in exported_names(op) and op not in functions:
            raise op.error(f"is exported as 'main', but has no '{ENTRY_FUNCTION}' by which @main could call it")
    inputs, outputs = _unique_names(functions, "inputs"), _unique_names(functions, "outputs")
    types = [type for function in functions for type in function.type.inputs]
    main = Func.build("main", types, (), private=False, location=module.location)
    build, arguments = Builder(main.body, location=module.location), iter(main.arguments)
    results: list[Value] = []
    stateful = _with_effects(module)
    for function in functions:
        callee, operands = SymbolRefAttr(function.symbol), [next(arguments) for _ in function.type.inputs]
        # A plain call with no results would be removed as dead.
        is_stateful = function in stateful or not function.type.results
        results += build_partitioned_call(build, callee, function.type, operands, stateful=is_stateful)
        if is_stateful and len(functions) > 1:
            _set_apart(main.body.terminator, function)
        unexport(function)
    build.op("func.return", _name_outputs(build, results, outputs))
    main.update_type()
    set_entry_names(main, inputs=inputs, outputs=outputs)
    if SEMANTICS in module.attributes:
        main.set_attr(EXPORTED_NAMES, ["main"])
        main.set_argument_attrs([{INDEX_PATH: [name]} for name in inputs])
        main.set_result_attrs([{INDEX_PATH: [name]} for name in outputs])
    module.body.append(main)


def _free_the_name_main(module: Module) -> None:
    table = SymbolTable(module)
    if old := table.get("main"):
        name = next(name for number in count() if (name := f"main_{number}") not in table.symbols)
        old.set_attr("sym_name", name)
        rename_references(module, {"main": name})


def _with_effects(module: Module) -> set[Func]:
    """The functions that touch state or may fail a check, themselves or through those that they refer to."""
    calls = CallGraph(module)
    found: set[Func] = set()
    for group in calls.components():
        if any(_has_effects(function) or not found.isdisjoint(calls.callees(function)) for function in group):
            found.update(group)
    return found


def _has_effects(function: Func) -> bool:
    ops = [op for op in function.regions[0].walk() if op.spec.dialect not in ("tf_executor", "func")]
    return function.is_declaration or any(map(may_have_side_effects, ops))


def _set_apart(call: Operation, signature: Func) -> None:
    call.set_attr(SIGNATURE_CALL, signature.symbol)
    call.set_location(NameLoc(signature.symbol))
    signature.set_attr("tf._noinline", TRUE)  # Once inlined, its effects could not be told from the others'.


def _check_names(function: Func) -> None:
    for key, types in (("inputs", function.type.inputs), ("outputs", function.type.results)):
        names = entry_names(function, key)
        if len(names) != len(types):
            error = function.plain_error(f"'{ENTRY_FUNCTION}' names {len(names)} {key}, but there are {len(types)}")
            raise error.hint("bound variables have no name: tf-saved-model-freeze-global-tensors removes them")
        if odd := next((name for name in names if _port(name) is None), None):
            raise function.plain_error(f"'{odd}' in '{ENTRY_FUNCTION}' is not the name of a tensor")


def _port(name: str) -> int | None:
    digits = name.partition(":")[2] or "0"
    return int(digits) if digits.isdecimal() and len(digits) < 9 and int(digits) < _MOST_OUTPUTS else None


def _unique_names(functions: Sequence[Func], key: str) -> list[str]:
    named = [(function.symbol, name) for function in functions for name in entry_names(function, key)]
    owners = {(symbol, name.partition(":")[0]) for symbol, name in named}
    is_shared = len({node for _, node in owners}) < len(owners)
    return [f"{symbol}_{name}" if is_shared else name for symbol, name in named]


def _name_outputs(build: Builder, values: Sequence[Value], names: Sequence[str]) -> list[Value]:
    """Pass the values through Identity nodes, so that `node:2` is output 2 of a node of that name."""
    places = [(name.partition(":")[0], _port(name) or 0) for name in names]
    nodes: dict[str, dict[int, Value]] = {}
    for (node, port), value in zip(places, values):
        nodes.setdefault(node, {})[port] = value
    outputs = {}
    for node, ports in nodes.items():
        filler = next(iter(ports.values()))
        operands = [ports.get(port, filler) for port in range(max(ports) + 1)]
        kind = "tf.Identity" if len(operands) == 1 else "tf.IdentityN"
        outputs[node] = build.op(kind, operands, [value.type for value in operands], location=NameLoc(node)).results
    return [outputs[node][port] for node, port in places]
