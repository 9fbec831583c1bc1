"""The table of limits in docs/guide/files.md: input at a limit is read, and input past it is refused.

The limits that only a crafted file can pass, and those on the size of a file, are tested with their formats.
"""

import io
import sys
import zipfile

import numpy as np
import pytest
import saved_models

import tfx_opt
from tfx_opt.dialects.tf import protos
from tfx_opt.formats.bef.exporter import export_module
from tfx_opt.formats.saved_model.sorted_table import CorruptError, read_table
from tfx_opt.interpreter.archives import Archive
from tfx_opt.pipeline.plan import parse_pipeline


@pytest.fixture(autouse=True)
def recursion_limit_of_the_commands():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(20_000)
    yield
    sys.setrecursionlimit(before)


def read(text):
    module = tfx_opt.parse(text, allow_unregistered_dialect=True)
    tfx_opt.to_text(module, debug_info=True)
    return module


def holding(attribute):
    return f'"a.b"() {{a = {attribute}}} : () -> ()'


def regions(depth):
    read('"a.b"() ({\n' * depth + "}) : () -> ()\n" * depth)


def brackets(depth):
    read(holding("[" * depth + "]" * depth))


def aliases(depth):
    read("#a1 = 1\n" + "".join(f"#a{i + 1} = [#a{i}]\n" for i in range(1, depth)) + holding(f"#a{depth}"))


def integer(width):
    read(holding(f"i{width}"))


def affine(length):
    read(holding(f"affine_map<(d0) -> ({'d0'.ljust(length - 3)}+ 1)>"))


def switch(count):
    line = f"%r:3 = tf_executor._SwitchN %x, %x of {count} : tensor<i32>"
    read(f"func.func @f(%x: tensor<i32>) {{\ntf_executor.graph {{\n{line}\ntf_executor.fetch\n}}\nreturn\n}}")


def graph(nesting):
    """Each level is a map's entry, a value and a function."""
    attribute = 'attr { key: "_f" value { func { name: "f" ' * nesting + "}}}" * nesting
    return f'node {{ name: "a" op: "NoOp" {attribute} }} library {{ function {{ signature {{ name: "f" }} }} }}'


def binary_messages(depth):
    tfx_opt.load(protos.encode(protos.parse_text("GraphDef", graph((depth - 1) // 3))), format="graphdef")


def text_messages(depth):
    tfx_opt.to_text(tfx_opt.load(graph(depth // 3).encode()))


def counted_tensors(count):
    nodes = saved_models.node("x", "Placeholder", dtype="type: DT_FLOAT")
    nodes += saved_models.node("y", "Unpack", "x", T="type: DT_FLOAT", num=f"i: {count}")
    tfx_opt.load(nodes.encode())


def dimension(size):
    node = saved_models.node("x", "Placeholder", dtype="type: DT_FLOAT", shape=f"shape {{ dim {{ size: {size} }} }}")
    read(tfx_opt.to_text(tfx_opt.load(node.encode())))


def bef_with(attribute):
    module = read(f"func.func @f() {{\n{holding(attribute)}\ntfrt.return\n}}")
    tfx_opt.load(b"".join(export_module(module)))


def bef_arrays(depth):
    bef_with("[" * depth + '"x"' + "]" * depth)


def bef_rank(rank):
    bef_with(f"dense<1> : tensor<{'1x' * rank}i32>")


def checkpoint_key(length):
    read_table(saved_models.table({b"k" * length: b""}))


def unpacked_array(size):
    """The archive only claims the size."""
    np.save(member := io.BytesIO(), np.ones(1))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("x.npy", member.getvalue())
        archive.getinfo("x.npy").file_size = size
    Archive(file.getvalue(), "in.npz")["x"]


def pipeline_text(length):
    parse_pipeline("cse".ljust(length))


def pipeline_nesting(depth):
    parse_pipeline("builtin.module(" * depth + "cse" + ")" * depth)


LIMITS = [
    (regions, 240, 260, "nested too deeply"),
    (brackets, 980, 1000, "nested too deeply"),
    (aliases, 1000, 1001, "aliases are nested more than 1000 deep"),
    (switch, 2, 1_000_001, "the limit is 1000000"),
    (integer, 8192, 8193, "limited to 8192 bits"),
    (affine, 4000, 4001, "longer than 4000 characters"),
    (binary_messages, 100, 103, "nested more than 100 deep"),
    (text_messages, 1000, 30_000, "nested too deeply"),
    (counted_tensors, 2, 2**20 + 1, "counts tensors, and cannot be"),
    (dimension, 10**18 - 1, 10**18, "past the limit of 18 digits"),
    (checkpoint_key, 65_536, 65_537, "a key is longer than the limit of 64 KB"),
    (bef_arrays, 200, 201, "cannot be nested"),
    (bef_rank, 255, 256, "more than 255 dimensions"),
    (unpacked_array, 4 << 30, (4 << 30) + 1, "more than the limit of 4 GB"),
    (pipeline_text, 100_000, 100_001, "limit of 100000 characters"),
    (pipeline_nesting, 32, 33, "nested too deeply"),
]


@pytest.mark.parametrize(("use", "within", "past", "cause"), LIMITS, ids=[row[0].__name__ for row in LIMITS])
def test_a_limit_is_where_the_manual_says(use, within, past, cause):
    use(within)
    with pytest.raises((tfx_opt.DiagnosticError, tfx_opt.PipelineError, CorruptError), match=cause):
        use(past)
