from __future__ import annotations

from collections.abc import Iterator, Sequence

from tfx_opt.analysis.calls import functions_reached
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.hlo.passes.quantization.tf_stablehlo_replace_stablehlo_ops.grouping import (
    Grouping,
    shape_computations,
)
from tfx_opt.dialects.hlo.transforms.call_module import CALL_MODULE, build_call
from tfx_opt.dialects.quant.lifting import COMPOSITE
from tfx_opt.dialects.tf.ops.tf_type import is_valid_element
from tfx_opt.ir import I32, Block, Builder, Operation, SymbolTable, SymbolTables, TensorType, Value
from tfx_opt.ir.elements import is_numeric
from tfx_opt.ir.locations import fuse
from tfx_opt.ir.operation import erase_all
from tfx_opt.pipeline import module_pass
from tfx_opt.rewrite.outline import copy_into_function
from tfx_opt.rewrite.regions import escaping_results, inputs_of_ops

_MAIN_NAMES = ("main", "serving_default")


@module_pass("tf-stablehlo-replace-stablehlo-ops-in-main-function-with-xla-call-module-ops")
def wrap_in_call_modules(module: Module, *, every_signature: bool = False) -> None:
    """Move each stretch of StableHLO in `@main` or `@serving_default`, and in what it calls, into a `tf.XlaCallModule`.

    With `every-signature`, it starts from every public function. A stretch takes along the earlier ops that only it
    needs, and its own copy of each small constant and computed size. The new ops are not serialized yet.
    A StableHLO op with a `tf` op in its region is an error, since neither TensorFlow nor XLA could run it.
    """
    functions = functions_in(module)
    roots = [each for each in functions if (each.is_public if every_signature else each.symbol in _MAIN_NAMES)]
    wrapper = _Wrapper(module)
    for function in functions_reached(roots, SymbolTables(), stop_at=lambda op: op.name == CALL_MODULE):
        for block in list(_blocks_of(function)):
            wrapper.wrap(block)
    for function in functions if roots else ():
        function.remove_attr(COMPOSITE)


def _blocks_of(op: Operation) -> Iterator[Block]:
    """Inner ones first, so that they can still copy the constants around them."""
    for block in [block for region in op.regions for block in region.blocks]:
        for inner in block:
            if inner.spec.dialect != "stablehlo":
                yield from _blocks_of(inner)
            elif foreign := next((each for each in inner.walk() if each.spec.dialect != "stablehlo"), None):
                raise foreign.error(f"cannot run inside a '{inner.name}'")
        yield block


class _Wrapper:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._table = SymbolTable(module)
        self._count = 0
        self._copied: set[Operation] = set()

    def wrap(self, block: Block) -> None:
        grouping = Grouping(block)
        while group := grouping.next_group():
            self._replace(self._still_needed(group))

    def _still_needed(self, group: Sequence[Operation]) -> list[Operation]:
        """Erase the ops that were used only by later groups, which have their own copies."""
        for op in reversed(group):
            if op in self._copied and not op.is_used:
                op.erase()
        return [op for op in group if op.block is not None]

    def _replace(self, group: Sequence[Operation]) -> None:
        if not group:
            return
        copied = shape_computations(inputs_of_ops(group))
        self._copied.update(copied)
        ops = [*copied, *group]
        inputs, outputs = inputs_of_ops(ops), escaping_results(group)
        for value in (*inputs, *outputs):
            element = value.type.element
            if not (isinstance(value.type, TensorType) and is_numeric(element) and is_valid_element(element)):
                raise group[-1].error(f"needs a '{value.type}' to pass between TensorFlow and XLA, which none can")
        location = fuse(op.location for op in group)
        function = copy_into_function(ops, f"_stablehlo_main_{self._count}", inputs, outputs, location)
        self._count += 1
        _take_platform(function)
        self._table.insert(function, self._module.body.first)
        build = Builder.before(group[-1])
        build.location = location
        for old, new in zip(outputs, _call(build, function, inputs).results):
            old.replace_uses(new)
        erase_all(group)


def _take_platform(function: Func) -> None:
    """A module for several platforms first takes the index of one."""
    index = function.body.add_argument(TensorType((), I32), function.location)
    function.body.set_arguments([index, *function.arguments[:-1]])
    function.update_type()


def _call(build: Builder, function: Func, inputs: Sequence[Value]) -> Operation:
    call = build_call(build, function, inputs)
    call.set_attr("platforms", ["CPU", "TPU"])
    call.set_attr("disabled_checks", ["platform"])
    call.set_attr("use_shardy_partitioner", False)
    return call
