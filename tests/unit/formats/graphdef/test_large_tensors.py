"""Tensors that go round protobuf come out as if they had gone through it."""

import random
import tracemalloc

import numpy as np
import pytest

from tfx_opt import parse, save
from tfx_opt.dialects.tf import protos
from tfx_opt.formats.graphdef.large_tensors import holding_large_tensors, stand_in, stood_for


def graph(seed, content):
    rng, graph = random.Random(seed), protos.new("GraphDef")
    blobs = [rng.randbytes(rng.choice([24, 4095, 4096, 16_300, 16_384, 70_000])) for _ in range(4)]
    for nodes in (graph.node, graph.library.function.add().node_def, graph.library.function.add().node_def):
        for index in range(rng.randrange(6)):
            node = nodes.add(name="n" * rng.randrange(130), input=["x"] * index)
            node.attr["f"].f, node.attr["i"].i = 1.5, -index
            node.attr["value"].tensor.dtype = 1
            node.attr["value"].tensor.tensor_content = content(rng.choice(blobs))
            node.attr["value"].tensor.double_val.append(2.0)
            for blob in rng.sample(blobs, rng.randrange(3)):
                node.attr["list"].list.tensor.add(tensor_content=content(blob))
    graph.versions.producer = 7
    return graph


@pytest.mark.parametrize("seed", range(20))
def test_the_pieces_are_the_plain_encoding(seed):
    with holding_large_tensors() as large:
        pieces = large.encode(graph(seed, stand_in))
        assert graph(seed, lambda blob: stood_for(stand_in(blob))) == graph(seed, bytes)
    assert b"".join(pieces) == protos.encode(graph(seed, bytes))


def test_the_limit_counts_what_was_left_out():
    blob, proto = bytes(1 << 20), protos.new("AttrValue")
    with holding_large_tensors() as large:
        for _ in range(2048):
            proto.list.tensor.add(tensor_content=stand_in(blob))
        with pytest.raises(protos.ProtoError, match="2 GB"):
            large.encode(proto)


@pytest.mark.parametrize("name", ["m.pb", "m/"])
def test_saving_copies_no_weights(tmp_path, name):
    weights, type = np.arange(2_000_000, dtype=np.float32).tobytes(), "tensor<2000000xf32>"
    module = parse(f"""func.func @main() -> {type} {{
      %w = "tf.Const"() {{value = dense<"0x{weights.hex()}"> : {type}}} : () -> {type}
      return %w : {type} }}""")
    save(module, f"{tmp_path}/{name}")  # This loads the code.
    tracemalloc.start()
    save(module, f"{tmp_path}/{name}")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(weights) / 4
    assert weights in next(tmp_path.rglob("*.pb")).read_bytes()
