"""Damaged BEF programs, which are read or run."""

from __future__ import annotations

import argparse
import io
import random
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from functools import partial

import tfx_opt
from fuzzing.mutations import mutate, mutate_bytes
from fuzzing.seeds import corpus, favouring_small
from fuzzing.trials import Case, goes_round, reading_back
from tfx_opt.dialects.tfrt.execution.entries import run_in_turn
from tfx_opt.dialects.tfrt.execution.executor import Executor
from tfx_opt.formats.bef.decoder import decode as decode_bef
from tfx_opt.formats.bef.exporter import export_module
from tfx_opt.formats.bef.sections import Output, join_sections, split_sections
from tfx_opt.formats.input_file import InputFile


def write_bef(text: bytes, strip: bool = False) -> bytes:
    return b"".join(export_module(tfx_opt.parse(text, allow_unregistered_dialect=True), strip))


def read_bef(data: bytes) -> None:
    module = tfx_opt.load(data, format="bef")
    if not goes_round(data):
        return
    text, written = tfx_opt.to_text(module), b"".join(export_module(module))
    with reading_back():
        tfx_opt.parse(text, allow_unregistered_dialect=True)
        tfx_opt.load(written)


def run_bef(data: bytes) -> None:
    program = decode_bef(InputFile(data))
    with redirect_stdout(io.StringIO()):
        run_in_turn(Executor(program, max_steps=500), list(program.named.values()))


def mutate_section(rng: random.Random, data: bytes) -> bytes:
    """One section is damaged, and the sizes stay right, so that the reader has to look inside."""
    sections = {id: Output(cursor.take(cursor.left)) for id, cursor in split_sections(InputFile(data)).items()}
    id = rng.choice(list(sections))
    sections[id] = Output(mutate_bytes(rng, sections[id]))
    return b"".join(join_sections(sections))


def bef_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """BEF files, damaged or written from mutated IR, which are then read back or run."""
    texts, files = [text for text in corpus(args.inputs) if b"tfrt.return" in text], []
    for text in texts:
        with suppress(tfx_opt.DiagnosticError):
            files += [write_bef(text), write_bef(text, strip=True)]
    for sound in favouring_small(rng, files):
        use = rng.choice([read_bef, run_bef])
        if rng.random() < 0.1:
            data = mutate(rng, *rng.choices(texts, k=2))
            yield "tfrt", data, lambda data=data, use=use: use(write_bef(data))
        else:
            data = rng.choice([mutate_bytes, mutate_section])(rng, sound)
            yield use.__name__, data, partial(use, data)
