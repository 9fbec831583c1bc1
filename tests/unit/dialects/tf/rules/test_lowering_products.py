"""Einsums and batches of products, lowered, give what their kernels do."""

import numpy as np
import pytest
from lowering_cases import Case, check, pick, shape, tensor

DTYPES = ["float32", "float64", "int32", "complex64"]


def random_einsum(rng):
    count = pick(rng, [1, 2, 2, 2, 2])
    sides, output = [[] for _ in range(count)], []
    roles = (
        [((0,), True), ((0,), False)] if count == 1 else [((0, 1), True), ((0, 1), False), ((0,), True), ((1,), True)]
    )
    for label, size in zip("aBcDeF", shape(rng, 0, 6, empty=0.04)):
        holders, is_kept = pick(rng, roles)
        output += [label] * is_kept
        for holder in holders:
            sides[holder].append((label, [size]))
    if rng.random() < 0.4:
        batch = shape(rng, 0, 2, empty=0.04)
        output.append("...")
        for side in sides[: rng.integers(1, 3)]:
            side.append(("...", [pick(rng, [size, size, 1]) for size in batch[rng.integers(2) :]]))
    for labels in (*sides, output):
        rng.shuffle(labels)
    dtype = pick(rng, DTYPES)
    operands = [tensor(rng, [size for _, sizes in side for size in sizes], dtype) for side in sides]
    equation = ",".join("".join(label for label, _ in side) for side in sides) + "->" + "".join(output)
    return Case("Einsum", operands, f'equation = "{equation}"')


def random_batch(rng, op):
    batch, (rows, inner, columns) = shape(rng, 0, 3, empty=0), shape(rng, 3, 3)
    batches = [batch, batch]
    if op != "BatchMatMul":
        batches = [[pick(rng, [size, size, 1]) for size in batch[rng.integers(2) :]] for _ in range(2)]
    flips, dtype = rng.random(2) < 0.5, pick(rng, DTYPES)
    matrices = [sizes[:: -1 if flip else 1] for sizes, flip in zip([(rows, inner), (inner, columns)], flips)]
    operands = [tensor(rng, [*front, *back], dtype) for front, back in zip(batches, matrices)]
    return Case(op, operands, f"adj_x = {flips[0]}, adj_y = {flips[1]}".lower())


@pytest.mark.parametrize("dynamic", [0, 0.3, 0.7, 1])
def test_random_equations(dynamic):
    for seed in range(150):
        rng = np.random.default_rng(seed)
        check(rng, random_einsum(rng), "tf-einsum", dynamic=dynamic, scale=10)


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [("ii->i", [(3, 3)]), ("ii->", [(3, 3)]), ("ij,k->ik", [(2, 3), (4,)]), ("ii,i->i", [(2, 2), (2,)])],
)
def test_an_equation_that_is_no_product_stays(equation, shapes):
    rng = np.random.default_rng(0)
    case = Case("Einsum", [tensor(rng, sizes, "float32") for sizes in shapes], f'equation = "{equation}"')
    check(rng, case, "tf-einsum", stays=True)


@pytest.mark.parametrize("op", ["BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"])
def test_unrolling(op):
    for seed in range(50):
        rng = np.random.default_rng(seed)
        check(rng, random_batch(rng, op), "tf-unroll-batch-matmul")


@pytest.mark.parametrize("op", ["BatchMatMul", "BatchMatMulV2"])
def test_a_batch_as_an_einsum(op):
    for seed in range(50):
        rng = np.random.default_rng(seed)
        check(rng, random_batch(rng, op), "tf-batch-matmul-to-tf-einsum", dynamic=seed % 3 / 2)


@pytest.mark.parametrize(("batch", "dynamic"), [(3, 1), (2**14 + 1, 0)])
def test_a_batch_of_unknown_or_great_size_is_not_unrolled(batch, dynamic):
    rng = np.random.default_rng(0)
    case = Case("BatchMatMulV2", [tensor(rng, (batch, 1, 2), "float32"), tensor(rng, (2, 1), "float32")])
    check(rng, case, "tf-unroll-batch-matmul", dynamic=dynamic, stays=True)
