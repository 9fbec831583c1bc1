from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.quant.types import QuantizedType
from tfx_opt.dialects.tfr import CAST
from tfx_opt.ir import Builder, Diagnostic, TensorType, Type
from tfx_opt.ir.diagnostics import emit
from tfx_opt.ir.symbols import symbol_uses
from tfx_opt.pipeline import module_pass


@module_pass("tfr-rewrite-quantized-io")
def rewrite_quantized_io(module: Module) -> None:
    """Give the quantized arguments and results of decomposed functions their storage types.

    Run it between `tfr-decompose`, which has turned their scales into constants, and `tfr-raise-to-tf`. It is an
    error if such an argument has any user but one `tfr.cast`. A function that another refers to stays as it is.
    """
    referred_to = {reference.name for _, reference in symbol_uses(module)}
    for function in functions_in(module):
        if len(function.returns) == 1 and function.symbol not in referred_to:
            _rewrite(function)


def _stored(type: Type) -> Type | None:
    if isinstance(type, TensorType) and isinstance(type.element, QuantizedType):
        return type.with_element(type.element.storage)
    return None


def _rewrite(function: Func) -> None:
    for argument in function.arguments:
        if stored := _stored(argument.type):
            if argument.use_count == 1 and argument.users[0].name == CAST:
                argument.set_type(stored)
            else:
                message = f"The argument with type {argument.type} should have one user, which should be tfr.cast."
                emit(Diagnostic("error", function.location, message, function))
    (end,) = function.returns
    for index, value in enumerate(end.operands):
        if (stored := _stored(value.type)) and (cast := value.defined_by(CAST)):
            end.set_operand(index, Builder.before(cast)(CAST, *cast.operands, type=stored))
            if not value.is_used:
                cast.erase()
    function.update_type()
