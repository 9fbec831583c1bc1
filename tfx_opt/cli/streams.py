"""Input and output files, where `-` means stdin or stdout."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

from tfx_opt.ir.files import replacing
from tfx_opt.ir.spelling import Piece, text_of, to_bytes

_PIECES_PER_WRITE = 256
_SLICE = 1 << 16  # Weights go out in slices, so that they are not copied whole.


def display_name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def read_bytes(path: str) -> bytes:
    if path == "-":
        return sys.stdin.buffer.read()
    with open(path, "rb") as file:
        return file.read()


@contextmanager
def writing(path: str) -> Iterator[BinaryIO]:
    """A file appears whole, or not at all."""
    if path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with replacing(path) as file:
            yield file


def write_pieces(path: str, pieces: Sequence[Piece]) -> None:
    with writing(path) as output:
        for start in range(0, len(pieces), _PIECES_PER_WRITE):
            batch = pieces[start : start + _PIECES_PER_WRITE]
            for text in batch if sum(map(len, batch)) > _SLICE else ["".join(map(text_of, batch))]:
                for offset in range(0, len(text), _SLICE):
                    output.write(to_bytes(text_of(text[offset : offset + _SLICE])))
