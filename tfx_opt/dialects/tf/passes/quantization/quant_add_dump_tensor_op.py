from __future__ import annotations

from typing import Literal

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.quant.lifting import TRAIT
from tfx_opt.dialects.tf.transforms.quantization.lifted_calls import call_a_copy, quantizable_calls
from tfx_opt.dialects.tf.transforms.quantization.units import Unit, unit_in
from tfx_opt.ir import AttributeLike, Builder, Operation, SymbolTable
from tfx_opt.pipeline import module_pass

_DUMP = "tf.DumpTensor"
_FLOAT_FILE = "unquantized_tensor_data.pb"
_QUANTIZED_FILE = "quantized_tensor_data.pb"


@module_pass("quant-add-dump-tensor-op")
def add_dumps(
    module: Module,
    *,
    debugger_type: Literal["whole_model", "int_per_layer", "float_per_layer"] = "whole_model",
    log_dir: str = "/tmp/dumps",
) -> None:
    """Have a `tf.DumpTensor` write the result of each quantizable call to a folder of its own in `log-dir`.

    To debug per layer, each call gets a twin that stays float, and both results are written. The rest of the model
    takes the quantized result with `int_per_layer`, so errors add up, and the other with `float_per_layer`.
    """
    table = SymbolTable(module)
    for call, name in quantizable_calls(module):
        callee = table.get(name)
        if not isinstance(callee, Func) or len(call.results) != 1 or any(user.name == _DUMP for user in call.users):
            continue
        build = Builder.after(call)
        if debugger_type == "whole_model":
            _dump(build, call, name, f"{log_dir}/{name}", _FLOAT_FILE)
            continue
        twin = build.insert(call.clone())
        twin.remove_attr(TRAIT)
        call_a_copy(twin, callee, table)
        if debugger_type == "float_per_layer":
            call.result.replace_uses(twin.result)
        _dump(build, call, name, f"{log_dir}/{name}", _QUANTIZED_FILE)
        _dump(build, twin, name, f"{log_dir}/{name}", _FLOAT_FILE)


def _dump(build: Builder, call: Operation, callee: str, folder: str, file: str) -> None:
    is_stablehlo = call.name == "tf.XlaCallModule"
    unit = Unit(node="_empty_node", function=callee) if is_stablehlo else unit_in(call.location) or Unit()
    names: dict[str, AttributeLike] = {"func_name": unit.function, "node_name": unit.node}
    build.op(_DUMP, call.results, [], {"enabled": True, "log_dir_path": folder, "file_name": file, **names})
