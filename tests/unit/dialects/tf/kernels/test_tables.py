"""What the recorded cases cannot show of lookup tables: their names, the legacy ops, and files."""

import os

import pytest
from kernel_cases.straight_line import constant, run_ops

from tfx_opt.kernels import KernelError
from tfx_opt.kernels.state import RunState

RESOURCE, REFERENCE, STRING = "tensor<!tf_type.resource>", "tensor<2x!tf_type.stringref>", "!tf_type.string"
ENTRIES = constant("keys", '["a", "b"]', f"2x{STRING}") + constant("values", "[4, 7]", "2xi64")


def table(name, op="MutableHashTableV2", attributes="", type=RESOURCE, location="unknown"):
    attributes = f"key_dtype = {STRING}, value_dtype = i64{attributes}"
    return f'%{name} = "tf.{op}"() {{{attributes}}} : () -> {type} loc({location})\n'


def fill(name, op="LookupTableInsertV2", type=RESOURCE):
    return f'"tf.{op}"(%{name}, %keys, %values) : ({type}, tensor<2x{STRING}>, tensor<2xi64>) -> ()\n'


def size(name):
    return f'%size = "tf.LookupTableSizeV2"(%{name}) : ({RESOURCE}) -> tensor<i64>\n'


def find(name, op="LookupTableFindV2", type=RESOURCE):
    wanted = constant("wanted", '["b", "c"]', f"2x{STRING}") + constant("default", -1, "i64")
    types = f"({type}, tensor<2x{STRING}>, tensor<i64>) -> tensor<2xi64>"
    return f'{wanted}%found = "tf.{op}"(%{name}, %wanted, %default) : {types}\n'


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (', shared_name = "t"', ', shared_name = "t"', 2),
        (', shared_name = "t"', ', shared_name = "u"', 0),
        (', shared_name = "t"', ', shared_name = "t", container = "c"', 0),
        (", use_node_name_sharing = true", ", use_node_name_sharing = true", 2),
        (', shared_name = "node"', ", use_node_name_sharing = true", 2),
        ("", "", 0),
    ],
)
def test_ops_share_a_table_by_its_name(first, second, expected):
    tables = table("a", attributes=first, location='"node"') + table("b", attributes=second, location='"node@f"')
    assert run_ops(ENTRIES + tables + fill("a") + size("b"))[0] == expected


def test_a_named_table_lasts_from_call_to_call():
    state, named = RunState(), table("t", attributes=', shared_name = "t"')
    run_ops(ENTRIES + named + fill("t"), state)
    assert run_ops(named + find("t"), state)[0].tolist() == [7, -1]


@pytest.mark.parametrize("type", [REFERENCE, f"tensor<2x{STRING}>"])
@pytest.mark.parametrize(
    ("maker", "filler"), [("HashTable", "InitializeTable"), ("MutableHashTable", "LookupTableInsert")]
)
def test_legacy_ops_take_a_reference_or_its_value(maker, filler, type):
    text = ENTRIES + table("t", maker, type=type) + fill("t", filler, type) + find("t", "LookupTableFind", type)
    assert run_ops(text)[0].tolist() == [7, -1]


def test_a_write_replaces_the_value_of_the_handle():
    """That is how the interpreter finds races."""
    state, named = RunState(), table("t", attributes=', shared_name = "t"')
    (handle,) = run_ops(named, state)
    before = handle.value
    run_ops(named + find("t"), state)
    assert handle.value is before
    run_ops(ENTRIES + named + fill("t"), state)
    assert handle.value is not before


def from_file(path):
    options = "{key_index = -2 : i64, value_index = -1 : i64}"
    read = f'"tf.InitializeTableFromTextFileV2"(%t, %path) {options} : ({RESOURCE}, tensor<{STRING}>) -> ()\n'
    return run_ops(table("t", "HashTableV2") + constant("path", f'"{path}"', STRING) + read + find("t"))[0].tolist()


@pytest.mark.parametrize("text", [b"a\nb\n", b"a\r\nb\r\n", b"a\nb"])
def test_line_ends_do_not_matter(tmp_path, text):
    (tmp_path / "words").write_bytes(text)
    assert from_file(tmp_path / "words") == [1, -1]


@pytest.mark.parametrize(
    ("text", "message"), [(b"a\n\nb\n", "line 2 of .* is empty"), (b"a\na\n", "two values"), (b"", "has 0")]
)
def test_a_bad_vocabulary_is_refused(tmp_path, text, message):
    (tmp_path / "words").write_bytes(text)
    with pytest.raises(KernelError, match=message):
        from_file(tmp_path / "words")


def test_only_a_regular_file_is_read(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, message in [("pipe", "not a regular file"), (".", "not a regular file"), ("missing", "No such file")]:
        with pytest.raises(KernelError, match=message):
            from_file(tmp_path / name)
