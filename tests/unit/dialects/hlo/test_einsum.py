"""Seeded equations, lowered to StableHLO, against numpy."""

import random

import numpy as np
import pytest

import tfx_opt

SIZES = {"a": 2, "b": 3, "c": 4, "d": 1}
BATCH = (2, 3)


def lowered(equation, operands, result_shape, is_dynamic):
    def type_of(shape):
        return "tensor<" + "".join(["?x" if is_dynamic else f"{size}x" for size in shape]) + "f32>"

    types, result = [type_of(x.shape) for x in operands], type_of(result_shape)
    names = [f"%x{index}" for index in range(len(operands))]
    module = tfx_opt.parse(f"""
        func.func @main({", ".join(map(": ".join, zip(names, types)))}) -> {result} {{
          %0 = "tf.Einsum"({", ".join(names)}) {{equation = "{equation}"}} : ({", ".join(types)}) -> {result}
          return %0 : {result}
        }}""")
    tfx_opt.run_pipeline(module, "xla-legalize-tf{stablehlo=true},tfxla-verify-legalization{dynamic-shapes=true}")
    return tfx_opt.run(module, operands).results[0]


def random_term(draw, has_batch):
    """Labels may repeat, and the batch may be short or have sizes of 1."""
    labels = "".join(draw.choices(list(SIZES), k=draw.randint(0, 3)))
    batch = [draw.choice((1, size)) for size in BATCH[draw.randint(0, 2) :]] if has_batch else []
    cut = draw.randint(0, len(labels))
    sizes = [SIZES[label] for label in labels]
    return labels[:cut] + "..." * has_batch + labels[cut:], [*sizes[:cut], *batch, *sizes[cut:]]


@pytest.mark.parametrize("is_dynamic", [False, True])
def test_any_equation_gives_what_numpy_does(is_dynamic):
    draw, numbers = random.Random(0), np.random.default_rng(0)
    for _ in range(60):
        has_batch = draw.random() < 0.5
        terms, shapes = zip(*[random_term(draw, has_batch) for _ in range(draw.randint(1, 2))])
        given = sorted(set("".join(terms)) - {"."})
        kept = draw.sample(given, draw.randint(0, len(given)))
        kept.insert(draw.randint(0, len(kept)), "..." * has_batch)
        equation = f"{','.join(terms)}->{''.join(kept)}"
        operands = [numbers.integers(-3, 4, shape).astype(np.float32) for shape in shapes]
        expected = np.einsum(equation, *operands)
        actual = lowered(equation, operands, expected.shape, is_dynamic)
        np.testing.assert_array_equal(actual, expected, equation, strict=True)


def test_a_label_that_the_result_repeats_makes_a_diagonal():
    x = np.array([[1, 2], [3, 4]], np.float32)
    assert lowered("ab->bab", [x], (2, 2, 2), False).tolist() == [[[1, 0], [3, 0]], [[0, 2], [0, 4]]]
