"""Input and output files, where `-` means stdin or stdout."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import TYPE_CHECKING, Any, BinaryIO

from tfx_opt.ir.spelling import Piece, text_of, to_bytes
from tfx_opt.support.files import descriptor_named, replacing

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAX_INPUT_BYTES = 4 << 30
_WORTH_NUMPY = 1 << 24
_PIECES_PER_WRITE = 256
_SLICE = 1 << 16  # Weights go out in slices, so that they are not copied whole.


def display_name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def read_bytes(path: str) -> bytes:
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        # A pipe or a device does not say how long it is.
        blocks = [file.read(size)] if size <= MAX_INPUT_BYTES else []
        while size <= MAX_INPUT_BYTES and (block := file.read(1 << 20)):
            blocks.append(block)
            size += len(block)
    if size > MAX_INPUT_BYTES:
        raise OSError(errno.EFBIG, f"larger than the limit of {MAX_INPUT_BYTES >> 30} GB", display_name(path))
    return b"".join(blocks)


@contextmanager
def writing(path: str) -> Iterator[BinaryIO]:
    """A file appears whole, or not at all."""
    if path == "-" or descriptor_named(path) == 1:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with replacing(path) as file:
            yield file


def write_pieces(path: str, pieces: Sequence[Piece]) -> None:
    is_large = sum(map(len, pieces)) > _WORTH_NUMPY
    with writing(path) as output:
        for start in range(0, len(pieces), _PIECES_PER_WRITE):
            batch = pieces[start : start + _PIECES_PER_WRITE]
            for text in batch if sum(map(len, batch)) > _SLICE else ["".join(map(text_of, batch))]:
                for offset in range(0, len(text), _SLICE):
                    part = text[offset : offset + _SLICE]
                    output.write(_encoded(part) if is_large else to_bytes(text_of(part)))


def _encoded(piece: Piece) -> bytes | memoryview:
    """For weights, looking up four digits at a time is several times as fast as `hex` and `upper`."""
    if isinstance(piece, str) or len(piece) < _SLICE:
        return to_bytes(text_of(piece))
    import numpy as np

    return _hex_of_pairs().take(np.frombuffer(piece, "<u2"), mode="wrap").data


@cache
def _hex_of_pairs() -> NDArray[Any]:
    import numpy as np

    return np.frombuffer(to_bytes(text_of(np.arange(1 << 16, dtype="<u2").tobytes())), np.uint32)
