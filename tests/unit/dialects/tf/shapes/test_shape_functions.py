"""The shape functions against the shapes that TensorFlow's kernels produced."""

import random

import pytest
from blurred_cases import blurred_function, recorded_calls

from tfx_opt.dialects.tf.ops.table import facts_of
from tfx_opt.dialects.tf.protos import op_def
from tfx_opt.dialects.tf.shapes import has_shape_function, infer_types, refine_results, registry
from tfx_opt.ir import Operation, TensorType, Value
from tfx_opt.ir.types import F32, I32, shapes_are_compatible
from tfx_opt.kernels import KERNELS

CALLS = recorded_calls()

SIZED_BY_VALUES = {
    "BroadcastGradientArgs", "DynamicPartition", "ListDiff",
    "TensorListConcatV2", "TensorListStack", "Unique", "UniqueWithCounts", "Where",
    "NonMaxSuppression", "NonMaxSuppressionV2", "NonMaxSuppressionV3", "NonMaxSuppressionWithOverlaps", "ParseExample",
    "ParseExampleV2", "RaggedGather", "SparseCross", "SparseFillEmptyRows", "SparseSegmentMean", "SparseSegmentSqrtN",
    "SparseSegmentSum", "SparseSlice", "StringNGrams", "StringSplit", "StringSplitV2",
}  # fmt: skip
UNKNOWN_TO_TENSORFLOW = {"LookupTableExportV2", "LookupTableFindV2", "RaggedBincount"}
"""TensorFlow's pass infers nothing for these, and ours gives the same types."""


def inferred_shapes(case, dtypes, chance, blur):
    ops = blurred_function("main", case, dtypes, chance, blur).body.without_terminator()
    for op in ops:
        refine_results(op)
    return [type.shape for type in ops[-1].result_types]


@pytest.mark.parametrize("op", CALLS)
def test_never_contradicts_the_real_shape(op):
    chance = random.Random(op)
    for case, dtypes, real_shapes in CALLS[op]:
        if op == "TensorListGetItem" and case.operands[0].op == "TensorListSplit":
            continue  # Its element_shape operand is a promise that the pieces of a split do not keep.
        for blur in (0, 0.2, 0.2, 0.5):
            for inferred, real in zip(inferred_shapes(case, dtypes, chance, blur), real_shapes[: case.defined_results]):
                assert shapes_are_compatible(inferred, real), (case, inferred, real)


def test_is_exact_when_all_is_known():
    def is_exact(case, dtypes, real_shapes):
        return inferred_shapes(case, dtypes, random.Random(0), 0)[:1] == real_shapes[:1] or not real_shapes

    never_exact = {calls[0][0].op for calls in CALLS.values() if not any(is_exact(*call) for call in calls)}
    assert never_exact == SIZED_BY_VALUES | UNKNOWN_TO_TENSORFLOW


def test_every_op_with_a_kernel_and_results_has_one():
    with_results = [name for name in KERNELS.names() if (definition := op_def(name[3:])) and definition.output_arg]
    assert [name for name in with_results if not has_shape_function(name)] == []


def every_op_with_a_function():
    return sorted(registry.SHAPE_FUNCTIONS.names())


def test_each_is_for_a_real_op_and_is_the_one_that_is_found():
    for name in every_op_with_a_function():
        assert facts_of(name), name
        assert [registry.shape_function(name)] == registry.SHAPE_FUNCTIONS.of(name), name


def test_an_op_that_makes_no_sense_keeps_its_element_types_and_raises_nothing():
    chance = random.Random(0)
    shapes = [None, (), (0,), (2,), (-1,), (2, 2), (1, 2, 3, 4), (2**40,)]
    for name in every_op_with_a_function():
        for count in range(7):
            types = [TensorType(chance.choice(shapes), chance.choice([F32, I32])) for _ in range(count)]
            results = [TensorType(None, F32)] * chance.randrange(4)
            op = Operation.create(name, [Value(type, None, 0) for type in types], results)
            assert [type.element for type in infer_types(op)] == [F32] * len(results)
