"""How every command starts and ends: its exit status, and what the user sees when things go wrong."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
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
        status = _invoke(command, sys.argv[1:] if arguments is None else arguments, trouble)
        sys.stdout.flush()
    except BrokenPipeError:
        status = 0  # The reader has all that it wants, as with `| head`.
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except OSError as error:
        status = trouble
        with suppress(OSError):
            report_plain(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(status)  # Freeing every op one by one would only waste time.


def _invoke(command: click.Command, arguments: Sequence[str], trouble: int) -> int:
    try:
        with command.make_context(command.name, list(arguments)) as context:
            return int(command.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        report_plain(error.format_message())
    except PipelineError as error:
        report_plain(str(error))
    except DiagnosticError as error:
        for diagnostic in error.diagnostics:
            report(diagnostic)
    except MemoryError:
        report_plain("out of memory")
    except OSError:
        raise
    except Exception as error:
        report_crash(error)
    return trouble
