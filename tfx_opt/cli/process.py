"""How every command starts and ends: its exit status, and what the user sees when things go wrong."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NoReturn

import click

from tfx_opt.cli.reporting import report, report_crash, report_plain
from tfx_opt.cli.signals import Stopped, die_of, unwind_on_signals
from tfx_opt.cli.standard_streams import prepare_standard_streams
from tfx_opt.formats.options import FormatError
from tfx_opt.ir import DiagnosticError
from tfx_opt.ir.memory import pause_collector_for_good
from tfx_opt.pipeline.errors import PipelineError
from tfx_opt.pipeline.plugins import place_in_plugin

_INTERRUPTED = 130


def run_command(command: click.Command, arguments: Sequence[str] | None = None, trouble: int = 1) -> NoReturn:
    """Run a click command and leave. It may return its exit status; any error gives `trouble`."""
    pause_collector_for_good()
    sys.setrecursionlimit(20_000)
    prepare_standard_streams()
    status = trouble
    try:
        unwind_on_signals()
        with reporting_trouble():
            outcome = _invoke(command, sys.argv[1:] if arguments is None else arguments)
            sys.stdout.flush()
            status = outcome
        with suppress(OSError):  # After an error, which has been reported.
            sys.stdout.flush()
        sys.stderr.flush()
    except Stopped as stop:
        die_of(stop.number)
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
    except (PipelineError, FormatError) as error:
        report_plain(str(error))
    except DiagnosticError as error:
        for diagnostic in error.diagnostics:
            report(diagnostic)
    except RecursionError:
        report_plain("the input is nested too deeply")
    except MemoryError:
        report_plain("out of memory")
    except OSError as error:
        if place_in_plugin(error):
            report_crash(error)
        else:
            report_plain(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
    except (Exception, SystemExit) as error:  # A plugin that calls sys.exit(0) has not done the job.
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
