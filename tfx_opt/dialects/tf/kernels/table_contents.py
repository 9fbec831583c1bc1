"""The lookup tables that resource handles stand for."""

from __future__ import annotations

import math
from collections.abc import Hashable
from functools import reduce
from typing import Any

import numpy as np

from tfx_opt.dialects.tf.kernels.hashing import hash64, join_hashes
from tfx_opt.kernels.tables import Table
from tfx_opt.numerics.arrays import Array, check_shape, check_size, writable, zeros
from tfx_opt.numerics.dtypes import DType
from tfx_opt.numerics.errors import KernelError, require

Key = tuple[Any, ...]


class StaticTable(Table):
    """A table that is filled once."""

    is_initialized = False

    def find(self, keys: Array, default: Array) -> Array:
        self._check_initialized()
        return super().find(keys, default.reshape(-1)[:1].reshape(()) if default.shape == keys.shape else default)

    def insert(self, keys: Array, values: Array) -> None:
        raise KernelError(f"cannot insert into the immutable table '{self.name}'")

    def remove(self, keys: Array) -> None:
        raise KernelError(f"cannot remove from the immutable table '{self.name}'")

    def restore(self, keys: Array, values: Array) -> None:
        """A table that is filled already must hold the same entries."""
        entries: dict[Hashable, object] = {}
        for key, value in self._pairs(keys, values):
            known = entries.setdefault(key, value)
            if known is not value and known != value:
                raise KernelError(f"gives the key {key!r} two values, {known!r} and {value!r}")
        if not self.is_initialized:
            self._entries, self.is_initialized = entries, True
            self._note_write()
        # TensorFlow compares no more than the sizes.
        require(len(entries) == len(self), f"finds the table '{self.name}' initialized with other data")

    def export(self) -> tuple[Array, Array]:
        self._check_initialized()
        return super().export()

    def _check_initialized(self) -> None:
        require(self.is_initialized, f"reads the uninitialized table '{self.name}'")


class DenseTable(Table):
    """Open addressing with TensorFlow's hashes and probes, since its buckets are what a checkpoint holds."""

    _keys: list[Key]
    _values: Array
    _size: int

    def __init__(
        self, empty: Array, deleted: Array | None, value_dtype: DType, value_shape: tuple[int, ...], buckets: int,
        max_load: float,
    ) -> None:  # fmt: skip
        super().__init__(empty.dtype, value_dtype, value_shape)
        require(0 < max_load < 1, f"needs a load factor between 0 and 1, but has {max_load}")
        require(empty.ndim <= 1 and len(value_shape) <= 1, "needs keys and values that are scalars or vectors")
        require(buckets >= 4 and buckets.bit_count() == 1, f"needs 4 or more buckets, a power of 2, but has {buckets}")
        self.key_shape, self._max_load = empty.shape, np.float32(max_load)
        (self._empty,) = self._split(empty)
        self._deleted = None
        if deleted is not None:
            check_shape(deleted, empty.shape, "a deleted key")
            (self._deleted,) = self._split(deleted)
        require(self._empty != self._deleted, "needs an empty key and a deleted key that differ")
        self._clear(buckets)

    def __len__(self) -> int:
        return self._size

    def find(self, keys: Array, default: Array) -> Array:
        shape = self._batch_shape(keys, default) + self.value_shape
        check_shape(default, self.value_shape, "a default value")
        check_size(shape)
        wanted = self._usable_keys(keys)
        buckets = [self._probe(key, (key, self._empty)) for key in wanted]
        is_found = np.array([self._keys[bucket] == key for bucket, key in zip(buckets, wanted)], bool)
        return np.where(is_found[:, None], self._values[buckets], default).reshape(shape)

    def insert(self, keys: Array, values: Array) -> None:
        check_shape(values, self._batch_shape(keys, values) + self.value_shape, "values")
        added, buckets = self._usable_keys(keys), len(self._keys)
        while len(self) + len(added) > buckets * self._max_load:
            buckets *= 2
        if buckets > len(self._keys):
            kept = [(key, row) for key, row in zip(self._keys, self._values) if key not in (self._empty, self._deleted)]
            self._clear(buckets)
            for key, row in kept:
                self._put(key, row)
        for key, row in zip(added, values.reshape(len(added), self._values.shape[1])):
            self._put(key, row)
        self._note_write()

    def remove(self, keys: Array) -> None:
        self._batch_shape(keys)
        if self._deleted is None:
            raise KernelError(f"cannot remove from the table '{self.name}', which has no deleted key")
        for key in self._usable_keys(keys):
            bucket = self._probe(key, (key, self._empty))
            if self._keys[bucket] == key:
                self._keys[bucket] = self._deleted
                self._size -= 1
        self._note_write()

    def restore(self, keys: Array, values: Array) -> None:
        """From all the buckets, as `export` gives them."""
        self._check_dtypes(keys, values)
        check_shape(keys, [len(keys), len(self._empty)], "keys")
        check_shape(values, [len(keys), self._values.shape[1]], "values")
        require(len(keys), "needs at least one bucket")
        self._keys, self._values = self._split(keys), writable(values)
        self._size = sum(key not in (self._empty, self._deleted) for key in self._keys)
        self._note_write()

    def export(self) -> tuple[Array, Array]:
        return np.array(self._keys, self.key_dtype), self._values.copy()

    def _clear(self, buckets: int) -> None:
        check_size([buckets, len(self._empty)])
        self._values = writable(zeros([buckets, math.prod(self.value_shape)], self.value_dtype))
        self._keys, self._size = [self._empty] * buckets, 0

    def _split(self, keys: Array) -> list[Key]:
        return list(map(tuple, keys.reshape(-1, math.prod(self.key_shape)).tolist()))

    def _usable_keys(self, keys: Array) -> list[Key]:
        split = self._split(keys)
        require(len(split) == math.prod(keys.shape[:1]), "needs keys with one batch dimension")
        require(self._empty not in split and self._deleted not in split, "cannot use the empty or the deleted key")
        return split

    def _put(self, key: Key, row: Array) -> None:
        bucket = self._probe(key, (key, self._empty, self._deleted))
        self._size += self._keys[bucket] != key
        self._keys[bucket], self._values[bucket] = key, row

    def _probe(self, key: Key, stops: tuple[Key | None, ...]) -> int:
        """The first bucket on the key's path that holds one of `stops`."""
        hashes = [hash64(part) if isinstance(part, bytes) else part for part in key]
        bucket: int = hashes[0] if len(hashes) == 1 else reduce(join_hashes, hashes, 0)
        for step in range(len(self._keys)):
            bucket = (bucket + step) & (len(self._keys) - 1)
            if self._keys[bucket] in stops:
                return bucket
        raise KernelError(f"finds no empty bucket in the table '{self.name}'")
