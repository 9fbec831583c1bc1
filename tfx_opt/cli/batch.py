"""Takes a job through its files and their chunks, in this process or in several."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from tfx_opt.cli.job import Job
from tfx_opt.cli.loading import open_input
from tfx_opt.cli.options import Flags
from tfx_opt.cli.outputs import check_folder, check_rewrite, input_files
from tfx_opt.cli.process import reporting_trouble
from tfx_opt.cli.progress import showing_progress
from tfx_opt.cli.reporting import report
from tfx_opt.cli.saving import save_module
from tfx_opt.cli.signals import stop_with_parent
from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.access import output_format
from tfx_opt.formats.registry import DEFAULT, Format, format_named
from tfx_opt.formats.streams import write_pieces
from tfx_opt.ir import DiagnosticError
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.hazards import avoiding_hazards
from tfx_opt.ir.interning import release_interned
from tfx_opt.ir.locations import Source
from tfx_opt.ir.spelling import Piece, text_of
from tfx_opt.support.files import require_replaceable
from tfx_opt.text.sources import SPLIT_MARKER, split

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Task = TypeVar("Task")
Work = Callable[[Job, Task], list[Piece]]


def process_file(job: Job, file: str, output: str, workers: int = 1) -> None:
    """Chunks that succeed are printed even if others fail, but a file is written only if all do."""
    format, marker = output_format(output, job.flags["output_format"]), job.flags["split_input_file"]
    with avoiding_hazards(job.flags["safe"]):
        opened = open_input(file, job.flags, all_signatures=bool(format.files))  # A folder has room for them all.
    for check in job.checks:
        check.folder = file if os.path.isdir(file) else None
    if format.name != DEFAULT:
        _export(job, opened, output, format)
        return
    chunks = split(opened, marker) if marker and isinstance(opened, Source) else [opened]
    pieces: list[Piece] = []
    for index, text in enumerate(_each(job, _process_chunk, chunks, workers)):
        pieces += [f"{SPLIT_MARKER}\n", *text] if index else text
    if output == "-" or not job.failed:
        write_pieces(output, pieces)


def process_files(job: Job, files: Sequence[str], folder: str, workers: int) -> None:
    """Write each file's result under its own name in `folder`."""
    sources: dict[str, str] = {}
    format = format_named(job.flags["output_format"] or DEFAULT)
    for file in files:
        name = os.path.splitext(os.path.basename(os.path.abspath(file)))[0] + "".join(format.suffixes[:1])
        if file == "-" or sources.setdefault(name, file) != file:
            problem = "stdin has no name" if file == "-" else f"{sources[name]} and {file} would both become {name}"
            raise click.UsageError(f"--output-dir cannot be used: {problem}")
    os.makedirs(folder, exist_ok=True)
    pairs, inputs = [(file, os.path.join(folder, name)) for name, file in sources.items()], input_files(job.flags)
    for file, output in pairs:
        if format.files:
            check_folder(output, format, inputs)
        else:
            check_rewrite("--output-dir:", file, output, inputs, job.flags)
            require_replaceable(output)
    _each(job, _process_pair, pairs, workers)


def _export(job: Job, opened: Source | Module, output: str, format: Format) -> None:
    if job.flags["split_input_file"]:
        raise click.UsageError(f"{output} can hold one graph only, so --split-input-file cannot be used")
    with showing_progress(job.timer):
        if (module := job.transform(opened)) and not job.failed:
            try:
                with job.timer.timing("Output"), avoiding_hazards(job.flags["safe"]), handling_diagnostics(report):
                    save_module(module, output, format, job.flags, job.checks)
            except DiagnosticError as error:
                from tfx_opt.pipeline.hints import drop_spent_hints

                drop_spent_hints(error, job.pipeline.steps())
                raise


def _process_chunk(job: Job, chunk: Source | Module) -> list[Piece]:
    with showing_progress(job.timer):
        module = job.transform(chunk)
        return job.print(module) if module else []


def _process_pair(job: Job, paths: tuple[str, str]) -> list[Piece]:
    failed_before, job.failed = job.failed, False
    try:
        process_file(job, *paths)
    finally:
        job.failed |= failed_before
    release_interned()
    gc.collect()  # Automatic collection is off, and the file's IR is garbage now.
    return []


def _attempt(job: Job, work: Work[Task], task: Task) -> list[Piece]:
    """Trouble with one task does not stop the others."""
    with reporting_trouble():
        return work(job, task)
    job.failed = True
    return []


def _each(job: Job, work: Work[Task], tasks: Sequence[Task], workers: int) -> list[list[Piece]]:
    """Each task's output in order, with its diagnostics shown in that order too."""
    if min(workers, len(tasks)) < 2:
        return [_attempt(job, work, task) for task in tasks]
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import Pipe, active_children

    lifeline, parents_end = Pipe(duplex=False)
    pool = ProcessPoolExecutor(
        min(workers, len(tasks)), initializer=_start_worker, initargs=(job.flags, lifeline, parents_end)
    )
    texts: list[list[Piece]] = []
    try:
        for outcome in pool.map(_work, [work] * len(tasks), tasks, chunksize=len(tasks) // (8 * workers) + 1):
            sys.stderr.write(outcome.messages)
            job.failed |= outcome.failed
            for name, seconds in outcome.seconds.items():
                job.timer.add(name, seconds)
            texts.append([outcome.text])
        pool.shutdown()
    except BrokenExecutor:
        raise click.ClickException("a worker process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        parents_end.close()  # This stops the workers that are still busy.
        for worker in active_children():
            worker.join()
    return texts


class _Outcome(NamedTuple):
    text: str
    messages: str
    failed: bool
    seconds: dict[str, float]


_worker_flags: dict[str, Any] = {}


def _start_worker(flags: Flags, lifeline: Connection, parents_end: Connection) -> None:
    parents_end.close()  # A forked worker has a copy, which would keep the line open.
    stop_with_parent(lifeline)
    _worker_flags.update(flags)


def _work(work: Work[Task], task: Task) -> _Outcome:
    job = Job(_worker_flags)
    with redirect_stderr(io.StringIO()) as messages:
        text = "".join(map(text_of, _attempt(job, work, task)))
    sys.stdout.flush()  # What a plugin printed.
    return _Outcome(text, messages.getvalue(), job.failed, job.timer.seconds)
