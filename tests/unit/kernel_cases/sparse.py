"""Cases for sparse and ragged tensors."""

from itertools import product

import numpy as np

from kernel_cases.case import BF16, C64, F16, F32, F64, I32, I64, STRING, Case, Dims, many
from kernel_cases.text import strings
from tfx_opt.dialects.tf.kernels.examples import example_class


def longs(numbers):
    return np.array(numbers, I64)


def sparse(make, dtype, *shape, share=2):
    """About one element in `share` is present."""
    indices = np.argwhere(make.indices(share, *shape) == 0)
    return indices, make(dtype, len(indices)), longs(shape)


def tensors(make):
    for dtype, shape in product([F32, I64, STRING], [(6, 2), (4, 3, 2), (3, 0), (0, 2)]):
        indices, values, dense = sparse(make, dtype, *shape, share=3)
        for at in (indices, indices[::-1]):
            yield Case("SparseFillEmptyRows", at, values, dense, make(dtype))
            yield Case("SparseReorder", at, values, dense)
            for validate in (False, True):
                yield Case("SparseToDense", at, dense, values, make(dtype), validate_indices=validate)
            for start, size in ((0, 9), (1, 2), (5, 1)):
                yield Case("SparseSlice", at, values, dense, longs([start] * len(shape)), longs([size] * len(shape)))
        for asked in ([-1], [2, -1], [-1, 1, 3], [5, -1], [-1, -1], [0, 2], shape):
            yield Case("SparseReshape", indices, dense, longs(asked))
        parts = [many(*pair) for pair in zip((indices, values, dense), sparse(make, dtype, *shape))]
        for axis in (0, 1, -1, 3):
            yield Case("SparseConcat", *parts, concat_dim=axis)
    yield Case("SparseFillEmptyRows", longs([[3, 0]]), make(F32, 1), longs([3, 1]), make(F32))
    for dtype, left, right in product([F32, F64, C64], [False, True], [False, True]):
        for b in (make(dtype, 4, 4), make(dtype, 3, 4)):
            yield Case("SparseTensorDenseMatMul", *sparse(make, dtype, 4, 3), b, adjoint_a=left, adjoint_b=right)


def embeddings(make):
    choices = [([4, 0, 0, 2], [0, 0, 2, 2]), ([], []), ([5], [0]), ([0, 1], [1, 0]), ([0], [-1]), ([1], [0, 0])]
    choices += [(make.indices(5, size), np.sort(make.indices(5, size))) for size in (20, 45, 99)]
    for name, dtype, (indices, ids) in product(["Sum", "Mean", "SqrtN"], [F32, F64, F16, BF16], choices):
        x = make(dtype, 5, 3) if dtype == F32 else make(dtype, 5)
        yield Case(f"SparseSegment{name}", x, longs(indices), ids)
        for count in (2, 5):
            yield Case(f"SparseSegment{name}WithNumSegments", x, indices, longs(ids), count)
    yield Case("SparseSegmentSum", make(I32, 5, 2, 2), [4, 0, 0], [1, 1, 3])


def crosses(make):
    for second, dense, count in product([STRING, I64], [[], [STRING, I64]], [None, 0, 1000]):
        columns = [many(*pair) for pair in zip(sparse(make, STRING, 4, 3), sparse(make, second, 4, 2))]
        result = STRING if count is None else I64
        options = {"hashed_output": count is not None, "num_buckets": count or 0, "hash_key": 0xDECAFCAFFE, "N": 2}
        rest = many(*[make(dtype, 4, 2) for dtype in dense])
        yield Case(
            "SparseCross",
            *columns,
            rest,
            out_type=result,
            internal_type=I64 if dense or count is not None else second,
            **options,
        )


def counts(make):
    for dtype, is_binary, is_weighted, size in product([F32, I64], [False, True], [False, True], [0, 4, 9]):
        for bins in (make.indices(6, 8), longs(make.indices(6, 3, 4)), np.array([1, -1], I32), make.indices(6, 0, 2)):
            weights = make(dtype, *bins.shape if is_weighted else [0])
            yield Case("DenseBincount", bins, np.array(size, bins.dtype), weights, binary_output=is_binary)
        for shape in ([9], [3, 4]):
            indices, weights, dense = sparse(make, dtype, *shape)
            rest = size, weights if is_weighted else weights[:0]
            bins = make.indices(6, len(indices))
            yield Case("SparseBincount", indices, bins, dense, *rest, binary_output=is_binary)
            yield Case("RaggedBincount", longs([0, 1, 1, len(bins)]), bins, *rest, binary_output=is_binary)


def ragged(make):
    outer, inner, rows = longs([0, 3, 3, 4]), longs([0, 2, 2, 5, 6]), longs([0, 0, 2, 2, 2, 3])
    partitions = [
        (["ROW_SPLITS"], [inner]), (["ROW_SPLITS"] * 2, [outer, inner]),
        (["FIRST_DIM_SIZE", "VALUE_ROWIDS"], [longs(5), rows]), (["ROW_SPLITS", "VALUE_ROWIDS"], [outer, rows]),
    ]  # fmt: skip
    for dtype, element in product([I64, STRING], [(), (2,)]):
        values = make(dtype, 6, *element)
        for (kinds, parts), size in product(partitions, [None, -1, 0, 2, 6]):
            shape = -1 if size is None else [size] * (len(kinds) + (kinds[0] == "ROW_SPLITS")) + [-1] * len(element)
            default = make(dtype, *element if size == 6 else ())
            yield Case("RaggedTensorToTensor", longs(shape), values, default, many(*parts), row_partition_types=kinds)
        for nested in ([inner], [outer, inner], [longs([0, 7])]):
            yield Case("RaggedTensorToSparse", many(*nested), values)
            for indices in map(np.int32, ([2, 0, 2], [[1, 0], [0, 2]], [], [7])):
                yield Case(
                    "RaggedGather", many(*nested), values, indices, OUTPUT_RAGGED_RANK=len(nested) + indices.ndim - 1
                )
    for parts, kinds in (
        ([longs([0, 0])], ["ROW_SPLITS"]),
        ([longs(2), longs([])], ["FIRST_DIM_SIZE", "VALUE_ROWIDS"]),
    ):
        yield Case(
            "RaggedTensorToTensor", longs([-1, 3]), make(F32, 0), make(F32), many(*parts), row_partition_types=kinds
        )
    bounds = [([0, 5, 2], [3, 5, 9], 2), (9, [0, 10], -4), (0, 4, 1), (0, 4, 0), ([], [], 1), (1, [3.3, 9], 1.1)]
    for dtype, ends in product([I32, I64, F32], bounds):
        yield Case("RaggedRange", *[np.array(end).astype(dtype) for end in ends])


def serialize(**features):
    example = example_class()()
    for key, values in features.items():
        feature = example.features.entries.add(key=key.encode()).feature
        feature.SetInParent()
        if values is not None:
            getattr(feature, values.dtype.name).values.extend(values.tolist())
    return example.SerializeToString()


def examples(make):
    first = serialize(ids=make(I64, 4), words=make(STRING, 1), size=make(F32, 2))
    second = serialize(ids=make(I64, 2), words=None, other=make(F32, 1))
    batches = [[first, second, b""], [first + second], [], first, [first[:-1]], [serialize(ids=make(F32, 2))]]
    features = [
        ("size", (2,), make(F32, 2)), ("size", (2,), make(F32, 0)), ("size", (), make(F32)),
        ("words", (), make(STRING)),
        ("ids", (-1, 2), make(I64)), ("ids", (-1, 3), make(I64)), ("words", (-1,), make(STRING)),
    ]  # fmt: skip
    for batch, (key, shape, default) in product(batches, features):
        given, dense_key = (np.array(batch, object), strings([])), strings([key])
        name, dtype = ("words", STRING) if key == "ids" else ("ids", I64)
        options = {"dense_shapes": [Dims(shape)], "sparse_types": [dtype, F32]}
        sparse_keys = strings([name, "none"])
        yield Case(
            "ParseExample", *given, many(*map(strings, [name, "none"])), many(strings(key)), many(default), **options
        )
        options |= {"num_sparse": 2, "ragged_value_types": [F32], "ragged_split_types": [I32]}
        yield Case("ParseExampleV2", *given, sparse_keys, dense_key, strings(["other"]), many(default), **options)


GROUPS = [examples, tensors, embeddings, crosses, counts, ragged]
