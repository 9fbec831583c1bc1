"""`tfx-translate --interpret`: runs a module, and prints its results as `stablehlo-translate` does."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from tfx_opt.cli.loading import open_input, to_module
from tfx_opt.cli.options import Command, Flags, switch, with_options
from tfx_opt.cli.process import reporting_trouble
from tfx_opt.formats.streams import write_pieces
from tfx_opt.ir import ArrayAttr, DenseElementsAttr, DiagnosticError, TensorType, Type
from tfx_opt.ir.locations import Source
from tfx_opt.ir.types import TupleType
from tfx_opt.text.parser import parse_attribute
from tfx_opt.text.sources import split

if TYPE_CHECKING:
    from tfx_opt.interpreter.conversion import Contents
    from tfx_opt.numerics.arrays import Array

INTERPRET = "interpret"
_EXAMPLE = "i.e. --args=[dense<1> : tensor<2xi32>, ...]"


def interpreting_options(command: Command) -> Command:
    return with_options(
        command,
        switch(INTERPRET, "Run @main, or the only function, with its check ops, and print the results."),
        click.option("--args", metavar="ARRAY", help="Its arguments, as in '[dense<1> : tensor<2xi32>]'."),
        switch("interpreter-print-dense", "Print each result as a dense attribute."),
    )


def interpret(path: str, output: str, flags: Flags) -> int:
    from tfx_opt.interpreter.running import run

    arguments, opened = _arguments(flags["args"] or "[]"), open_input(path, flags)
    marker = flags["split_input_file"]
    chunks = split(opened, marker) if marker and isinstance(opened, Source) else [opened]
    texts = []
    for chunk in chunks:
        with reporting_trouble():
            outcome = run(to_module(chunk, flags), arguments)
            results = zip(outcome.results, outcome.result_types)
            shown = [f"{_show(value, type, flags['interpreter_print_dense'])}\n" for value, type in results]
            texts.append("".join([*outcome.printed, *shown]))
    if output == "-" or len(texts) == len(chunks):
        write_pieces(output, texts)
    return len(texts) != len(chunks)


def _arguments(text: str) -> list[Array]:
    """The messages are StableHLO's, with its spelling, as scripts look for them."""
    from tfx_opt.numerics.constants import to_array
    from tfx_opt.numerics.errors import KernelError

    try:
        attribute = parse_attribute(text)
    except DiagnosticError:
        attribute = None
    if not isinstance(attribute, ArrayAttr):
        raise click.UsageError(f"expectected array attribute string for args, {_EXAMPLE}")
    tensors = [each for each in attribute if isinstance(each, DenseElementsAttr)]
    if tensors != list(attribute):
        raise click.UsageError(f"expected dense elements attribute for args elements, {_EXAMPLE}")
    try:
        return list(map(to_array, tensors))
    except KernelError as error:
        raise click.UsageError(f"--args {error}") from None


def _show(value: Contents, type: Type, as_attribute: bool) -> str:
    from numpy import ndarray

    from tfx_opt.numerics.constants import to_constant
    from tfx_opt.numerics.dtypes import element_type_of

    if isinstance(value, tuple) and isinstance(type, TupleType):
        members = [_show(each, member, as_attribute) for each, member in zip(value, type.members)]
        return f"{type} (\n" + ",\n".join(members) + "\n)"
    if not isinstance(value, ndarray):
        return str(type)
    if as_attribute:
        return str(to_constant(value))
    head = TensorType(value.shape, element_type_of(value.dtype))
    return f"{head} {{\n{_rows(value, '  ')}\n}}" if value.ndim else f"{head} {{{_element(value.item())}}}"


def _rows(array: Array, indent: str) -> str:
    if array.ndim == 1 or not len(array):
        return f"{indent}[{', '.join(map(_element, array.tolist() if array.ndim == 1 else []))}]"
    return f"{indent}[\n" + ",\n".join([_rows(row, f"{indent}  ") for row in array]) + f"\n{indent}]"


def _element(number: object) -> str:
    if isinstance(number, complex):
        return f"[{number.real:e}, {number.imag:e}]"
    if isinstance(number, bool):
        return str(number).lower()
    return f"{number:e}" if isinstance(number, float) else str(number)
