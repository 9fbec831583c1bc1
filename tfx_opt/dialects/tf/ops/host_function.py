"""The function that a `tf._XlaHostComputeMlir` carries as text."""

from __future__ import annotations

from tfx_opt.dialects.func import Func
from tfx_opt.ir import DiagnosticError, Operation


def parse_host_function(op: Operation) -> Func | None:
    """A fresh copy of the function, in a module of its own. None if the op carries no text."""
    if not op.get_str("host_mlir_module"):
        return None
    from tfx_opt.text.embedded import embedded_symbols  # The parser loads the dialect, and so this module.

    try:
        # As in TensorFlow, whose runtime has to read this text.
        symbols = embedded_symbols(op, "host_mlir_module", allow_unregistered=False)
    except DiagnosticError as error:
        raise op.plain_error(
            f"attribute 'host_mlir_module' can not be deserialized. {error.diagnostics[0].message}"
        ) from None
    function = symbols.get("host_func")
    if not isinstance(function, Func):
        raise op.plain_error("serialized module in attribute 'host_mlir_module' does not contain 'host_func' function.")
    return function
