"""Damaged MLIR bytecode and portable artifacts."""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import tfx_opt
from fuzzing.mutations import mutate_bytes
from fuzzing.seeds import ROOT, corpus, favouring_small
from fuzzing.trials import Case, goes_round, reading_back
from tfx_opt.dialects.hlo.bytecode.artifact import portable_artifact
from tfx_opt.formats.bytecode import module_from_bytes
from tfx_opt.formats.bytecode.layout import Version
from tfx_opt.formats.bytecode.writer import write_module
from tfx_opt.formats.options import FormatError


def read_bytecode_and_back(data: bytes) -> None:
    module = module_from_bytes(data, allow_unregistered=True)
    if not goes_round(data):
        return
    text = tfx_opt.to_text(module, generic=True)
    with suppress(FormatError):  # A resource may have an alignment that we read, but do not write.
        written = b"".join(write_module(module, Version.LATEST))
        with reading_back():
            again = module_from_bytes(written, allow_unregistered=True)
            tfx_opt.parse(tfx_opt.to_text(module), allow_unregistered_dialect=True)
        assert tfx_opt.to_text(again, generic=True) == text, "the round trip changes it"
    with suppress(tfx_opt.DiagnosticError):
        portable_artifact(module)


def mutate_numbers(rng: random.Random, data: bytes) -> bytes:
    """One small number becomes another, so that the file keeps its structure."""
    at = rng.choice([at for at, byte in enumerate(data) if byte & 1 and not 0x60 < byte < 0x7B])
    return data[:at] + bytes([rng.choice([data[at] + 2, data[at] - 2, rng.randrange(64)]) & 0xFF | 1]) + data[at + 1 :]


def damaged(
    rng: random.Random, texts: list[bytes], write: Callable[[tfx_opt.Module], bytes], recorded: str
) -> Iterator[Case]:
    """What we write of the texts, and now and then a file that mlir-opt or jaxlib wrote."""
    files = [path.read_bytes() for path in sorted(ROOT.glob(f"tests/lit/formats/bytecode/Inputs/{recorded}.mlirbc"))]
    for text in favouring_small(rng, texts):
        try:
            sound = (
                rng.choice(files)
                if rng.random() < 0.04
                else write(tfx_opt.parse(text, allow_unregistered_dialect=True))
            )
        except tfx_opt.DiagnosticError:
            continue
        for _ in range(40):
            data = rng.choice([mutate_bytes, mutate_numbers])(rng, sound)
            yield "bytecode", data, partial(read_bytecode_and_back, data)


def bytecode_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    def write(module: tfx_opt.Module) -> bytes:
        return b"".join(write_module(module, rng.randint(0, Version.LATEST)))

    return damaged(rng, corpus(args.inputs), write, "[a-z]*")


def artifact_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    def write(module: tfx_opt.Module) -> bytes:
        return portable_artifact(module, rng.choice(["0.9.0", "1.0.0", "1.17.0"]))

    return damaged(rng, [text for text in corpus(args.inputs) if b"stablehlo." in text], write, "[0-9]*")
