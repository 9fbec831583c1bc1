"""Damaged MLIR text and pipelines."""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator
from functools import partial

import tfx_opt
from fuzzing.mutations import mutate, mutate_bytes
from fuzzing.passes import ADDS_A_LIBRARY
from fuzzing.seeds import corpus, favouring_small
from fuzzing.trials import Case, read_back, transform
from tfx_opt.ir.locations import Source
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.pipeline.registry import pass_names
from tfx_opt.text.parser import parse_module
from tfx_opt.text.sources import decode


def reading(data: bytes, shortcuts: bool) -> str | None:
    try:
        module = parse_module(Source(decode(data)), allow_unregistered=True, shortcuts=shortcuts)
    except tfx_opt.DiagnosticError:
        return None
    return tfx_opt.to_text(module, generic=True, debug_info=True)


def read_transform_and_read_back(data: bytes, pipeline: str, compares: bool) -> None:
    if compares:
        assert reading(data, shortcuts=True) == reading(data, shortcuts=False), "the shortcuts change the meaning"
    module = tfx_opt.parse(data, allow_unregistered_dialect=True)
    transform(module, pipeline)
    read_back(tfx_opt.to_text(module))


def text_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Mutated IR of every dialect. What still verifies goes through a pass too."""
    inputs = corpus(args.inputs)
    names = [name for name in args.passes if name != ADDS_A_LIBRARY] or args.passes
    for data, donor in zip(favouring_small(rng, inputs), favouring_small(rng, inputs)):
        data = mutate_bytes(rng, data) if rng.random() < 0.1 else mutate(rng, data, donor)
        name = rng.choice(names)
        yield name, data, partial(read_transform_and_read_back, data, name, compares=rng.random() < 0.1)


def pipeline_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    texts = [str(parse_pipeline(",".join(rng.choices(pass_names(), k=3)))).encode() for _ in range(100)]
    texts = [text for text in texts if len(text) < 500]
    while True:
        data = mutate(rng, rng.choice(texts), rng.choice(texts))
        yield "pipeline", data, partial(parse_pipeline, data.decode(errors="replace"))
