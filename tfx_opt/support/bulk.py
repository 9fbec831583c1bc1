"""Weights as keys of a table. Python's own hash of them takes longer than reading them from a file."""

from __future__ import annotations

BULK_BYTES = 1 << 17


class _Checksummed:
    __slots__ = ("_data", "_checksum")

    def __init__(self, data: bytes) -> None:
        import google_crc32c

        self._data = data
        self._checksum: int = google_crc32c.value(data)

    def __hash__(self) -> int:
        return self._checksum

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Checksummed) and self._data == other._data


def key_for(value: object) -> object:
    """Two keys are equal just if their values are."""
    return _Checksummed(value) if isinstance(value, bytes) and len(value) >= BULK_BYTES else value
