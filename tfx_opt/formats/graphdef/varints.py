"""The variable-length integers with which checkpoints and string tensors give sizes."""

from __future__ import annotations

from itertools import accumulate, pairwise

from tfx_opt.formats.graphdef.errors import CorruptError


def varint(number: int) -> bytes:
    data = bytearray()
    while number >= 0x80:
        data.append(number & 0x7F | 0x80)
        number >>= 7
    data.append(number)
    return bytes(data)


def read_varints(data: bytes, position: int, count: int) -> tuple[list[int], int]:
    """`count` numbers, and the position after them."""
    numbers: list[int] = []
    number = shift = 0
    while len(numbers) < count:
        if position >= len(data) or shift > 63:
            raise CorruptError("a number is cut short or too long")
        number |= (data[position] & 0x7F) << shift
        shift += 7
        if data[position] < 0x80:
            numbers.append(number)
            number = shift = 0
        position += 1
    return numbers, position


def split_strings(data: bytes, start: int, lengths: list[int]) -> list[bytes]:
    """The strings that lie end to end from `start`. They must fill the rest of `data`."""
    if start + sum(lengths) != len(data):
        raise CorruptError("the lengths of its strings do not add up to its size")
    return [data[begin:end] for begin, end in pairwise(accumulate(lengths, initial=start))]
