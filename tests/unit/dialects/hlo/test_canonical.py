"""`canonicalize` keeps the results of seeded chains of moves, and folds each op to what it computes."""

import re
from random import Random

import numpy as np
import pytest
from hlo_cases import FAMILIES, case, digest, shuffled
from hlo_programs import run, tensor_type

import tfx_opt
from tfx_opt.numerics.constants import to_constant


def move(random, shape):
    """The text of an op on %x, up to its type, and the shape that it gives."""
    rank, axis = len(shape), random.randrange(len(shape))
    order = shuffled(random, range(rank))
    match random.choice(["transpose", "reshape", "broadcast", "slice", "concatenate", "reverse"]):
        case "transpose":
            return f"transpose %x, dims = {order} : (T)", [shape[each] for each in order]
        case "reshape":
            return "reshape %x : (T)", [shape[each] for each in order]
        case "broadcast":
            places = random.sample(range(wider := min(rank + random.randint(0, 1), 4)), rank)
            sizes = [shape[places.index(each)] if each in places else 2 for each in range(wider)]
            return f"broadcast_in_dim %x, dims = {places} : (T)", sizes
        case "slice":
            bounds = [(random.choice([0, 0, size // 2]), size, random.choice([1, 1, 2])) for size in shape]
            text = ", ".join(":".join(map(str, each)) for each in bounds)
            return f"slice %x [{text}] : (T)", [len(range(*each)) for each in bounds]
        case "concatenate":
            doubled = [size * (2 if each == axis else 1) for each, size in enumerate(shape)]
            return f"concatenate %x, %x, dim = {axis} : (T, T)", doubled
    return f"reverse %x, dims = [{axis}] : (T)", shape


def test_chains_of_moves_keep_their_results():
    removed = 0
    for seed in range(150):
        random, lines = Random(seed), []
        shape = random.choice([[2, 2], [1, 3], [2, 3, 2]])
        x = np.arange(np.prod(shape)).reshape(shape)
        for step in range(6):
            text, new = move(random, shape)
            text = text.replace("%x", f"%v{step}").replace("T", tensor_type(shape, x.dtype))
            lines.append(f"%v{step + 1} = stablehlo.{text} -> {(last := tensor_type(new, x.dtype))}")
            shape = new
        body = "\n".join(lines)
        text = f"func.func @main(%v0: {tensor_type(x.shape, x.dtype)}) -> {last} {{\n{body}\nreturn %v6 : {last}\n}}"
        tfx_opt.run_pipeline(module := tfx_opt.parse(text), "canonicalize")
        np.testing.assert_array_equal(tfx_opt.run(module, [x]).results[0], run(text, [x])[0], f"seed {seed}")
        removed += 6 - tfx_opt.to_text(module).count("stablehlo.")
    assert removed > 100


@pytest.mark.parametrize("name", [name for name in FAMILIES if name != "rng_bit_generator"])
def test_an_op_on_constants_folds_to_its_results(name):
    folded = 0
    for seed in range(5):
        text, inputs, expected = case(name, seed)
        constants = [f"%x{index} = stablehlo.constant {to_constant(np.asarray(x))}" for index, x in enumerate(inputs)]
        text = re.sub(r"@main\(.*?\) ->", "@main() ->", text).replace("  %r:", "\n".join([*constants, "%r:"]))
        tfx_opt.run_pipeline(module := tfx_opt.parse(text), "canonicalize")
        assert digest(tfx_opt.run(module, []).results) == digest(expected)
        folded += all(op.name == "stablehlo.constant" for op in module.body.first.body.without_terminator())
    assert folded
