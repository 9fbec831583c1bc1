"""The module of a `tf.XlaCallModule`, fitted to the operands of one call, as TensorFlow fits it before it compiles."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.hlo.ops.custom_calls import SHAPE_ASSERTION
from tfx_opt.dialects.hlo.transforms.call_module import carried_module, convention_of, main_of
from tfx_opt.dialects.hlo.transforms.refinement import has_open_sizes, refine_shapes
from tfx_opt.ir import DiagnosticError, Operation, Type


def module_to_run(call: Operation) -> Module:
    """The carried module, less the checks that the op turns off."""
    module = carried_module(call)
    if "shape_assertions" in (call.get_strs("disabled_checks") or ()):
        erase_assertions(module)
    return module


def erase_assertions(module: Module) -> bool:
    """Whether there were any."""
    calls = module.walk("stablehlo.custom_call")
    assertions = [op for op in calls if op.get_str("call_target_name") == SHAPE_ASSERTION and not op.results]
    for op in assertions:
        op.erase()
    return bool(assertions)


def specialise(call: Operation, module: Module, operands: Sequence[Type]) -> None:
    """Fix the sizes in the op's module, if it has open ones and those of the operands are all known."""
    main = main_of(module)
    hidden = main.type.inputs[: convention_of(call, main).hidden_arguments]
    if has_open_sizes(operands) or not has_open_sizes([*main.type.inputs, *main.type.results]):
        return
    try:
        refine_shapes(module, main, [*hidden, *operands])
    except DiagnosticError as error:
        given = ", ".join(map(str, operands))
        raise call.error(f"cannot run its module on ({given}): {error.diagnostics[0].message}") from None
