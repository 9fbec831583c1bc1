"""Large inputs on which a pass has its own work to do: its example from the manual, many times over."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import tfx_opt
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.ir import Block, Operation, Value
from tfx_opt.ir.locations import NameLoc
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.symbols import rename_references, symbol_name, symbol_uses, visibility
from tfx_opt.ir.verifier import verify

EXAMPLES = Path(__file__).resolve().parent.parent / "examples/passes"
_TYPICAL_OPS = 8

Repeat = Callable[[tfx_opt.Module, int], None]


def invocation(name: str) -> str:
    """The pass with the options that its example asks for."""
    first_line = (EXAMPLES / f"{name}.mlir").read_text().partition("\n")[0]
    _, has_options, options = first_line.partition("// options: ")
    return f"{name}{{{options}}}" if has_options else name


@cache
def example(name: str) -> tfx_opt.Module:
    return tfx_opt.parse((EXAMPLES / f"{name}.mlir").read_text(), allow_unregistered_dialect=True)


def repeated_example(name: str, repeat: Repeat, size: int) -> tfx_opt.Module:
    """Roughly `size` ops. Raises `DiagnosticError` if the example cannot grow in this way."""
    module = example(name).clone()
    repeat(module, size // _TYPICAL_OPS)
    if len(list(module.walk())) == len(list(example(name).walk())):
        raise module.plain_error("there is nothing to repeat")
    verify(module)
    return module


def _more_symbols(module: tfx_opt.Module, count: int) -> None:
    originals = list(module.body)
    for number in range(count):
        _add_copies(module.body, originals, {}, f"_{number}")


def _longer_functions(module: tfx_opt.Module, count: int, *, is_chained: bool) -> None:
    """Callees stay as they are. The copies share the arguments, or each takes results of the one before for them."""
    called = {reference.name for _, reference in symbol_uses(module)}
    roots = [function for function in functions_in(module) if function.symbol not in called]
    roots = [function for function in roots if len(function.regions[0].blocks) == 1]
    if is_chained:
        roots = [function for function in roots if set(function.type.inputs) & set(function.type.results)]
    for function in roots:
        _lengthen(function, count, is_chained)


def _lengthen(function: Func, count: int, is_chained: bool) -> None:
    *originals, end = function.body
    returned = latest = list(end.operands)
    for number in range(count):
        by_type = {value.type: value for value in latest} if is_chained else {}
        values: dict[Value, Value] = {each: by_type.pop(each.type, each) for each in function.arguments}
        _add_copies(function.body, originals, values, f"_{number}", end)
        latest = [values.get(value, value) for value in returned]
        # A pass would erase a copy that nothing uses, and do no more.
        if is_chained or any(function.result_attrs()) or "tf.entry_function" in function.attributes:
            end.set_operands(latest)
        else:
            end.add_operands(latest)
    function.update_type()


def _longer_regions(module: tfx_opt.Module, count: int) -> None:
    """Those of the graphs, clusters and loops in the public functions, and of graphs outside any."""
    public = [function for function in functions_in(module) if visibility(function) == "public"]
    holders = [op for function in public for block in function.regions[0].blocks for op in block]
    holders += [op for op in module.body if not symbol_name(op)]
    for block in [block for op in holders for region in op.regions for block in region.blocks]:
        originals = [op for op in block if TERMINATOR not in op.spec.traits]
        for number in range(count if originals else 0):
            _add_copies(block, originals, {}, f"_{number}", originals[0])


def _add_copies(
    block: Block, ops: list[Operation], values: dict[Value, Value], suffix: str, before: Operation | None = None
) -> None:
    new_names = {name: name + suffix for op in ops if (name := symbol_name(op))}
    for op in ops:
        copy = op.clone(values)
        block.insert(copy, before)
        for inner in copy.walk():
            if isinstance(inner.location, NameLoc):  # Options name nodes by these.
                inner.set_location(NameLoc(inner.location.name + suffix))
        if name := symbol_name(op):
            copy.set_attr("sym_name", new_names[name])
            rename_references(copy, new_names)
        if exported := op.get_strs("tf_saved_model.exported_names"):
            copy.set_attr("tf_saved_model.exported_names", [name + suffix for name in exported])


AXES: dict[str, Repeat] = {
    "more functions": _more_symbols,
    "wider": partial(_longer_functions, is_chained=False),
    "chained": partial(_longer_functions, is_chained=True),
    "longer regions": _longer_regions,
}
