"""Cases for the ops that reshape, index, reduce or multiply tensors."""

from itertools import product

import numpy as np

from kernel_cases.case import (
    BF16,
    BOOL,
    C64,
    C128,
    F16,
    F32,
    F64,
    FLOATS,
    I8,
    I32,
    I64,
    SAMPLE,
    STRING,
    U8,
    U64,
    Case,
    Dims,
    Many,
    Var,
    many,
)


def identities(make):
    ops = "Identity StopGradient PreventGradient Snapshot DeepCopy GuaranteeConst DebugGradientIdentity"
    for op in [*ops.split(), "Shape", "Size", "Rank"]:
        for x in (make(F32, 2, 3), make(I64), make(BOOL, 0)):
            yield Case(op, x)
    yield Case("IdentityN", many(make(F32, 2), make(STRING)))
    yield Case("ShapeN", many(make(F32, 2), make(F32)), out_type=I64)
    yield Case("PlaceholderWithDefault", make(F32, 2), shape=Dims((2,)))
    for shape in (None, (2, -1), (3, 3), (2,)):
        yield Case("EnsureShape", make(F32, 2, 3), shape=Dims(shape))
    for op, x in product(["CheckNumerics", "CheckNumericsV2"], [make(F32, 3), make.extremes(F16)]):
        yield Case(op, x, message="m")


def shapes(make):
    for old, new in product([[2, 3], [0, 3], [1]], [[6], [-1], [3, -1], [], [0, -1], [-1, -1], [4, -1], [-2, 3], 6]):
        yield Case("Reshape", make(F32, *old), new)
    for axis in range(-4, 4):
        yield Case("ExpandDims", make(STRING, 2, 3), axis)
        yield Case("Squeeze", make(F32, 1, 3, 1), squeeze_dims=[axis])
    yield Case("Squeeze", make(F32, 1, 3, 1))
    for left, right in product([[], [1], [2, 1], [1, 3], [2, 3], [1, 1], [0, 1], [4, 1, 1]], repeat=2):
        yield Case("BroadcastArgs", left, right)
        yield Case("BroadcastGradientArgs", left, right)
        yield Case("BroadcastTo", make(I64, *left), right)
    for axis in (0, 1, -1, 2):
        yield Case("ConcatOffset", axis, many([2, 3], [2, 5], [2, 1]))
    for permutation in ([2, 0, 1], [], [0, 0], [1, -2]):
        yield Case("InvertPermutation", permutation)
    yield Case("DataFormatDimMap", [0, 1, 2, 3, -1, -4])
    for x in ([1, 2, 3, 4], [5, 6], make(I32, 4, 2), [1, 2, 3]):
        yield Case("DataFormatVecPermute", x, src_format="NCHW", dst_format="NHWC")


def creation(make):
    for dtype, shape in product(SAMPLE, [[2, 3], [], [0], [-1]]):
        yield Case("Fill", shape, make(dtype))
        yield Case("Empty", shape, dtype=dtype, init=True)
    steps = [(0, 10, 3), (5, -4, -2), (2, 2, 1), (0, 5, -1), (0, 5, 0), (0.1, 9.3, 1.1), (0, 6.3, 0.1)]
    for dtype, bounds in product([I32, I64, *FLOATS], steps):
        yield Case("Range", *np.array(bounds).astype(dtype))
    for dtype, count in product([F32, F64], [0, 1, 2, 13]):
        yield Case("LinSpace", make(dtype), make(dtype), count)
    for dtype, axis, indices in product(SAMPLE, [-1, 0, 1], [[[0, 2], [-1, 3]], 1]):
        yield Case("OneHot", indices, 3, make(dtype), make(dtype), axis=axis)


def layout(make):
    for dtype in SAMPLE:
        x = make(dtype, 2, 3, 4)
        for axis in (0, -1, 1, 3):
            yield Case("ConcatV2", many(x, x[:, :1]), axis)
            yield Case("Concat", axis, many(x, x[:, :0], x))
            yield Case("Pack", many(x, x), axis=axis)
            yield Case("Unpack", x, num=4, axis=axis)
            yield Case("Split", axis, x, num_split=2)
            yield Case("SplitV", x, [1, -1, 2], axis, num_split=3)
            yield Case("ReverseV2", x, [axis, 2])
            yield Case("Roll", x, [5, -2], [axis, 1])
        yield Case("Pack", many(make(dtype), make(dtype)))
        yield Case("Unpack", make(dtype, 2), num=2)
        yield Case("Reverse", x, make(BOOL, 3))
        yield Case("ReverseSequence", x, [0, 3, 2, 1], seq_dim=1, batch_dim=2)
        for numbers in ([2, 0, 1], [0, 1], [1, 1, 2], [0, -1, 1]):
            yield Case("Transpose", x, numbers)
            yield Case("Tile", x, numbers)
        for paddings in ([[1, 0], [2, 2], [0, 3]], [[2, 0], [0, 0], [0, 0]], [[-1, 0], [0, 0], [0, 0]]):
            yield Case("Pad", x, paddings)
            yield Case("PadV2", x, paddings, make(dtype))
            for mode in ("REFLECT", "SYMMETRIC"):
                yield Case("MirrorPad", x, paddings, mode=mode)
                yield Case("MirrorPadGrad", make(dtype, 4, 7, 7), paddings, mode=mode)
    yield Case("Pad", make(F32), make(I32, 0, 2))
    yield Case("Tile", make(F32), [])
    yield Case("ConjugateTranspose", make(C64, 2, 3), [1, 0])
    for margins in ([[0, 0], [0, 0]], [[1, 1], [2, 0]], [[1, 0], [0, 0]]):
        yield Case("SpaceToBatchND", make(F32, 2, 4, 6, 2), [2, 2], margins)
        yield Case("SpaceToBatchND", make(F32, 2, 6, 2), [3], margins[:1])
        yield Case("BatchToSpaceND", make(F32, 12, 2, 1, 2), [2, 3], margins)
        yield Case("SpaceToBatch", make(F32, 2, 4, 6, 2), margins, block_size=2)
        yield Case("BatchToSpace", make(F32, 8, 2, 3, 2), margins, block_size=2)
    for op, size in product(["SpaceToDepth", "DepthToSpace"], [2, 3]):
        yield Case(op, make(F32, 2, 4, 6, 8), block_size=size)


def slicing(make):
    for dtype, begin, size in product([F32, STRING], [[0, 1], [3, 0], [-1, 0]], [[2, -1], [0, 0], [4, 1]]):
        yield Case("Slice", make(dtype, 3, 4), begin, size)
    for _ in range(300):
        x, count = make(F32, *make.indices(5, make.indices(4))), make.indices(3) + 1
        bounds = (
            make.indices(9, count) - 4,
            make.indices(11, count) - 5,
            make.random.choice([1, 1, 2, -1, -2], count).astype(I32),
        )
        names = ["begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"]
        masks = {name: int(make.indices(8) & make.indices(8)) for name in names}
        yield Case("StridedSlice", x, *bounds, **masks)
    for shape in ([2, 1, 2], [2], [3]):
        bounds, masks = ([2, 0, 1], [0, 0, 4], [-1, 1, 2]), {"new_axis_mask": 2}
        yield Case("StridedSliceGrad", [3, 4], *bounds, make(F32, *shape), **masks)
        yield Case("TensorStridedSliceUpdate", make(F32, 3, 4), *bounds, make(F32, *shape), **masks)
        yield Case("ResourceStridedSliceAssign", Var(make(F32, 3, 4)), *bounds, make(F32, *shape), **masks)


def indexing(make):
    for dtype in SAMPLE:
        x = make(dtype, 2, 3, 4)
        for indices in (1, [[1, 0, 1], [0, 0, 1]], [], [2], [-1], [[1], [0]]):
            yield Case("Gather", x, indices)
            yield Case("GatherNd", x, indices)
            yield Case("ResourceGather", Var(x), indices, dtype=dtype)
            yield Case("ResourceGatherNd", Var(x), indices, dtype=dtype)
        yield Case("GatherV2", make(dtype, 3), 1, 0)
        yield Case("DynamicPartition", x, make.indices(3, 2, 3), num_partitions=3)
        for op in ("DynamicStitch", "ParallelDynamicStitch"):
            yield Case(op, many([[0, 4], [1, 3]], 2), many(make(dtype, 2, 2, 3), make(dtype, 3)))
        yield Case("SparseToDense", [[0, 1], [2, 0]], [3, 2], make(dtype, 2), make(dtype))
    for axis, batch_dims in product([0, 1, 2, -1], [0, 1, 2, -1]):
        yield Case("GatherV2", make(F32, 2, 3, 4), make.indices(2, 2, 3), axis, batch_dims=batch_dims)
    yield Case("ResourceGather", Var(make(F32, 2, 3, 4)), make.indices(3, 2, 5), dtype=F32, batch_dims=1)
    places = [([[1], [2], [1]], [3, 4]), ([[0, 3], [2, 1]], [2]), ([[3]], [1, 4]), ([1, 2], []), ([0, 2], [2, 4])]
    for dtype, (indices, shape) in product([F32, I32], places):
        yield Case("ScatterNd", indices, make(dtype, *shape), [3, 4])
        for name in ("Update", "Add", "Sub", "Min", "Max"):
            yield Case(f"TensorScatter{name}", make(dtype, 3, 4), indices, make(dtype, *shape))
            yield Case(f"ResourceScatterNd{name}", Var(make(dtype, 3, 4)), indices, make(dtype, *shape))
    for name, shape in product(["Update", "Add", "Sub", "Min", "Max", "Mul", "Div"], [[3, 4], [], [2, 4]]):
        yield Case(f"ResourceScatter{name}", Var(make(F32, 3, 4)), [2, 0, 2], make(F32, *shape))
    for op in ("InplaceUpdate", "InplaceAdd"):
        yield Case(op, make(F32, 3, 4), [2, -3], make(F32, 2, 4))


def reductions(make):
    numeric = product(["Sum", "Prod", "Max", "Min", "Mean"], [*FLOATS, I32, I8, U64, C64])
    for op, dtype in [*numeric, ("All", BOOL), ("Any", BOOL), ("EuclideanNorm", F32), ("EuclideanNorm", C64)]:
        for axes in ([0, -1], 1, [], [3], [1, 1]):
            yield Case(op, make(dtype, 2, 3, 4), axes, keep_dims=axes == 1)
        yield Case(op, make(dtype, 0, 2), 0)
        yield Case(op, make.extremes(dtype), 0)
        yield Case(op, make(dtype), [])
    for dtype in (F32, F16, I8):
        for count in (1, 2, 7, 8, 9, 10, 17, 21):
            yield Case("AddN", Many(make(dtype, count, 16)))
        yield Case("AddN", many(make(dtype, 2), make(dtype, 1)))
        yield Case("L2Loss", make(dtype, 3, 4))
        for op, axis, exclusive, reverse in product(
            ["Cumsum", "Cumprod", "CumulativeLogsumexp"], [0, -1], *[[False, True]] * 2
        ):
            yield Case(op, make(dtype, 3, 4), axis, exclusive=exclusive, reverse=reverse)
        for name, ids in product(["Sum", "Prod", "Max", "Min", "Mean"], [[0, 0, 2, 2], [1, 2, 2, 4], [1, -1, 0, 1]]):
            yield Case(f"Segment{name}", make(dtype, 4, 2), ids)
            if name != "Mean":
                yield Case(f"UnsortedSegment{name}", make(dtype, 4, 2), ids, 4)
                yield Case(f"Segment{name}V2", make(dtype, 4, 2), sorted(ids), 4)


def searching(make):
    for dtype in (F32, BF16, I32, U8):
        for op, axis in product(["ArgMax", "ArgMin"], [0, -1, 2]):
            yield Case(op, make(dtype, 5, 9), axis, output_type=I32)
            yield Case(op, make.extremes(dtype), axis)
            yield Case(op, make(dtype, 0, 2), axis)
        for k in (0, 1, 4, 13):
            yield Case("TopKV2", make(dtype, 2, 12), k)
        for op in ("LowerBound", "UpperBound"):
            yield Case(op, np.sort(make(dtype, 2, 9)), make(dtype, 2, 5))
        yield Case("Bucketize", make(dtype, 3, 4), boundaries=[-1.0, 0.0, 2.0])
        yield Case("ListDiff", make(dtype, 12), make(dtype, 6))
        for count in (0, 9):
            yield Case("Bincount", make.indices(6, 9), 4, make(dtype, count))
    for dtype, shape in product(SAMPLE, [[], [20], [2, 3], [0]]):
        for op in ("Where", "Unique", "UniqueWithCounts"):
            yield Case(op, make(dtype, *shape))
    yield Case("Unique", np.tile(make.extremes(F32), 2))
    yield Case("InTopKV2", make(F32, 8, 5), make.indices(6, 8), 2)


def products(make):
    for dtype, a, b in product([*FLOATS, I32, C64], [False, True], [False, True]):
        yield Case("MatMul", make(dtype, 3, 3), make(dtype, 3, 3), transpose_a=a, transpose_b=b)
        yield Case("BatchMatMul", make(dtype, 2, 3, 3), make(dtype, 2, 3, 3), adj_x=a, adj_y=b)
        yield Case("BatchMatMulV2", make(dtype, 2, 1, 3, 4), make(dtype, 3, 4, 3), adj_x=a, adj_y=b)
    for op, (left, right) in product(["MatMul", "BatchMatMulV2"], [([2, 0], [0, 3]), ([2, 4, 3], [3, 5]), ([3], [3])]):
        yield Case(op, make(F32, *left), make(F32, *right))
    yield Case("BatchMatMulV3", make(I8, 2, 3, 40), make(I8, 2, 40, 3), Tout=I32)
    equations = {
        "abc,cde->abde": [[2, 3, 4], [4, 2, 3]], "aecd,abcd->acbe": [[2, 3, 2, 4], [2, 5, 2, 4]],
        "...ij,...jk->...ik": [[2, 1, 3, 4], [5, 4, 2]], "ii->i": [[3, 3]], "ij->": [[2, 3]],
        "i,j->ji": [[2], [0]], "ij,jk->ik": [[2, 1], [3, 4]], "a...b,b->...a": [[2, 3, 4], [4]],
    }  # fmt: skip
    for dtype, (equation, shapes) in product([F32, I32], equations.items()):
        yield Case("Einsum", Many([make(dtype, *shape) for shape in shapes]), equation=equation)
    yield Case("Cross", make(F32, 2, 3), make(F32, 2, 3))
    for dtype in (F32, C128):
        root = make(dtype, 2, 3, 3)
        matrix = root @ root.conj().swapaxes(1, 2) + 3 * np.eye(3, dtype=dtype)
        yield from (Case(op, matrix) for op in ("Cholesky", "MatrixDeterminant", "MatrixInverse"))
        yield Case("MatrixSolve", matrix + root, make(dtype, 2, 3, 2), adjoint=True)
    yield Case("MatrixInverse", np.zeros((2, 2), F32))


def diagonals(make):
    x, padding = make(F32, 2, 3, 4), make(F32)
    for lower, upper in product([-1, 0, 1, 4], [-1, 0, 2]):
        yield Case("MatrixBandPart", x, lower, upper)
    for op, shape in product(["Diag", "DiagPart", "MatrixDiag", "MatrixDiagPart"], [[3], [2, 3], [2, 3, 2, 3], [0, 0]]):
        yield Case(op, make(F32, *shape))
    yield Case("MatrixSetDiag", x, make(F32, 2, 3))
    bands = [(0, [3]), (2, [2]), ([-1, 1], [3, 3]), ([-2, -1], [2, 2]), ([1, 3], [3, 3]), (5, [1])]
    versions = [("V2", {}), *[("V3", {"align": a}) for a in ("LEFT_RIGHT", "RIGHT_LEFT", "RIGHT_RIGHT")]]
    for (k, shape), (version, align) in product(bands, versions):
        yield Case(f"MatrixDiagPart{version}", x, k, padding, **align)
        yield Case(f"MatrixSetDiag{version}", x, make(F32, 2, *shape), k, **align)
        for rows, columns in ((-1, -1), (3, 4), (5, -1)):
            yield Case(f"MatrixDiag{version}", make(F32, 2, *shape), k, rows, columns, padding, **align)


GROUPS = [identities, shapes, creation, layout, slicing, indexing, reductions, searching, products, diagonals]
