"""Parsing serialized `tf.Example`s, which is how a served model with feature columns takes its input."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.message import DecodeError

from tfx_opt.dialects.tf.kernels.row_partitions import splits_of, to_sparse
from tfx_opt.ir.spelling import from_bytes
from tfx_opt.ir.types import Shape, Type
from tfx_opt.kernels.operands import AnyArray, Strings
from tfx_opt.kernels.registry import kernel
from tfx_opt.numerics.arrays import Array, check_rank, check_shape, check_size
from tfx_opt.numerics.dtypes import DType, dtype_of
from tfx_opt.numerics.errors import KernelError, require

_SCHEMA = """
name: "example.proto" syntax: "proto3"
message_type { name: "Example" field { name: "features" number: 1 type_name: "Features" } }
message_type { name: "Features" field { name: "entries" number: 1 label: LABEL_REPEATED type_name: "Entry" } }
message_type {
  name: "Entry"
  field { name: "key" number: 1 type: TYPE_BYTES }
  field { name: "feature" number: 2 type_name: "Feature" }
}
message_type {
  name: "Feature" oneof_decl { name: "dtype" }
  field { name: "object" number: 1 type_name: "Strings" oneof_index: 0 }
  field { name: "float32" number: 2 type_name: "Floats" oneof_index: 0 }
  field { name: "int64" number: 3 type_name: "Integers" oneof_index: 0 }
}
message_type { name: "Strings" field { name: "values" number: 1 label: LABEL_REPEATED type: TYPE_BYTES } }
message_type { name: "Floats" field { name: "values" number: 1 label: LABEL_REPEATED type: TYPE_FLOAT } }
message_type { name: "Integers" field { name: "values" number: 1 label: LABEL_REPEATED type: TYPE_INT64 } }
"""
"""The wire format of `tf.Example`, with each kind of list named after the dtype that holds it."""


@cache
def example_class() -> Any:
    pool = descriptor_pool.DescriptorPool()
    pool.Add(text_format.Parse(_SCHEMA, descriptor_pb2.FileDescriptorProto()))
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Example"))


class _Batch:
    def __init__(self, serialized: Array) -> None:
        require(serialized.ndim <= 1, "needs one serialized example, or a vector of them")
        self._shape = serialized.shape
        try:
            examples = [example_class().FromString(data) for data in serialized.flat]
        except DecodeError:
            raise KernelError("is given a string that is not a serialized tf.Example") from None
        entries = [example.features.entries for example in examples]
        self._features = [{entry.key: entry.feature for entry in row} for row in entries]
        # Of a repeated key the last counts, but for a dense result the last that has a list.
        self._dense_features = [
            {entry.key: entry.feature for entry in row if entry.feature.WhichOneof("dtype")} for row in entries
        ]

    def _rows(self, key: bytes, dtype: DType, is_dense: bool = False) -> list[Array | None]:
        """The feature's values in each example, or None where it is missing."""
        rows: list[Array | None] = []
        for features in self._dense_features if is_dense else self._features:
            kind = features[key].WhichOneof("dtype") if key in features else None
            require(kind in (None, dtype.name), f"finds values of another type in the feature '{from_bytes(key)}'")
            rows.append(np.array(list(getattr(features[key], kind).values), dtype) if kind else None)
        return rows

    def ragged(self, key: bytes, dtype: DType) -> tuple[Array, Array]:
        """A single example has no row splits."""
        values, splits = self._values_and_splits(key, dtype)
        return values, splits if self._shape else splits[:0]

    def _values_and_splits(self, key: bytes, dtype: DType) -> tuple[Array, Array]:
        rows = [np.empty(0, dtype) if row is None else row for row in self._rows(key, dtype)]
        return np.concatenate([np.empty(0, dtype), *rows]), splits_of(list(map(len, rows)))

    def sparse(self, key: bytes, dtype: DType) -> tuple[Array, Array, Array]:
        values, splits = self._values_and_splits(key, dtype)
        indices, shape = to_sparse([splits])
        return (indices, values, shape) if self._shape else (indices[:, 1:], values, shape[1:])

    def dense(self, key: bytes, shape: Shape | None, default: Array) -> Array:
        """An empty default makes the feature required. If its first size is unknown, the default pads it."""
        if shape is None or min(shape[1:], default=0) < 0:
            raise KernelError(f"needs a shape for the feature '{from_bytes(key)}'")
        rows = self._rows(key, default.dtype, is_dense=True)
        if shape and shape[0] < 0:
            return self._padded(key, rows, shape[1:], default)
        if default.size:
            check_shape(default, shape, "a default")
        filled = [default.ravel() if row is None else row for row in rows]
        if wrong := [len(row) for row in filled if len(row) != math.prod(shape)]:
            raise KernelError(f"needs {math.prod(shape)} values for '{from_bytes(key)}', but finds {wrong[0]}")
        check_size(self._shape + shape)
        return np.array(filled, default.dtype).reshape(self._shape + shape)

    def _padded(self, key: bytes, rows: list[Array | None], step: tuple[int, ...], padding: Array) -> Array:
        lengths, size = [0 if row is None else len(row) for row in rows], math.prod(step)
        require(
            not any(length % size for length in lengths), f"needs a multiple of {size} values for '{from_bytes(key)}'"
        )
        longest = max(lengths, default=0)
        check_size([len(rows), longest])
        dense = np.array(np.broadcast_to(padding.reshape(()), [len(rows), longest]))
        for target, row in zip(dense, rows):
            if row is not None:
                target[: len(row)] = row
        return dense.reshape(*self._shape, longest // size, *step)


@kernel("tf.ParseExampleV2")
def parse(
    serialized: Strings, names: Strings, sparse_keys: Strings, dense_keys: Strings, ragged_keys: Strings,
    defaults: list[AnyArray], *, dense_shapes: tuple[Shape | None, ...] = (), result_types: Sequence[Type],
) -> list[Array]:  # fmt: skip
    """All sparse indices, values and shapes, the dense values, and then all ragged values and row splits."""
    batch = _Batch(serialized)
    if names.size:
        check_shape(names, serialized.shape, "names")
    dtypes = list(map(dtype_of, result_types))
    sparse = list(map(batch.sparse, sparse_keys.flat, dtypes[sparse_keys.size :]))
    dense = [batch.dense(*feature) for feature in zip(dense_keys.flat, dense_shapes, defaults, strict=True)]
    ragged = list(map(batch.ragged, ragged_keys.flat, dtypes[3 * len(sparse) + len(dense) :]))
    return [*_part_by_part(sparse), *dense, *_part_by_part(ragged)]


def _part_by_part(features: Sequence[tuple[Array, ...]]) -> list[Array]:
    return [part for parts in zip(*features) for part in parts]


@kernel("tf.ParseExample")
def parse_with_single_keys(
    serialized: Strings, names: Strings, keys_and_defaults: list[AnyArray], *,
    dense_shapes: tuple[Shape | None, ...] = (), result_types: Sequence[Type],
) -> list[Array]:  # fmt: skip
    check_rank(serialized, 1, "serialized examples")
    key_count = len(keys_and_defaults) - len(dense_shapes)
    keys = np.array([key.item() for key in keys_and_defaults[:key_count]], object)
    sparse_keys, dense_keys = np.split(keys, [key_count - len(dense_shapes)])
    operands = sparse_keys, dense_keys, keys[:0], keys_and_defaults[key_count:]
    return parse(serialized, names, *operands, dense_shapes=dense_shapes, result_types=result_types)
