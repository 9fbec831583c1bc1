"""Every pass on every valid input."""

from __future__ import annotations

import argparse
import random
import re
from collections.abc import Iterator
from functools import cache, partial

import tfx_opt
from fuzzing.seeds import corpus
from fuzzing.trials import Case, read_back, transform
from tfx_opt.ir.value import EDITS

PASSES_AT_A_TIME = 16
ADDS_A_LIBRARY = "quant-insert-quantized-functions"
"""It is as slow as all the others together, and sees nothing of its input but which of its names are taken."""
LIBRARY_NAME = re.compile(rb"@(quantize|dequantize|internal_)")


class Subject:
    """An input that is read once. Most passes leave most inputs alone, so one copy serves until it is edited."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._original = tfx_opt.parse(data, allow_unregistered_dialect=True)
        self._copy: tfx_opt.Module | None = None
        self._read_back: set[int] = set()

    def try_pass(self, name: str) -> None:
        module, self._copy = self._copy or self._original.clone(), None
        edits = EDITS.count
        try:
            transform(module, name)
        finally:
            self._copy = module if EDITS.count == edits else None
        if self._copy is None and hash(text := tfx_opt.to_text(module)) not in self._read_back:
            read_back(text)
            self._read_back.add(hash(text))


def pass_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Each input meets its passes a few at a time, so that a short run sees many of both."""
    names = rng.sample(args.passes, len(args.passes))
    batches = [names[start : start + PASSES_AT_A_TIME] for start in range(0, len(names), PASSES_AT_A_TIME)]
    meetings = [(data, batch) for data in corpus(args.inputs) for batch in batches]
    rng.shuffle(meetings)
    for data, batch in meetings:
        if subject := subject_of(data):
            names = [name for name in batch if name != ADDS_A_LIBRARY or LIBRARY_NAME.search(data)]
            yield from [(name, data, partial(subject.try_pass, name)) for name in names]


@cache
def subject_of(data: bytes) -> Subject | None:
    try:
        return Subject(data)
    except tfx_opt.DiagnosticError:
        return None
