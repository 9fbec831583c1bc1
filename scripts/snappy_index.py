"""Compresses a checkpoint's index with Snappy, as older builds of TensorFlow did. It needs no other package."""

from __future__ import annotations

import struct
from pathlib import Path

FOOTER_SIZE, HANDLES_SIZE, TRAILER_SIZE = 48, 40, 5
PLAIN, SNAPPY = b"\0", b"\1"
ONE_RESTART = struct.pack("<II", 0, 1)
COPY_SIZE = 4


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def first_varint(data: bytes) -> int:
    return data[0] if data[0] < 128 else data[0] - 128 + 128 * first_varint(data[1:])


def snappy(data: bytes) -> bytes:
    """Each piece of four bytes is a copy if it has been seen before, and else a literal."""
    packed = varint(len(data))
    for at in range(0, len(data), COPY_SIZE):
        piece = data[at : at + COPY_SIZE]
        tag, earlier = (len(piece) - 1) << 2, data.rfind(piece, 0, at)
        packed += bytes([tag]) + piece if earlier < 0 else struct.pack("<BH", tag | 2, at - earlier)
    return packed


def with_checksum(block: bytes) -> bytes:
    """Followed by its masked CRC-32C."""
    crc = 0xFFFFFFFF
    for byte in block:
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ (0x82F63B78 if crc & 1 else 0)
    crc ^= 0xFFFFFFFF
    return block + struct.pack("<I", (((crc >> 15) | (crc << 17)) + 0xA282EAD8) % 2**32)


def compress_index(path: Path) -> None:
    """For an index so small that it has one block of entries, which ends where the block of metadata starts."""
    old = path.read_bytes()
    entries = snappy(old[: first_varint(old[-FOOTER_SIZE:]) - TRAILER_SIZE])
    handle = varint(0) + varint(len(entries))
    last_key = b"\xff"
    index = bytes([0, len(last_key), len(handle)]) + last_key + handle + ONE_RESTART
    table, handles = with_checksum(entries + SNAPPY), b""
    for block in (ONE_RESTART, index):
        handles += varint(len(table)) + varint(len(block))
        table += with_checksum(block + PLAIN)
    path.write_bytes(table + handles.ljust(HANDLES_SIZE, b"\0") + old[HANDLES_SIZE - FOOTER_SIZE :])
