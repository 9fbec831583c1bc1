"""Large inputs on which a pass has its own work to do: its example from the manual, many times over."""

from __future__ import annotations

from pathlib import Path

import tfx_opt
from tfx_opt.ir import Block, Operation, Value
from tfx_opt.ir.spec import TERMINATOR
from tfx_opt.ir.symbols import rename_references, symbol_name, visibility
from tfx_opt.ir.verifier import verify

EXAMPLES = Path(__file__).resolve().parent.parent / "examples/passes"
DEPTHS = {"symbols": 0, "bodies": 1, "regions": 2}
"""What is repeated: the module's functions, the ops in them, or the ops in their graphs, clusters and loops."""


def invocation(name: str) -> str:
    """The pass with the options that its example asks for."""
    first_line = (EXAMPLES / f"{name}.mlir").read_text().partition("\n")[0]
    _, has_options, options = first_line.partition("// options: ")
    return f"{name}{{{options}}}" if has_options else name


def repeated_example(name: str, depth: int, size: int) -> tfx_opt.Module:
    """About `size` ops, if the example nests that deep. Raises `DiagnosticError` if its ops may not repeat."""
    module = tfx_opt.parse((EXAMPLES / f"{name}.mlir").read_text())
    blocks = [module.body]
    for _ in range(depth):
        # Callees stay small: with both them and their calls repeated, inlining has a quadratic result.
        holders = [op for block in blocks for op in block if visibility(op) == "public"]
        blocks = [block for op in holders for region in op.regions for block in region.blocks]
    originals = {block: [op for op in block if TERMINATOR not in op.spec.traits] for block in blocks}
    count = sum(1 for ops in originals.values() for op in ops for _ in op.walk())
    for number in range(size // count if count else 0):
        for block, ops in originals.items():
            _add_copies(block, ops, f"_{number}")
    verify(module)
    return module


def _add_copies(block: Block, ops: list[Operation], suffix: str) -> None:
    new_names = {name: name + suffix for op in ops if (name := symbol_name(op))}
    values: dict[Value, Value] = {}
    for op in ops:
        copy = op.clone(values)
        block.insert(copy, before=ops[0])
        if name := symbol_name(op):
            copy.set_attr("sym_name", new_names[name])
            rename_references(copy, new_names)
        if exported := op.get_strs("tf_saved_model.exported_names"):
            copy.set_attr("tf_saved_model.exported_names", [name + suffix for name in exported])
