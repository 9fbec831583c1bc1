"""The ops that compile a cluster, and check that it compiled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tfx_opt.analysis.calls import referenced_functions
from tfx_opt.analysis.effects import is_effect_free
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.analysis.tpu.programs import is_available
from tfx_opt.dialects.tf.kernels.hashing import fingerprint64
from tfx_opt.dialects.tf.ops.compile_metadata import shardings_in
from tfx_opt.dialects.tf.ops.markers import DEVICE
from tfx_opt.dialects.tf.ops.sharding import Sharding
from tfx_opt.dialects.tf.ops.tf_device import Replicate
from tfx_opt.dialects.tf.ops.tf_type import STRING
from tfx_opt.dialects.tf.ops.tpu_ops import COMPILE
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.metadata import describe
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite.placement import Placement
from tfx_opt.dialects.tf.transforms.clusters import function_of
from tfx_opt.dialects.tf.transforms.wrapping import add_results, wrap_in_launch
from tfx_opt.ir import DYNAMIC, I64, Builder, Operation, StringAttr, SymbolTable, SymbolTables, TensorType, Value
from tfx_opt.ir.operation import block_of
from tfx_opt.ir.symbols import rename_references, set_visibility
from tfx_opt.support.walks import reachable
from tfx_opt.text.printer import PrintOptions, print_op

_VERSIONS = "tf.versions"
_STATUS, _KEY, _SHAPE = TensorType((), STRING), TensorType((3,), STRING), TensorType((DYNAMIC,), I64)


class Compilation(NamedTuple):
    keys: Sequence[Value]
    """Of each core's program."""
    inputs: list[Sharding]
    outputs: list[Sharding]


def build_compilation(
    call: Operation, placement: Placement, statuses: Sequence[Operation], symbols: SymbolTables, *, as_text: bool
) -> Compilation:
    """`statuses` are the ops that stand for the outcome."""
    function = function_of(call, symbols)
    metadata = describe(call, function, placement)
    text = print_op(_module_for(function, symbols), PrintOptions(debug_info=True))
    metadata.mlir_fingerprint = fingerprint64(StringAttr(text).data)
    build = Builder(block_of(placement.anchor), placement.anchor, call.location)
    shapes = [build("tf.Shape", value, type=_SHAPE) for value in call.operands if not value.type.has_static_shape]
    written = protos.to_text(metadata).encode() if as_text else protos.encode(metadata)
    compile = build.op(
        COMPILE, shapes, [_STATUS, *[_KEY] * placement.cores], {"metadata": written, "mlir_module": text}
    )
    status, *keys = wrap_in_launch(build, [compile], placement.compiler, compile.results).results
    for placeholder in placement.anchor.walk("tf._XlaCompileMlirPlaceholderProgramKey"):
        placeholder.replace_with(keys[0])
    checked = status
    for op in statuses:  # A session may fetch these by name.
        checked = build("tf.Identity", checked, like=op, type=_STATUS, device=op.get_str(DEVICE) or placement.compiler)
        _give_status(status, op)
    wrap_in_launch(build, [build.op("tf.TPUCompileSucceededAssert", [checked])], placement.compiler)
    return Compilation(keys, shardings_in(compile, metadata.args), shardings_in(compile, metadata.retvals))


def _module_for(entry: Func, symbols: SymbolTables) -> Module:
    """Copies of the function, as `@main`, and of all that it refers to."""
    outer, module = entry.parent, Module.empty()
    assert outer is not None
    if _VERSIONS not in outer.attributes:
        raise outer.plain_error(f"requires attribute '{_VERSIONS}'")
    module.set_attrs({"sym_name": "module_unknown_graph", _VERSIONS: outer.attributes[_VERSIONS]})
    copies: dict[Func, Func] = {}
    pending = [entry]
    while pending:
        if (function := pending.pop()) not in copies:
            copies[function] = function.clone()
            set_visibility(copies[function], "public" if function is entry else "private")
            pending += [callee for op in function.walk() for callee in referenced_functions(op, symbols)]
    copies[entry].set_attr("sym_name", "main")
    table = SymbolTable(module)
    rename_references(module, {function.symbol: table.insert(copy) for function, copy in copies.items()})
    return module


def _give_status(status: Value, placeholder: Operation) -> None:
    """Users that come too early move behind the compilation."""
    if not placeholder.is_used:
        return
    while status.op and isinstance(outer := status.op.parent, Replicate) and not outer.contains(placeholder):
        status = add_results(outer, [status])[0]
    assert status.op is not None
    source, block = status.op, block_of(status.op)

    def early_users(op: Operation) -> list[Operation]:
        return [user for user in op.users if not is_available(status, user)]

    _, *early = reachable([placeholder], early_users)
    for user in early:
        if user.block is not block or not is_effect_free(user) or user is source:
            raise user.error("needs the status of a TPU compilation that has not happened yet")
    if early:
        moving = set(early)
        for user in reversed([op for op in block.ops if op in moving]):
            user.move_after(source)
    placeholder.result.replace_uses(status)
