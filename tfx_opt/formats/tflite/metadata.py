"""The entries of a model's metadata that mean something here, and the files that tools append to a model."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping, Sequence

from tfx_opt.formats.tflite.decoding import BadFile

METADATA, DESCRIPTION, ASSOCIATED_FILES = "tfl.metadata", "tfl.description", "tfl.associated_files"
"""Attributes of the module."""

MIN_RUNTIME, CONTROL_EDGES, BUFFER_LOCATION = "min_runtime_version", "model_control_dependencies", "buffer_location"
REWRITTEN = (MIN_RUNTIME, CONTROL_EDGES, BUFFER_LOCATION)
"""The writer works these out."""
NUMBERED = ("OfflineMemoryAllocation", "debug_metadata")
"""These name tensors or operators by their numbers, which a rewrite changes."""

Edges = list[tuple[int, int]]
"""Pairs of operators, of which the first must run before the second."""

_EDGES_VERSION = 1
_MOST_INFLATION = 32


def edges_from(data: bytes, subgraphs: int) -> list[Edges]:
    numbers = _varints(data)
    try:
        if (next(numbers), next(numbers)) != (_EDGES_VERSION, subgraphs):
            raise BadFile("it is of an unknown version, or for another number of subgraphs")
        return [
            [(_unzigzag(next(numbers)), _unzigzag(next(numbers))) for _ in range(next(numbers))]
            for _ in range(subgraphs)
        ]
    except StopIteration:
        raise BadFile("it ends too soon") from None


def bytes_of_edges(subgraphs: Sequence[Edges]) -> bytes:
    numbers = [_EDGES_VERSION, len(subgraphs)]
    for edges in subgraphs:
        numbers += [len(edges), *[operator << 1 for edge in edges for operator in edge]]
    data = bytearray()
    for number in numbers:
        while number > 127:
            data.append(number & 127 | 128)
            number >>= 7
        data.append(number)
    return bytes(data)


def _varints(data: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in data:
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield number
            number = shift = 0
        elif shift > 63:
            raise BadFile("it holds a number of over 64 bits")


def _unzigzag(number: int) -> int:
    return number >> 1 ^ -(number & 1)


def files_in(archive: bytes) -> dict[str, bytes] | None:
    """None unless it is a zip archive of a believable size."""
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as opened:
            if sum(entry.file_size for entry in opened.infolist()) > _MOST_INFLATION * len(archive):
                return None
            return {entry.filename: opened.open(entry).read(entry.file_size) for entry in opened.infolist()}
    except Exception:  # Each method of compression has errors of its own.
        return None


def archive_of(files: Mapping[str, bytes], start: int) -> bytes:
    """A zip archive that follows `start` bytes. It is not compressed, since readers map its files into memory."""
    import zipfile

    output = _Appendix(start)
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return output.getvalue()


class _Appendix(io.BytesIO):
    """The end of a file, whose positions count from the file's start."""

    def __init__(self, start: int) -> None:
        super().__init__()
        self._start = start

    def tell(self) -> int:
        return self._start + super().tell()

    def seek(self, position: int, whence: int = io.SEEK_SET) -> int:
        return self._start + super().seek(position - self._start if whence == io.SEEK_SET else position, whence)
