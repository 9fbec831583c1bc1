from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.hlo.transforms.main_function import rename_to_main
from tfx_opt.dialects.tf.ops.entry_function import entry_names, set_entry_names
from tfx_opt.dialects.tf.transforms.ports import feeds_of, input_keys, output_keys, require_signatures
from tfx_opt.pipeline import module_pass


@module_pass("hlo-name-entry")
def name_entry(module: Module) -> None:
    """Make the module's one signature `@main`, with its inputs and its outputs in the order of their keys."""
    function, *others = require_signatures(module)
    if others:
        raise module.plain_error(f"a program has one entry, but the module has {len(others) + 1} signatures").hint(
            "tf-select-signatures chooses one"
        )
    _sort_inputs(function)
    _sort_outputs(function)
    rename_to_main(module, function)


def _order_of(keys: list[str], count: int) -> list[int]:
    return [*sorted(range(len(keys)), key=keys.__getitem__), *range(len(keys), count)]


def _sort_inputs(function: Func) -> None:
    keys, feeds, attributes = input_keys(function), feeds_of(function), function.argument_attrs()
    if keys != sorted(keys):
        order = _order_of(keys, len(attributes))
        function.body.set_arguments([function.arguments[index] for index in order])
        function.update_type()
        function.set_argument_attrs([attributes[index] for index in order])
        set_entry_names(function, inputs=[feeds[index] for index in order[: len(keys)]])


def _sort_outputs(function: Func) -> None:
    keys, fetches, attributes = output_keys(function), entry_names(function, "outputs"), function.result_attrs()
    if keys != sorted(keys):
        order, types = _order_of(keys, len(keys)), function.type.results
        for end in function.returns:
            end.set_operands([end.operands[index] for index in order])
        function.set_type(function.type.inputs, [types[index] for index in order])
        function.set_result_attrs([attributes[index] for index in order])
        if len(fetches) == len(keys):
            set_entry_names(function, outputs=[fetches[index] for index in order])
