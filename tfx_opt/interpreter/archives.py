"""`.npz` files, read and written without pickle."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator, Mapping
from typing import BinaryIO

import numpy as np

from tfx_opt.interpreter.conversion import Contents
from tfx_opt.ir import DiagnosticError
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.locations import FileLoc
from tfx_opt.kernels.values import TensorList
from tfx_opt.numerics.arrays import DEFAULT_MAX_ELEMENTS, Array, compact
from tfx_opt.numerics.dtypes import is_narrow_float

_MOST_BYTES = 4 << 30
"""Of an array once it is unpacked: no more than an input file may hold."""


class Archive(Mapping[str, Array]):
    """Reads an array only when it is asked for, so those that no input needs can be anything."""

    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except Exception:
            raise self._error("this is not an .npz file").hint(
                "numpy.savez(path, in0=..., in1=...) writes one"
            ) from None
        self._members = {entry.filename.removesuffix(".npy"): entry for entry in self._zip.infolist()}

    def __getitem__(self, key: str) -> Array:
        entry = self._members[key]
        if entry.file_size > _MOST_BYTES:
            raise self._error(f"the array '{key}' unpacks to more than the limit of {_MOST_BYTES >> 30} GB")
        try:
            with self._zip.open(entry) as member:
                return np.lib.format.read_array(member, allow_pickle=False)
        except Exception as error:  # Each method of compression has errors of its own, and so has the header's parser.
            raise self._error(f"cannot read the array '{key}': {error}") from None

    def __contains__(self, key: object) -> bool:
        return key in self._members

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def _error(self, message: str) -> DiagnosticError:
        return error_at(FileLoc(self._name, 0, 0), message)


def write_archive(file: BinaryIO, values: Mapping[str, Contents], path: str = "-") -> None:
    """A tuple is saved as `name/0`, `name/1`, ... So is a tensor list whose items cannot be stacked."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, value in values.items():
            for key, array in _arrays(name, value):
                if array.size > DEFAULT_MAX_ELEMENTS and compact(array).size < array.size:
                    raise error_at(FileLoc(path, 0, 0), f"'{key}' is too large to save: it has {array.size} elements")
                # `numpy.savez` would mistake an array called "file" for its own parameter.
                with archive.open(zipfile.ZipInfo(f"{key}.npy"), "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, _portable(array), allow_pickle=False)


def _arrays(name: str, value: Contents) -> Iterator[tuple[str, Array]]:
    if isinstance(value, tuple):
        for index, member in enumerate(value):
            yield from _arrays(f"{name}/{index}", member)
    elif isinstance(value, TensorList):
        items = {index: item for index, item in enumerate(value.items) if item is not None}
        if len(items) < len(value.items) or len({item.shape for item in items.values()}) > 1:
            yield from [(f"{name}/{index}", item) for index, item in items.items()]
        else:
            yield name, np.stack(list(items.values())) if items else np.zeros(0, value.dtype)
    elif isinstance(value, np.ndarray):
        yield name, value


def _portable(array: Array) -> Array:
    """The array in a dtype that numpy reads back by itself."""
    if array.dtype.hasobject:
        return array.astype(bytes)
    if array.dtype.type.__module__ != "numpy":
        return array.astype(np.float32 if is_narrow_float(array.dtype) else np.int8)
    return array
