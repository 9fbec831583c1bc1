"""The lookup table that a handle may stand for."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import numpy as np

from tfx_opt.kernels.values import Variable
from tfx_opt.numerics.arrays import Array, check_shape, check_size
from tfx_opt.numerics.dtypes import DType
from tfx_opt.numerics.errors import require


class Table(Variable):
    """A mutable hash table, and the base of the others.

    Its `value` is what a legacy handle holds: a container and a name. Each write makes that array anew, which is
    how the interpreter tells writes from reads.
    """

    def __init__(self, key_dtype: DType, value_dtype: DType, value_shape: tuple[int, ...] = ()) -> None:
        super().__init__(np.array([b"", b""], object))
        check_size(value_shape)
        self.key_dtype, self.value_dtype, self.value_shape = key_dtype, value_dtype, value_shape
        self.key_shape: tuple[int, ...] = ()
        self._entries: dict[Hashable, object] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def __bool__(self) -> bool:
        return True

    def find(self, keys: Array, default: Array) -> Array:
        """The default is one value, or one for each key."""
        shape = self._batch_shape(keys, default) + self.value_shape
        if default.shape != shape:
            check_shape(default, self.value_shape, "a default value")
        check_size(shape)
        defaults = self._rows(np.broadcast_to(default, shape), keys.size)
        found = list(map(self._entries.get, keys.ravel().tolist(), defaults))
        return np.array(found, self.value_dtype).reshape(shape)

    def insert(self, keys: Array, values: Array) -> None:
        self._entries.update(self._pairs(keys, values))
        self._note_write()

    def remove(self, keys: Array) -> None:
        self._batch_shape(keys)
        for key in keys.ravel().tolist():
            self._entries.pop(key, None)
        self._note_write()

    def restore(self, keys: Array, values: Array) -> None:
        self._entries = dict(self._pairs(keys, values))
        self._note_write()

    def export(self) -> tuple[Array, Array]:
        """In order of insertion. TensorFlow's order changes from one process to the next."""
        values = np.array(list(self._entries.values()), self.value_dtype)
        return np.array(list(self._entries), self.key_dtype), values.reshape(len(self), *self.value_shape)

    def _note_write(self) -> None:
        self.value = self.read_tensor().copy()

    def _rows(self, values: Array, count: int) -> list[object]:
        rows: list[object] = values.reshape(count, *self.value_shape).tolist()
        return rows

    def _pairs(self, keys: Array, values: Array) -> Iterator[tuple[Hashable, object]]:
        check_shape(values, self._batch_shape(keys, values) + self.value_shape, "values")
        return zip(keys.ravel().tolist(), self._rows(values, keys.size))

    def _check_dtypes(self, keys: Array, values: Array | None) -> None:
        require(keys.dtype == self.key_dtype, f"needs keys of the type that the table '{self.name}' has")
        fits = values is None or values.dtype == self.value_dtype
        require(fits, f"needs values of the type that the table '{self.name}' has")

    def _batch_shape(self, keys: Array, values: Array | None = None) -> tuple[int, ...]:
        self._check_dtypes(keys, values)
        batch = keys.shape[: keys.ndim - len(self.key_shape)]
        check_shape(keys, batch + self.key_shape, "keys")
        return batch
