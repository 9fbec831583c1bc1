"""Seeded shardings and convolutions, whose results the bridge's last stage must keep."""

import math
from random import Random

import numpy as np
import pytest

from tfx_opt import SemanticsError, check_pipeline, parse, run_pipeline, to_text
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.sharding import from_message, parse_sharding, to_message
from tfx_opt.dialects.tf.passes.runtime.tf_tpu_rewrite import sharing
from tfx_opt.ir import StringAttr, to_attribute

CORES = 4


def tensor(shape):
    return f"tensor<{'x'.join(map(str, shape))}xf32>"


def assert_kept(text, pipeline):
    verdicts = check_pipeline(parse(text), pipeline, strict=True)
    assert verdicts and all(verdict.trials and verdict.passes for verdict in verdicts.values())


def random_sharding(random):
    cores = ",".join(map(str, random.sample(range(CORES), CORES)))
    tiles = random.choice(["4,1,1", "1,1,4", "2,2,1", "2,1,2", "1,2,2"])
    halves = random.choice(["2,1,1", "1,2,1", "1,1,2"])
    tiled, paired = f"{{devices=[{tiles}]{cores}}}", f"{{devices=[{halves},2]{cores} last_tile_dim_replicate}}"
    return random.choice(["{replicated}", f"{{maximal device={random.randrange(CORES)}}}", tiled, tiled, paired])


def sharded_program(shape, shardings):
    places = [index for x in range(CORES) for index in (x, 0, 0, 0)]
    mesh = {"mesh_shape": [CORES, 1, 1, 1], "num_tasks": 1, "num_tpu_devices_per_task": CORES}
    topology = protos.encode(protos.new("tpu.TopologyProto", device_coordinates=places, **mesh))
    devices = to_attribute(["/device:TPU_SYSTEM:0", *[f"/device:TPU:{core}" for core in range(CORES)]])
    type = tensor(shape)
    return f"""module attributes {{tf.versions = {{producer = 1 : i32}}, tf.devices = {devices}}} {{
      func.func @main(%a: {type}, %b: {type}) -> ({type}, {type}) {{
        %y:2 = "tf_device.cluster_func"(%a, %b) {{
          func = @step, _replication_info = "step", _xla_compile_device_type = "TPU", step_marker_location = "",
          num_cores_per_replica = {CORES}, topology = {to_attribute(topology)}, device_assignment = {places},
          input_sharding_configuration = {to_attribute(shardings[:2])}, use_spmd_for_xla_partitioning = true,
          output_sharding_configuration = {to_attribute(shardings[2:])}
        }} : ({type}, {type}) -> ({type}, {type})
        return %y#0, %y#1 : {type}, {type}
      }}
      func.func private @step(%a: {type}, %b: {type}) -> ({type}, {type}) {{
        %y = "tf.Sub"(%a, %b) : ({type}, {type}) -> {type}
        return %y, %a : {type}, {type}
      }}
    }}"""


@pytest.mark.parametrize("seed", range(20))
def test_tiles_reach_their_cores_and_come_back(seed):
    random = Random(seed)
    shape = [random.randint(1, 7) for _ in range(3)]
    assert_kept(sharded_program(shape, [random_sharding(random) for _ in range(4)]), "tf-tpu-rewrite")


def test_the_check_finds_tiles_on_the_wrong_cores(monkeypatch):
    cut = sharing.cut
    monkeypatch.setattr(sharing, "cut", lambda *arguments: cut(*arguments)[::-1])
    with pytest.raises(SemanticsError):
        check_pipeline(parse(sharded_program([4, 2, 2], ["{devices=[4,1,1]<=[4]}", "", "", ""])), "tf-tpu-rewrite")


@pytest.mark.parametrize("seed", range(10))
def test_a_sharding_in_text_becomes_the_same_message(seed):
    attribute = StringAttr(random_sharding(Random(seed)))
    assert from_message(to_message(attribute)) == parse_sharding(attribute)


def strided_convolution(random):
    stride, padding = random.randint(2, 3), random.choice(["VALID", "SAME"])
    pixels = np.array([stride * random.randint(2, 4) for _ in range(2)])
    taps = np.array([random.randint(stride, 4) for _ in range(2)])
    margins = np.array([[random.randint(0, 3) for _ in range(2)] for _ in range(2)])
    padded = pixels + margins.sum(1)
    outputs = [math.ceil(size / stride) for size in (padded if padding == "SAME" else padded - taps + 1)]
    sizes = [*taps.tolist(), 3, 2]
    images, wide, filter, y = map(tensor, ([2, *pixels, 3], [2, *padded, 3], sizes, [2, *outputs, 2]))
    window = f'{{strides = [1, {stride}, {stride}, 1], padding = "{padding}"}}'
    return f"""
      func.func @main(%x: {images}, %w: {filter}) -> ({y}, {filter}) {{
        %both:2 = "tf_device.cluster_func"(%x, %w) {{func = @step}} : ({images}, {filter}) -> ({y}, {filter})
        return %both#0, %both#1 : {y}, {filter}
      }}
      func.func private @step(%x: {images}, %w: {filter}) -> ({y}, {filter}) {{
        %margins = arith.constant dense<{[[0, 0], *margins.tolist(), [0, 0]]}> : tensor<4x2xi32>
        %sizes = arith.constant dense<{sizes}> : tensor<4xi32>
        %wide = "tf.Pad"(%x, %margins) : ({images}, tensor<4x2xi32>) -> {wide}
        %y = "tf.Conv2D"(%wide, %w) {window} : ({wide}, {filter}) -> {y}
        %gradient = "tf.Conv2DBackpropFilter"(%wide, %sizes, %y) {window} : ({wide}, tensor<4xi32>, {y}) -> {filter}
        return %y, %gradient : {y}, {filter}
      }}"""


@pytest.mark.parametrize("seed", range(15))
def test_blocks_of_pixels_give_the_same_convolution_and_gradient(seed):
    text = strided_convolution(Random(seed))
    run_pipeline(module := parse(text), "tf-tpu-space-to-depth-pass")
    assert "tf.SpaceToDepth" in to_text(module)
    assert_kept(text, "tf-tpu-space-to-depth-pass")
