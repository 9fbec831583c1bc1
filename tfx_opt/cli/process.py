"""How every command starts and ends: its exit status, and what the user sees when things go wrong."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

import click

from tfx_opt.cli.reporting import report, report_crash, report_plain
from tfx_opt.ir import DiagnosticError
from tfx_opt.pipeline.errors import PipelineError

_INTERRUPTED = 130


def run_command(command: click.Command, arguments: Sequence[str] | None = None, trouble: int = 1) -> NoReturn:
    """Run a click command and leave. It may return its exit status; any error gives `trouble`."""
    gc.disable()  # IR is one web of cycles, so collecting finds little and costs a third of the run.
    sys.setrecursionlimit(20_000)
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(errors="backslashreplace")
    status = trouble
    try:
        with reporting_trouble():
            outcome = _invoke(command, sys.argv[1:] if arguments is None else arguments)
            sys.stdout.flush()
            status = outcome
        sys.stderr.flush()
    except BrokenPipeError:
        status = 0  # The reader has all that it wants, as with `| head`.
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except OSError:  # Not even stderr works.
        status = trouble
    os._exit(status)  # Freeing every op one by one would only waste time.


@contextmanager
def reporting_trouble() -> Iterator[None]:
    """Show any error from the block as a message, and go on after the block."""
    try:
        yield
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        report_plain(error.format_message())
    except PipelineError as error:
        report_plain(str(error))
    except DiagnosticError as error:
        for diagnostic in error.diagnostics:
            report(diagnostic)
    except RecursionError:
        report_plain("the input is nested too deeply")
    except MemoryError:
        report_plain("out of memory")
    except BrokenPipeError:
        raise
    except OSError as error:
        report_plain(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
    except Exception as error:
        report_crash(error)


def _invoke(command: click.Command, arguments: Sequence[str]) -> int:
    name = command.name or ""
    variable = f"_{name.replace('-', '_').upper()}_COMPLETE"
    if instruction := os.environ.get(variable):
        from click.shell_completion import shell_complete

        return shell_complete(command, {}, name, variable, instruction)
    try:
        with command.make_context(name, list(arguments)) as context:
            return int(command.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
