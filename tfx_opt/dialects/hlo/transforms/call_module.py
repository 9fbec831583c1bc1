"""The StableHLO module that a `tf.XlaCallModule` runs.

The op is serialized, and carries the module in its attribute `module`; or else it names as its `_entry_function` one
of the functions beside it, which are marked `_from_xla_call_module`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.ops.tf_type import ShapeAttr
from tfx_opt.formats.bytecode import module_from_bytes
from tfx_opt.formats.bytecode.layout import MAGIC
from tfx_opt.formats.options import FormatError
from tfx_opt.ir import UNIT, AttributeLike, Builder, DiagnosticError, Operation, SymbolRefAttr, SymbolTable, Type, Value
from tfx_opt.ir.locations import Source
from tfx_opt.ir.spelling import from_bytes, to_bytes
from tfx_opt.ir.types import TokenType
from tfx_opt.text.parser import parse_module
from tfx_opt.text.printer import PrintOptions, print_op

CALL_MODULE = "tf.XlaCallModule"
ENTRY = "_entry_function"
ORIGINAL_ENTRY = "_original_entry_function"
MODULE_ATTRIBUTES = "_stablehlo_module_attrs"
VERSION = "_stablehlo_version"
FROM_CALL_MODULE = "_from_xla_call_module"
MAIN = "main"
POLYMORPHIC = {"jax.uses_shape_polymorphism": True}
"""The attributes of a module that may have unknown sizes."""

_CALLING_CONVENTION = 9
_OLDEST_STABLEHLO = "1.0.0"


def is_serialized(call: Operation) -> bool:
    return bool(call.get_str("module"))


def carried_module(call: Operation) -> Module:
    """A fresh copy of the module of a serialized op. It has a `@main` with a body."""
    content = call.get_str("module") or ""
    try:
        if content.startswith(from_bytes(MAGIC)):
            module = module_from_bytes(to_bytes(content), "<module>")
        else:
            module = parse_module(Source(content, "<module>"))
    except DiagnosticError as error:
        raise call.error(f"carries a module that cannot be read: {error.diagnostics[0].message}") from None
    main = SymbolTable(module).get(MAIN)
    if not isinstance(main, Func) or main.is_declaration:
        raise call.error(f"carries a module with no @{MAIN}")
    for op in module.walk():
        op.origin = call.origin  # Diagnostics should point into the user's file.
    return module


def carry(call: Operation, module: Module) -> None:
    """Serialize `module` into the op, as a portable artifact of the op's release of StableHLO.

    A module that is too new for that gets TensorFlow's own release. One that no artifact can hold, such as one with
    `chlo` ops, stays text, which TensorFlow reads too.
    """
    from tfx_opt.dialects.hlo.bytecode.artifact import DEFAULT_RELEASE, portable_artifact

    for release in dict.fromkeys([call.get_str(VERSION) or carried_release(call) or DEFAULT_RELEASE, DEFAULT_RELEASE]):
        with suppress(DiagnosticError, FormatError):
            call.set_attr("module", portable_artifact(module, release))
            return
    call.set_attr("module", print_op(module, PrintOptions(hex_booleans=False)))


def carried_release(call: Operation) -> str | None:
    """The release of StableHLO that the op's module was written for, if it is a portable artifact."""
    start = to_bytes((call.get_str("module") or "")[:64])
    header = re.match(MAGIC + rb".StableHLO_v([\d.]+)\0", start, re.DOTALL)
    return header[1].decode() if header else None


def build_call(build: Builder, entry: Func, operands: Sequence[Value]) -> Operation:
    """Build an op that names `entry`. TensorFlow works out any unknown sizes from those of the operands."""
    entry.set_attr(FROM_CALL_MODULE, UNIT)
    attributes: dict[str, AttributeLike] = {
        "Sout": [ShapeAttr(type.shape) for type in entry.type.results],
        "module": "",
        "platforms": ["CPU"],
        "version": _CALLING_CONVENTION,
        ENTRY: SymbolRefAttr(entry.symbol),
        MODULE_ATTRIBUTES: POLYMORPHIC,
        VERSION: _OLDEST_STABLEHLO,
    }
    return build.op(CALL_MODULE, operands, entry.type.results, attributes)


def main_of(module: Module) -> Func:
    main = SymbolTable(module).get(MAIN)
    assert isinstance(main, Func)
    return main


class Convention(NamedTuple):
    """What the entry function takes before the op's operands, and gives before its results."""

    platform: int | None
    """A module for several platforms first takes the index of one. This is the CPU's, or else 0."""
    tokens: int
    """Then it takes a token for each kind of effect that it orders, and gives as many back."""

    @property
    def hidden_arguments(self) -> int:
        return (self.platform is not None) + self.tokens


def convention_of(call: Operation, entry: Func) -> Convention:
    """It is an error if the op's operands and results do not fit the function."""
    if call.get_strs("dim_args_spec"):
        raise call.error("has a 'dim_args_spec', which TensorFlow no longer runs").hint("export the model again")
    platforms = [name.upper() for name in call.get_strs("platforms") or ()]
    platform = None
    if len(platforms) > 1:
        platform = platforms.index("CPU") if "CPU" in platforms else 0
    convention = Convention(platform, _leading_tokens(entry.type.results))
    sides = (
        ("operands", call.operands, entry.type.inputs[convention.hidden_arguments :]),
        ("results", call.results, entry.type.results[convention.tokens :]),
    )
    for noun, ours, theirs in sides:
        if len(ours) != len(theirs):
            raise call.error(f"has {len(ours)} {noun}, but its module has {len(theirs)}")
    return convention


def _leading_tokens(types: Sequence[Type]) -> int:
    return len(list(takewhile(lambda type: isinstance(type, TokenType), types)))
