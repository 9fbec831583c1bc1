"""`tfx-run` on a BEF program, with the flags of `bef_executor`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tfx_opt.cli.options import Command, Flags, with_options
from tfx_opt.cli.reporting import report
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import functions_in
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.mlir import source_of
from tfx_opt.ir import Diagnostic, DiagnosticError
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.locations import FileLoc, fuse, node_name

if TYPE_CHECKING:
    from tfx_opt.dialects.tfrt.execution.executor import Executor
    from tfx_opt.dialects.tfrt.execution.program import Kernel, Program
    from tfx_opt.interpreter.archives import Archive
    from tfx_opt.numerics.arrays import Array

EXECUTOR_FLAGS = ("functions", "test_init_function", "print_error_code", "work_queue_type", "host_allocator_type")


def executor_options(command: Command) -> Command:
    return with_options(
        command,
        click.option("--functions", metavar="A,B", help="BEF: run these functions, not all that take no arguments."),
        click.option("--test_init_function", metavar="NAME", help="BEF: run this function first."),
        click.option("--print_error_code", is_flag=True, help="BEF: show the code of each error that is returned."),
        click.option("--work_queue_type", metavar="TYPE", help="BEF: accepted, and changes nothing."),
        click.option("--host_allocator_type", metavar="TYPE", help="BEF: accepted, and changes nothing."),
    )


def is_for_executor(module: Module) -> bool:
    ends = {end.name for function in functions_in(module) for end in function.returns}
    return ends == {"tfrt.return"}


def as_bef(module: Module, source: InputFile) -> InputFile:
    """The file that the module would be, under the name of its source."""
    from tfx_opt.formats.bef.exporter import export_module

    file = InputFile(b"".join(export_module(module)))
    file.name, file.path = source.name, source.path
    return file


def run_functions(file: InputFile, program: Program, flags: Flags) -> int:
    """Run a program's functions in turn. An error fails the run, unless a comment in its source expects it."""
    from tfx_opt.dialects.tfrt.execution.entries import function_named, run_in_turn

    names = [name.strip() for name in (flags["functions"] or "").split(",") if name.strip()]
    functions = [function_named(program, name) for name in names] or list(program.named.values())
    first = flags["test_init_function"] and function_named(program, flags["test_init_function"])
    seen: list[Diagnostic] = []
    try:
        with handling_diagnostics(seen.append):
            executor = _executor(file, program, flags)
            run_in_turn(executor, functions, initializer=first or None, codes=flags["print_error_code"])
    except DiagnosticError as error:
        seen += error.diagnostics
    sys.stdout.flush()
    surprises = _surprises(program, seen, ran_all=not names)
    for surprise in surprises:
        report(surprise)
    return any(each.severity == "error" for each in surprises)


def call_function(file: InputFile, program: Program, inputs: Archive | None, flags: Flags) -> list[Array]:
    """The results of one function. Any error on the way fails the run."""
    from tfx_opt.dialects.tfrt.execution.entries import function_named, run_entry

    def stop_at_errors(diagnostic: Diagnostic) -> None:
        if diagnostic.severity == "error":
            raise DiagnosticError(diagnostic)
        report(diagnostic)

    if flags["functions"]:
        raise click.UsageError("--functions cannot be used with --entry, --inputs or -o, which run one function")
    first = flags["test_init_function"] and function_named(program, flags["test_init_function"])
    try:
        with handling_diagnostics(stop_at_errors):
            return run_entry(_executor(file, program, flags), program, flags["entry"], inputs or {}, first or None)
    except DiagnosticError as error:
        for diagnostic in error.diagnostics:
            if diagnostic.position is None:  # A graph's node has a name, but no place.
                diagnostic.location = fuse([diagnostic.location, program.location])
        raise


def _executor(file: InputFile, program: Program, flags: Flags) -> Executor:
    from tfx_opt.dialects.tfrt.execution.executor import Executor
    from tfx_opt.dialects.tfrt.execution.state import RunState
    from tfx_opt.interpreter.files import model_folder

    run = RunState(flags["seed"], model_folder(file.path or "-"))
    return Executor(program, run, max_steps=flags["max_steps"], trace=_trace if flags["trace"] else None)


def _trace(kernel: Kernel, results: Sequence[object]) -> None:
    from tfx_opt.dialects.tfrt.execution.entries import spell_value

    shown = [spell_value(result, f"{type(result).__name__}{getattr(result, 'shape', '')}") for result in results]
    label = " ".join(filter(None, [kernel.name, node_name(kernel.location)]))
    sys.stdout.flush()
    print(f"{Diagnostic('note', kernel.location, '').place}: {label} -> {', '.join(shown) or '()'}", file=sys.stderr)


def _surprises(program: Program, seen: Sequence[Diagnostic], ran_all: bool) -> list[Diagnostic]:
    """What is left to report, once the `expected-error` comments of the program's sources have had their say."""
    from tfx_opt.text.expectations import find_mismatches

    places = [function.location for function in program.functions]
    by_file: dict[str, list[Diagnostic]] = {place.file: [] for place in places if isinstance(place, FileLoc)}
    for diagnostic in seen:
        by_file.setdefault(diagnostic.position.file if diagnostic.position else "", []).append(diagnostic)
    surprises = []
    for path, diagnostics in by_file.items():
        is_there = path.endswith(".mlir") and os.path.isfile(path) and os.access(path, os.R_OK)
        if is_there and "expected-" in (source := source_of(InputFile(path))).text:
            surprises += find_mismatches(source, diagnostics, only_expected=False, all_must_occur=ran_all)
        else:
            surprises += diagnostics
    return surprises
