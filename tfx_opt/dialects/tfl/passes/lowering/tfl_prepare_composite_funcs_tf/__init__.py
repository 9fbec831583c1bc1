from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import FuncAttr
from tfx_opt.dialects.tfl.passes.lowering.tfl_prepare_composite_funcs_tf import custom_ops, lstms
from tfx_opt.dialects.tfl.passes.lowering.tfl_prepare_composite_funcs_tf.builtins import BUILTINS
from tfx_opt.dialects.tfl.passes.lowering.tfl_prepare_composite_funcs_tf.composite import (
    Fusion,
    Options,
    Unfit,
    replace_body,
)
from tfx_opt.ir import TRUE, UNIT, Operation
from tfx_opt.ir.hazards import is_safe, take_hazard
from tfx_opt.ir.interfaces import Call
from tfx_opt.ir.symbols import symbol_uses
from tfx_opt.pipeline import module_pass

_IMPLEMENTS = "tf._implements"
_FUSIONS = {
    **BUILTINS,
    **custom_ops.CUSTOM_OPS,
    "LSTMCellSimple": lstms.cell(layer_norm=False),
    "LayerNormalizedLstmCellSimple": lstms.cell(layer_norm=True),
}


@module_pass("tfl-prepare-composite-funcs-tf")
def prepare_composite_functions(module: Module, *, fuse_tftext: bool = False) -> None:
    """Give a function that says what it implements the `tfl` op for that as its body.

    `TFLite_Detection_PostProcess`, and a function marked `tfl_fusable_op`, become custom ops. So do TF.Text's
    whitespace tokenizer, n-grams and SGNN projection, with `fuse-tftext`.

    The others are hazards, and with `--safe` keep their own bodies: Keras 2's LSTMs, Lingvo's LSTM cells,
    `embedding_matmul`, `non_max_suppression_padded_v2`, and TensorFlow Addons' max unpooling and image warp. A function
    whose signature or attributes do not fit keeps its body too, with a warning.
    """
    fusions = _FUSIONS | custom_ops.TEXT_OPS if fuse_tftext else _FUSIONS
    layers = []
    for function in [op for op in module.body.ops if isinstance(op, Func)]:
        name, options = _implemented_by(function)
        if options.get(custom_ops.FUSABLE) is TRUE:
            _fuse(function, custom_ops.users_own(name), options)
        elif name in fusions:
            _fuse(function, fusions[name], options)
        elif (function.get_str("tf.api_implements") or "").startswith(("lstm_", "indy_lstm_")):
            layers.append(function)
    needed_whole = {use.name for user, use in symbol_uses(module) if not _reads_outputs_only(user)} if layers else set()
    for layer in layers:
        if layer.symbol not in needed_whole:
            is_diagonal = (layer.get_str("tf.api_implements") or "").startswith("indy_")
            _fuse(layer, lstms.keras_layer(diagonal=is_diagonal), {})


def _implemented_by(function: Func) -> tuple[str, Options]:
    """A name, and options: either a string with flags after commas, or a function attribute."""
    if annotation := function.get_attr(_IMPLEMENTS, FuncAttr):
        return annotation.function.name, annotation.attributes.to_dict()
    name, *flags = (function.get_str(_IMPLEMENTS) or "").split(",")
    return name, dict.fromkeys(flags, UNIT)


def _reads_outputs_only(user: Operation) -> bool:
    """Whether it is a call that ignores a Keras LSTM's final states."""
    return user.interface(Call) is not None and not any(result.is_used for result in user.results[2:])


def _fuse(function: Func, fusion: Fusion, options: Options) -> None:
    if fusion.hazard and is_safe():
        return  # Before any warning that it does not fit.
    try:
        body = fusion.plan(function, options)
    except Unfit as unfit:
        if reason := str(unfit):
            function.warn(reason)
        return
    if fusion.hazard and not take_hazard(function, fusion.hazard):
        return
    replace_body(function, body)
    if fusion.new_name:
        function.set_attr(_IMPLEMENTS, fusion.new_name)
