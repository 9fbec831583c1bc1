"""tf-inference-pipeline keeps results, folds what it should, and neither grows a model nor holds its old weights."""

import gc
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from random_graphs import check_on_random_graphs
from random_networks import Network, ints, random_network

import tfx_opt
from tfx_opt import check_pipeline, parse, run, run_pipeline, to_numpy

PIPELINE = "tf-inference-pipeline"
VALID = {"padding": "VALID", "strides": [1, 1, 1, 1]}
SAME = {"padding": "SAME", "strides": [1, 1, 1, 1]}


def names(module):
    return [op.name[3:] for op in module.walk() if op.name.startswith("tf.") and op.name != "tf.Const"]


def weight_bytes(module):
    return sum(to_numpy(op.result).nbytes for op in module.walk("tf.Const"))


def optimised(network, *results):
    """The ops that are left, once the results are shown to be the same."""
    module = network.finish(*results)
    assert check_pipeline(module, PIPELINE, strict=True)["main"].trials
    return names(module)


@pytest.mark.parametrize("pipeline", [PIPELINE, "tf-fold-scales"])
def test_random_networks_keep_their_results(pipeline):
    before, after = Counter(), Counter()
    for seed in range(120):
        module = random_network(seed)
        (function,) = module.walk(tfx_opt.Func)
        shape = [3 if size < 0 else size for size in function.arguments[0].type.shape]
        inputs = [np.random.default_rng(seed).normal(size=shape).astype(np.float32)]
        expected = run(module, inputs).results
        before.update(names(module))
        run_pipeline(module, pipeline, safe=True)
        after.update(names(module))
        for got, wanted in zip(run(module, inputs).results, expected, strict=True):
            slack = 1e-5 * max(1, np.abs(wanted).max())
            np.testing.assert_allclose(got, wanted, 1e-4, slack, err_msg=f"seed {seed}", strict=True)
    assert after["FusedBatchNormV3"] == 0 < before["FusedBatchNormV3"]
    assert after.total() < 0.95 * before.total()


@pytest.mark.parametrize("flavour", ["functional", "region", "executor", "v1"])
@pytest.mark.parametrize("unranked", [False, True])
def test_random_control_flow_keeps_its_results(flavour, unranked):
    for module in check_on_random_graphs(PIPELINE, flavour, seeds=range(4), unranked=unranked):
        assert not any(op.regions for op in module.walk() if op.name not in ("builtin.module", "func.func"))


@pytest.mark.parametrize(
    ("name", "type", "kernel", "format", "channels"),
    [
        ("Conv2D", "1x5x5x4", (3, 3, 4, 6), "NHWC", 6),
        ("Conv2D", "?x4x5x5", (3, 3, 2, 6), "NCHW", 6),
        ("DepthwiseConv2dNative", "1x5x5x4", (3, 3, 4, 2), "NHWC", 8),
        ("DepthwiseConv2dNative", "1x4x5x5", (3, 3, 4, 2), "NCHW", 8),
    ],
)
def test_batch_norms_on_both_sides_leave_one_bias(name, type, kernel, format, channels):
    net = Network(type=f"{type}xf32")

    def normalize(x, size):
        statistics = [net.floats(size) + 2 for _ in range(4)]
        return net.op("FusedBatchNormV3", x, *statistics, results=6, is_training=False, data_format=format)

    y = net.op(name, normalize(net.x, 4), net.floats(*kernel), data_format=format, **VALID)
    assert optimised(net, normalize(y, channels)) == [name, "BiasAdd"]


def test_a_transposed_convolution_takes_a_scale_by_output_channel():
    net = Network(type="1x3x3x2xf32")
    y = net.op("Conv2DBackpropInput", ints([1, 3, 3, 2]), net.floats(3, 3, 2, 2), net.x, **SAME)
    assert optimised(net, net.op("Mul", y, net.floats(2))) == ["Conv2DBackpropInput"]


def test_a_volume_takes_a_scale():
    net = Network(type="1x3x3x3x2xf32")
    y = net.op("Conv3D", net.x, net.floats(2, 2, 2, 2, 3), padding="SAME", strides=[1] * 5)
    assert optimised(net, net.op("Sub", net.floats(3), y)) == ["Conv3D", "BiasAdd"]


def test_a_stack_of_conv1d_loses_its_inner_reshapes():
    net = Network(type="?x?x2xf32")
    y = net.x
    for _ in range(2):
        y = net.op("Conv2D", net.op("ExpandDims", y, ints(-3)), net.floats(1, 3, 2, 2), **SAME)
        y = net.op("Mul", net.op("Squeeze", y, squeeze_dims=[1]), net.floats(2))
        y = net.op("Relu", net.op("AddV2", y, net.floats(2)))
    assert optimised(net, y) == ["ExpandDims", *["Conv2D", "BiasAdd", "Relu"] * 2, "Squeeze"]


def test_a_shift_stays_in_front_of_padding():
    net = Network(type="1x4x4x2xf32")
    x = net.op("AddV2", net.op("Mul", net.x, net.floats(2) + 2), net.floats(2))
    assert optimised(net, net.op("Conv2D", x, net.floats(3, 3, 2, 2), **SAME)) == ["AddV2", "Conv2D"]


def test_a_zero_scale_with_a_shift_stays_in_front_of_padding():
    net = Network(type="1x4x4x2xf32")
    x = net.op("AddV2", net.op("Mul", net.x, np.float32([0, 2])), net.floats(2))
    assert optimised(net, net.op("Conv2D", x, net.floats(3, 3, 2, 2), **SAME)) == ["Mul", "AddV2", "Conv2D"]


@pytest.mark.parametrize(
    ("dtype", "weights", "scale", "is_folded"),
    [
        ("float32", 2, [0, 3], True),
        ("float64", 2, [5, 3], True),
        ("float32", 2, [np.inf, 3], False),
        ("float32", 2, [np.nan, 3], False),
        ("float32", 1e30, [1e30, 3], False),
        ("float32", 2, [[2], [3]], False),
        ("float32", 2, [[[2, 3]], [[4, 5]]], False),
        ("float16", 2, [5, 3], False),
        ("int32", 2, [5, 3], False),
    ],
)
def test_which_scales_go_into_a_product(dtype, weights, scale, is_folded):
    net = Network(type=f"2x2x{dtype[0]}{dtype[-2:]}")
    product = net.op("MatMul", net.x, np.array([[weights, 1], [-1, 3]], dtype))
    assert ("Mul" not in optimised(net, net.op("Mul", product, np.array(scale, dtype)))) == is_folded


def test_a_product_with_another_user_keeps_its_weights():
    net = Network(type="2x2xf32")
    product = net.op("MatMul", net.x, net.floats(2, 2))
    assert optimised(net, net.op("Mul", product, net.floats(2)), product) == ["MatMul", "Mul"]


def test_adding_and_taking_away_a_large_number_still_rounds():
    net, magic = Network(type="3xf32"), np.array(1.5 * 2**23, np.float32)
    module = net.finish(net.op("Sub", net.op("AddV2", net.x, magic), magic))
    run_pipeline(module, PIPELINE)
    assert run(module, [np.float32([0.4, 1.6, -2.7])]).results[0].tolist() == [0, 2, -3]


def test_a_large_mean_is_taken_away_before_the_product():
    net = Network(type="1x2xf32")
    centred = net.op("Sub", net.x, np.array(1e7, np.float32))
    module = net.finish(net.op("MatMul", centred, np.float32([[0.1], [0.3]])))
    run_pipeline(module, PIPELINE)
    assert run(module, [np.float32([[1e7 + 1, 1e7 + 2]])]).results[0].item() == pytest.approx(0.7)


@pytest.mark.parametrize(("size", "is_same_scale", "muls"), [(4, False, 0), (160, False, 2), (160, True, 0)])
def test_large_shared_weights_are_not_copied(size, is_same_scale, muls):
    net = Network(type=f"1x{size}xf32")
    weights, scale = tfx_opt.constant(net.build, net.floats(size, size)), net.floats(size)
    first = net.op("Mul", net.op("MatMul", net.op("Sin", net.x), weights), scale)
    second = net.op("Mul", net.op("MatMul", net.op("Cos", net.x), weights), scale if is_same_scale else scale + 1)
    assert optimised(net, first, second).count("Mul") == muls
    assert weight_bytes(net.module) < 110_000


def test_tied_weights_are_transposed_by_a_flag():
    net = Network(type="1x256xf32")
    weights = tfx_opt.constant(net.build, net.floats(256, 256))
    y = net.op("MatMul", net.op("MatMul", net.x, weights), net.op("Transpose", weights, ints([1, 0])))
    assert optimised(net, y) == ["MatMul", "MatMul"]
    assert weight_bytes(net.module) == 4 * 256 * 256


def test_normalised_weights_are_folded():
    net = Network(type="1x256xf32")
    weights = tfx_opt.constant(net.build, net.floats(256, 256))
    norm = net.op("Rsqrt", net.op("Sum", net.op("Square", weights), ints(0)))
    assert optimised(net, net.op("MatMul", net.x, net.op("Mul", weights, norm))) == ["MatMul"]


def test_narrow_weights_are_not_widened():
    net = Network(type="1x256xf32")
    weights = net.op("Cast", net.floats(256, 256).astype(np.float16))
    assert optimised(net, net.op("MatMul", net.x, weights)) == ["Cast", "MatMul"]


def test_weights_past_tensorflows_limit_are_folded(monkeypatch):
    monkeypatch.setattr("tfx_opt.rewrite.folding._MOST_OPERAND_BITS", 64)
    net = Network(type="1x8xf32")
    weights = net.op("Reshape", net.floats(4, 4), ints([8, 2]))
    assert optimised(net, net.op("MatMul", net.x, weights)) == ["MatMul"]


@pytest.mark.parametrize(
    ("size", "stride", "amounts", "is_merged"),
    [("6", 2, [0, 1], True), ("5", 2, [1, 1], True), ("6", 2, [1, 1], False), ("?", 1, [1, 1], True),
     ("?", 2, [0, 1], False)],
)  # fmt: skip
def test_a_pad_is_merged_if_it_is_what_same_would_add(size, stride, amounts, is_merged):
    net = Network(type=f"1x{size}x{size}x2xf32")
    padded = net.op("Pad", net.x, ints([[0, 0], amounts, amounts, [0, 0]]))
    y = net.op("Conv2D", padded, net.floats(3, 3, 2, 2), padding="VALID", strides=[1, stride, stride, 1])
    assert ("Pad" not in optimised(net, y)) == is_merged


@pytest.mark.parametrize(("name", "left"), [("Conv2D", []), ("DepthwiseConv2dNative", ["Pad"])])
def test_a_pad_before_a_dilated_convolution(name, left):
    net = Network(type="1x6x6x2xf32")
    padded = net.op("Pad", net.x, ints([[0, 0], [2, 2], [2, 2], [0, 0]]))
    y = net.op(name, padded, net.floats(3, 3, 2, 2), dilations=[1, 2, 2, 1], **VALID)
    assert optimised(net, y) == [*left, name]


def test_old_weights_are_freed_as_folding_goes():
    layers, size = 16, 256
    tracemalloc.start()
    try:
        net = Network(type=f"1x{size}xf32")
        y = net.x
        for _ in range(layers):
            y = net.op("Relu", net.op("Mul", net.op("MatMul", y, net.floats(size, size)), net.floats(size)))
        module = net.finish(y)
        run_pipeline(random_network(0), PIPELINE)  # Loads what a run loads.
        gc.collect()
        tracemalloc.reset_peak()
        before, _ = tracemalloc.get_traced_memory()
        run_pipeline(module, PIPELINE)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "Mul" not in names(module)
    assert peak - before < weight_bytes(module) / 3


def test_an_export_spells_the_data_format_that_its_source_left_out(tmp_path):
    net = Network(type="1x4x4x2xf32")
    module = net.finish(net.op("Conv2D", net.x, net.floats(1, 1, 2, 2), **SAME))
    tfx_opt.save(module, tmp_path / "source.pbtxt")
    assert "data_format" not in (tmp_path / "source.pbtxt").read_text()
    run_pipeline(module := tfx_opt.load(tmp_path / "source.pbtxt"), PIPELINE)
    tfx_opt.save(module, tmp_path / "result.pbtxt")
    assert "data_format" in (tmp_path / "result.pbtxt").read_text()


@pytest.mark.parametrize(("safe", "left"), [(True, ["PartitionedCall", "Sin"]), (False, ["Sin"])])
def test_a_compiled_function_stays_one_when_safe(safe, left):
    module = parse("""
        func.func @main(%x: tensor<f32>) -> tensor<f32> {
          %y = "tf.PartitionedCall"(%x) {f = @compiled, config = "", config_proto = "", executor_type = ""}
              : (tensor<f32>) -> tensor<f32>
          return %y : tensor<f32>
        }
        func.func private @compiled(%x: tensor<f32>) -> tensor<f32> attributes {tf._XlaMustCompile = true} {
          %y = "tf.Sin"(%x) : (tensor<f32>) -> tensor<f32>
          return %y : tensor<f32>
        }""")
    run_pipeline(module, PIPELINE, safe=safe)
    assert names(module) == left
