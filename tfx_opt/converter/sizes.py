"""Tells the user which input has a size that a compiled target needs to know, and which flag fixes it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tfx_opt.converter.summary import signatures_of, spell_type
from tfx_opt.converter.targets import Target
from tfx_opt.ir import DYNAMIC, DiagnosticError, Operation, Type


@contextmanager
def minding_sizes(module: Operation, target: Target) -> Iterator[None]:
    """Refuses inputs that `target` cannot take. If the conversion fails with others of unknown size, it names them."""
    signatures = signatures_of(module).values() if target.is_compiled else ()
    open_inputs = {key: type for each in signatures for key, type in each.inputs.items() if not type.has_static_shape}
    needs_sizes = target.options.get("static")
    if refused := {key: type for key, type in open_inputs.items() if needs_sizes or type.shape is None}:
        need = "every size" if needs_sizes else "every rank"
        problem = f"{target.description} needs {need} to be known, but {_described(refused)}"
        raise module.plain_error(problem).hint(f"fix that with {_flags(refused)}")
    try:
        yield
    except DiagnosticError as error:
        if open_inputs:
            error.hint(f"{_described(open_inputs)}; if an op needs to know more, use {_flags(open_inputs)}")
        raise


def _described(inputs: dict[str, Type]) -> str:
    return ", ".join([f"the input '{key}' is {spell_type(type)}" for key, type in inputs.items()])


def _flags(inputs: dict[str, Type]) -> str:
    each = " ".join([f"--input-shape {key}={_sizes(type)}" for key, type in inputs.items()])
    is_only_batch = all(type.shape and DYNAMIC not in type.shape[1:] for type in inputs.values())
    return f"--batch-size N, or {each}" if is_only_batch else each


def _sizes(type: Type) -> str:
    return "SIZES" if type.shape is None else ",".join(["N" if size == DYNAMIC else str(size) for size in type.shape])
