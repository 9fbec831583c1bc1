"""`tfx-reduce`: shrink a file while a command still exits with 0."""

from __future__ import annotations

import gc
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from typing import Any

import click

from tfx_opt import __version__
from tfx_opt.cli.flags import LLVMCommand
from tfx_opt.cli.format_flags import input_options
from tfx_opt.cli.loading import load_module
from tfx_opt.cli.process import run_command
from tfx_opt.cli.reporting import CLEAR_LINE
from tfx_opt.formats.streams import write_pieces
from tfx_opt.support.files import is_stream
from tfx_opt.tools.reduce import Reducer


@click.command("tfx-reduce", cls=LLVMCommand)
@click.argument("file")
@click.option("--test", required=True, metavar="'COMMAND {}'", help="A shell command; {} stands for the file to try.")
@click.option("-o", "output", default="-", metavar="FILE", help="Write here. It holds the best result so far.")
@click.option("--timeout", default=60.0, metavar="SECONDS", help="A test that takes longer counts as failed.")
@input_options
@click.version_option(__version__, message="%(prog)s %(version)s")
def command(file: str, test: str, output: str, timeout: float, **flags: Any) -> None:
    """Shrink FILE to a small, valid module on which the test still exits with 0.

    With no {} in the test, the file is its last argument.
    """
    module = load_module(file, flags)
    gc.enable()  # Each trial leaves a whole copy of the module behind.

    def show_progress(text: str) -> None:
        if output != "-" and not is_stream(output):
            write_pieces(output, [text])
        if sys.stderr.isatty():
            print(f"{CLEAR_LINE}{text.count(chr(10))} lines", end="\r", file=sys.stderr, flush=True)

    with tempfile.TemporaryDirectory(prefix="tfx-reduce-") as folder:
        candidate = os.path.join(folder, "candidate.mlir")
        script = (test if "{}" in test else test + " {}").replace("{}", shlex.quote(candidate))

        def is_interesting(text: str) -> bool:
            write_pieces(candidate, [text])
            return _succeeds(script, timeout)

        text = Reducer(module, is_interesting, show_progress).reduce()
    print(end=CLEAR_LINE if sys.stderr.isatty() else "", file=sys.stderr)
    write_pieces(output, [text])


def _succeeds(script: str, timeout: float) -> bool:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(script, shell=True, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True) as test:
        try:
            return test.wait(timeout) == 0
        except subprocess.TimeoutExpired:
            return False
        finally:
            if test.poll() is None:  # Stop what the shell started, too.
                with suppress(ProcessLookupError):
                    os.killpg(test.pid, signal.SIGKILL) if hasattr(os, "killpg") else test.kill()


def main() -> None:
    run_command(command)
