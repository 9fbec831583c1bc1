"""Keeps the bytes of large tensors out of the messages that are written.

Protobuf would copy them into the message, into its buffer, and out of that. So the message gets a short token in
their place, and the bytes themselves are put between the pieces of its encoding.
"""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.varints import read_varints, varint

_FEWEST_BYTES = 1 << 12
_MARK_BYTES, _TOKEN_BYTES = 16, 24
_FIXED64, _DELIMITED, _FIXED32 = 1, 2, 5  # Of the kinds of field. The only other is a varint.

_current: ContextVar[LargeTensors | None] = ContextVar("large tensors", default=None)


def stand_in(data: bytes) -> bytes:
    """What to put in `tensor_content`."""
    held = _current.get()
    return data if held is None or len(data) < _FEWEST_BYTES else held.token_for(data)


def stood_for(content: bytes) -> bytes:
    """What a `tensor_content` means."""
    held = _current.get()
    return held.contents.get(content, content) if held is not None and len(content) == _TOKEN_BYTES else content


@contextmanager
def holding_large_tensors() -> Iterator[LargeTensors]:
    """Messages that are built in this block must be written through the `encode` of what it gives."""
    held = LargeTensors()
    previous = _current.set(held)
    try:
        yield held
    finally:
        _current.reset(previous)


class LargeTensors:
    def __init__(self) -> None:
        self._mark = os.urandom(_MARK_BYTES)
        self.contents: dict[bytes, bytes] = {}

    def token_for(self, data: bytes) -> bytes:
        token = self._mark + id(data).to_bytes(_TOKEN_BYTES - _MARK_BYTES, "little")
        self.contents[token] = data
        return token

    def encode(self, message: Proto) -> tuple[bytes, ...]:
        """The pieces of what `protos.encode` would give if the message held the tensors."""
        data = protos.encode(message)
        places = [data.find(self._mark)]
        while places[-1] >= 0:
            places.append(data.find(self._mark, places[-1] + _TOKEN_BYTES))
        pieces: list[bytes] = []
        if self._splice(data, 0, len(data), places[:-1], pieces) > protos.MOST_BYTES:
            raise protos.too_large(message)
        return tuple(pieces)

    def _splice(self, data: bytes, start: int, end: int, places: list[int], pieces: list[bytes]) -> int:
        """Add the pieces of the field from `start` to `end`, with tokens at `places`, and return its true size."""
        if places == [start]:
            pieces.append(self.contents[data[start:end]])
            return len(pieces[-1])
        size, copied, done = 0, start, 0
        for length_start, inner_start, inner_end in _delimited_fields(data, start):
            if done == len(places):
                break
            if places[done] < inner_end:
                inside = places[done : bisect_left(places, inner_end, done)]
                slot = len(pieces)
                pieces.append(b"")
                length = self._splice(data, inner_start, inner_end, inside, pieces)
                pieces[slot] = data[copied:length_start] + varint(length)
                size, copied, done = size + len(pieces[slot]) + length, inner_end, done + len(inside)
        pieces.append(data[copied:end])
        return size + end - copied


def _delimited_fields(data: bytes, position: int) -> Iterator[tuple[int, int, int]]:
    """Where the length of each message or string starts, and where its content starts and ends."""
    while position < len(data):
        (tag,), start = read_varints(data, position, 1)
        if tag & 7 in (_FIXED64, _FIXED32):
            position = start + (8 if tag & 7 == _FIXED64 else 4)
            continue
        (number,), position = read_varints(data, start, 1)
        if tag & 7 == _DELIMITED:
            yield start, position, position + number
            position += number
