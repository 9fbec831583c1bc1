import random
from itertools import pairwise

import pytest
from random_ir import RandomIR, structure

import tfx_opt
from tfx_opt.ir import F32, I32, Block, Builder, Operation, Region, TensorType
from tfx_opt.ir.dominance import dominator_tree, successors_of
from tfx_opt.ir.verifier import verify


@pytest.mark.parametrize("seed", range(5))
def test_order_stays_right_under_edits(seed):
    rng, block = random.Random(seed), Block()
    expected = [Builder(block).op("tf.Op") for _ in range(3)]
    for _ in range(400):
        # Crowding one spot uses up the gaps between order numbers.
        index = rng.choice([0, 1, 1, 1, rng.randrange(len(expected))])
        op = expected.pop() if rng.random() < 0.2 and index < len(expected) - 1 else Operation.create("tf.Op")
        op.move_before(expected[index])
        expected.insert(index, op)
        assert all(first.is_before(second) for first, second in pairwise(expected))
    assert block.ops == expected


def test_iteration_survives_erasing_ahead():
    block = Block()
    first, second, third = [Builder(block).op("tf.Op") for _ in range(3)]
    visited = []
    for op in block:
        visited.append(op)
        second.erase()
    assert visited == [first, third]


@pytest.mark.parametrize("seed", range(20))
def test_a_clone_is_equal_and_separate(seed):
    module = RandomIR(seed).module()
    expected, copy = structure(module), module.clone()
    module.erase()
    assert structure(copy) == expected
    verify(copy)


def test_a_clone_follows_uses_that_precede_their_definition():
    module = tfx_opt.parse('"tf.Use"(%x) : (i1) -> ()\n%x = "tf.Define"() : () -> i1')
    use, definition = module.clone().body.ops
    assert use.operands == [definition.result]


@pytest.mark.parametrize("seed", range(30))
def test_dominators_agree_with_their_definition(seed):
    rng = random.Random(seed)
    region = Region(*[Block() for _ in range(8)])
    for block in region.blocks:
        Builder(block).op("tf.Jump", successors=rng.choices(region.blocks[1:], k=rng.randint(1, 2)))

    def closure(start, neighbours, avoiding=None):
        found = [start] if start is not avoiding else []
        for block in found:
            found += [other for other in dict.fromkeys(neighbours(block)) if other not in (*found, avoiding)]
        return set(found)

    tree, reachable = dominator_tree(region), closure(region.entry, successors_of)
    for block in reachable:
        assert closure(block, tree.get) == reachable - closure(region.entry, successors_of, avoiding=block)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda op, other: op.operands[0].set_type(other.type),
        lambda op, other: op.result.set_type(other.type),
        lambda op, other: op.set_operand(0, other),
        lambda op, other: op.set_operands([other]),
        lambda op, other: op.add_operands([other]),
        lambda op, other: op.set_results([]),
    ],
)
def test_an_edited_op_is_verified_again(spoil):
    module = tfx_opt.parse('%x, %n = "tf.Op"() : () -> (tensor<f32>, tensor<i32>)\n')
    real, integer = module.body.first.results
    cosine = Builder(module.body).op("tf.Cos", [real], [TensorType((), F32)])
    verify(module)
    assert integer.type.element is I32
    spoil(cosine, integer)
    with pytest.raises(tfx_opt.DiagnosticError, match=r"'tf\.Cos' op"):
        verify(module)
