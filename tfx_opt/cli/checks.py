"""`tfx-checks`: write and lint the CHECK lines of lit tests."""

from __future__ import annotations

import os

import click

from tfx_opt import __version__
from tfx_opt.cli.flags import LLVMGroup
from tfx_opt.cli.process import reporting_trouble, run_command
from tfx_opt.cli.reporting import report
from tfx_opt.formats.streams import read_bytes, write_pieces
from tfx_opt.ir.locations import Source
from tfx_opt.text.sources import decode

_TEST_SUFFIXES = (".mlir", ".pbtxt", ".test")


@click.group("tfx-checks", cls=LLVMGroup)
@click.version_option(__version__, message="%(prog)s %(version)s")
def command() -> None:
    """Keep lit tests' CHECK lines right."""


@command.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
@click.option("--timeout", default=300.0, metavar="SECONDS", help="Give up on a RUN line after this long.")
def update(files: tuple[str, ...], timeout: float) -> int:
    """Run each file's RUN lines, and rewrite its CHECK lines to match their output."""
    from tfx_opt.tools.check_update import updated

    finished = 0
    for file in files:
        with reporting_trouble():
            data = read_bytes(file)
            source = Source(decode(data, file), file)
            if (text := updated(source, timeout)) != source.text:
                write_pieces(file, [text.replace("\n", "\r\n") if b"\r\n" in data else text])
            finished += 1
    return finished < len(files)


@command.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True))
def lint(paths: tuple[str, ...]) -> int:
    """Find misspelt directives, missing colons and prefixes that no RUN line uses, in files or folders."""
    from tfx_opt.tools import check_lint

    files = [file for path in paths for file in (_tests_in(path) if os.path.isdir(path) else [path])]
    problems = [problem for file in files for problem in check_lint.lint(Source(decode(read_bytes(file), file), file))]
    for problem in problems:
        report(problem)
    return bool(problems)


def _tests_in(root: str) -> list[str]:
    found = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name not in ("Inputs", "Output")]
        found += [os.path.join(folder, name) for name in names if name.endswith(_TEST_SUFFIXES)]
    return sorted(found)


def main() -> None:
    run_command(command)
