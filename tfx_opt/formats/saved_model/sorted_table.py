"""The sorted string table, LevelDB's format, in which a checkpoint keeps its index."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

import google_crc32c

from tfx_opt.formats.foreign import TABLE_MAGIC
from tfx_opt.formats.graphdef.errors import CorruptError
from tfx_opt.formats.graphdef.varints import read_varints, varint

FOOTER_BYTES = 48
_TRAILER_BYTES = 5  # After each block: its kind of compression, and a checksum.
_PLAIN, _SNAPPY = 0, 1
_MOST_SNAPPY_GROWTH = 22  # At best, three bytes stand for 64.
_MOST_KEY_BYTES = 1 << 16
_ENTRIES_PER_BLOCK = 1024


def checksum(*pieces: bytes) -> int:
    """CRC-32C as it is stored: rotated and offset, so that data may itself contain checksums."""
    crc = 0
    for piece in pieces:
        crc = google_crc32c.extend(crc, piece)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def write_table(entries: Mapping[bytes, bytes]) -> bytes:
    """Blocks of entries, an empty block of metadata, an index with the last key of each block, and the footer."""
    data = bytearray()

    def add_block(items: Iterable[tuple[bytes, bytes]]) -> bytes:
        block = _packed(items)
        handle = varint(len(data)) + varint(len(block))
        block += bytes([_PLAIN])
        data.extend(block + checksum(block).to_bytes(4, "little"))
        return handle

    items = sorted(entries.items())
    blocks = [items[start : start + _ENTRIES_PER_BLOCK] for start in range(0, len(items), _ENTRIES_PER_BLOCK)]
    index = [(block[-1][0], add_block(block)) for block in blocks]
    handles = add_block([]) + add_block(index)
    return bytes(data) + handles.ljust(FOOTER_BYTES - len(TABLE_MAGIC), b"\0") + TABLE_MAGIC


def _packed(items: Iterable[tuple[bytes, bytes]]) -> bytes:
    """No key is shortened, so a reader can seek to any."""
    block, offsets = bytearray(), []
    for key, value in items:
        offsets.append(len(block))
        block += varint(0) + varint(len(key)) + varint(len(value)) + key + value
    offsets = offsets or [0]
    return bytes(block) + b"".join([number.to_bytes(4, "little") for number in (*offsets, len(offsets))])


def read_table(data: bytes) -> dict[bytes, bytes]:
    """All the entries, with every block checked against its checksum."""
    if len(data) < FOOTER_BYTES or not data.endswith(TABLE_MAGIC):
        raise CorruptError("it does not end as a table does, so it is truncated or of another format")
    (*metadata, offset, size), _ = read_varints(data[-FOOTER_BYTES : -len(TABLE_MAGIC)], 0, 4)
    _block(data, *metadata)
    entries: dict[bytes, bytes] = {}
    end = 0
    for _, handle in _entries(_block(data, offset, size)):
        (start, length), _ = read_varints(handle, 0, 2)
        if start < end:
            raise CorruptError("its blocks overlap")
        entries.update(_entries(_block(data, start, length)))
        end = start + length
    return entries


def _block(data: bytes, offset: int, size: int) -> bytes:
    end = offset + size
    if end + _TRAILER_BYTES > len(data) - FOOTER_BYTES:
        raise CorruptError(f"the block at byte {offset} reaches past the end")
    if checksum(data[offset : end + 1]) != int.from_bytes(data[end + 1 : end + _TRAILER_BYTES], "little"):
        raise CorruptError(f"the block at byte {offset} does not match its checksum")
    if data[end] not in (_PLAIN, _SNAPPY):
        raise CorruptError(f"the block at byte {offset} has the unknown kind of compression {data[end]}")
    return _decompressed(data[offset:end], offset) if data[end] == _SNAPPY else data[offset:end]


def _decompressed(block: bytes, offset: int) -> bytes:
    import cramjam

    (claimed,), _ = read_varints(block, 0, 1)
    if claimed > _MOST_SNAPPY_GROWTH * len(block):
        raise CorruptError(f"the block at byte {offset} claims to unpack {len(block)} bytes into {claimed}")
    try:
        return bytes(cramjam.snappy.decompress_raw(block))
    except cramjam.DecompressionError:
        raise CorruptError(f"the block at byte {offset} is not valid Snappy data") from None


def _entries(block: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each key shares a prefix with the one before. The block ends in a list of offsets for seeking, and its length."""
    end = len(block) - 4 * (1 + int.from_bytes(block[-4:], "little"))
    if end < 0:
        raise CorruptError("a block is too short for its list of offsets")
    key, position = b"", 0
    while position < end:
        (shared, added, size), start = read_varints(block, position, 3)
        position = start + added + size
        if shared > len(key) or position > end:
            raise CorruptError("an entry does not fit its block")
        if shared + added > _MOST_KEY_BYTES:
            raise CorruptError(f"a key is longer than the limit of {_MOST_KEY_BYTES >> 10} KB")
        key = key[:shared] + block[start : start + added]
        yield key, block[start + added : position]
