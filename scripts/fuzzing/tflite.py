"""Damaged TFLite flatbuffers."""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import tfx_opt
from fuzzing.mutations import mutate, mutate_bytes
from fuzzing.seeds import ROOT, corpus, favouring_small
from fuzzing.trials import Case, goes_round, reading_back
from tfx_opt.formats.tflite.decoding import Decoder
from tfx_opt.formats.tflite.encoding import encode
from tfx_opt.formats.tflite.format import TensorFlowLite
from tfx_opt.formats.tflite.schema import ENUMS, Table, fields_of


def write_tflite(module: tfx_opt.Module) -> bytes:
    return b"".join(TensorFlowLite().write(module, flex_ops=True, custom_ops=True))


def read_write_and_read(data: bytes) -> None:
    module = tfx_opt.load(data)
    if not goes_round(data):
        return
    text, written = tfx_opt.to_text(module), write_tflite(module)
    with reading_back():
        tfx_opt.parse(text)
        tfx_opt.load(written)


def mutate_tables(rng: random.Random, data: bytes) -> bytes:
    """One field is changed or dropped, and the offsets stay right, so that the reader has to believe it."""
    tables = [Decoder(data).root("Model")]
    for table in tables:
        for value in vars(table).values():
            tables += [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, Table)]
    table = rng.choice(tables)
    for field in rng.sample(list(fields_of(table.kind).values()), min(1, len(fields_of(table.kind)))):
        numbers = [0, 1, 2, 3, 7, 127, *[-1, -2, (1 << 31) - 1] * (field.code in ("i", "q", "f"))]
        if field.code is None:
            value = None
        elif field.is_vector:
            value = rng.choices(list(ENUMS.get(field.type, numbers)), k=rng.randrange(5))
        else:
            value = rng.choice(list(ENUMS.get(field.type, [0, 1] if field.code == "?" else numbers)))
        setattr(table, field.name, value)
    return b"".join(encode(tables[0]))


def tflite_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Flatbuffers with a few bytes changed or cut off, with a field changed, or written from mutated IR."""
    texts, files = corpus([ROOT / "tests/lit/formats/tflite"]), []
    for text in [*texts, *[text for text in corpus(args.inputs) if b"tfl." in text and len(text) < 2000]]:
        with suppress(tfx_opt.DiagnosticError):
            files.append(write_tflite(tfx_opt.parse(text)))
    for sound in favouring_small(rng, files):
        if rng.random() < 0.1:
            data = mutate(rng, *rng.choices(texts, k=2))
            yield "tfl", data, lambda data=data: write_tflite(tfx_opt.parse(data))
        else:
            data = rng.choice([mutate_bytes, mutate_bytes, mutate_tables])(rng, sound)
            yield "tflite", data, partial(read_write_and_read, data)
