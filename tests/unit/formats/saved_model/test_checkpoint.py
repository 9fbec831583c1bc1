import random

import cramjam
import numpy as np
import pytest
from saved_models import CheckpointWriter, table, varint

from tfx_opt.formats.graphdef.errors import CorruptError
from tfx_opt.formats.saved_model.checkpoint import Checkpoint
from tfx_opt.formats.saved_model.folder import Folder
from tfx_opt.formats.saved_model.sorted_table import checksum, read_table
from tfx_opt.ir import DiagnosticError
from tfx_opt.numerics.constants import to_array

TENSORS = {
    b"dense/kernel": np.arange(6, dtype=np.float32).reshape(2, 3),
    b"dense/bias": np.array([0.5, -1], np.float16),
    b"step": np.array(2**40),
    b"mask": np.array([True, False]),
    b"nothing": np.zeros((0, 4), np.int32),
    b"words": np.array([[b"", b"\xff\0"], [b"x" * 200, b"y"]], object),
}
MATRIX = np.arange(300, dtype=np.int32).reshape(100, 3)
INDEX, SHARD = "variables/variables.index", "variables/variables.data-00000-of-00001"


def writer_of(tensors, shards=1):
    writer = CheckpointWriter(shards)
    for name, array in tensors.items():
        writer.add(name, array)
    return writer


def read(folder, name, part=""):
    return to_array(Checkpoint(Folder(str(folder))).tensor(name, part))


def test_the_checksum_is_masked_crc32c():
    assert checksum(b"1234", b"56789") == 0xC78AB0E5  # CRC-32C's check value, 0xE3069283, masked.


def test_a_table_gives_back_its_entries():
    rng = random.Random(0)
    for _ in range(30):
        entries = {
            bytes(rng.choices(b"ab\0", k=rng.randrange(6))): rng.randbytes(rng.randrange(200)) for _ in range(20)
        }
        assert read_table(table(entries, rng.randrange(1, 9))) == entries


@pytest.mark.parametrize("shards", [1, 3])
def test_every_kind_of_tensor_comes_back(tmp_path, shards):
    writer_of(TENSORS, shards).write(tmp_path)
    for name, array in TENSORS.items():
        np.testing.assert_array_equal(read(tmp_path, name), array, strict=True)


@pytest.mark.parametrize("matrix", [MATRIX, MATRIX.astype(bytes).astype(object)], ids=["numbers", "strings"])
@pytest.mark.parametrize("cuts", [None, [(0, 10), (10, 80), (80, 100)]], ids=["whole", "sliced"])
def test_any_part_is_cut_from_any_slices(tmp_path, matrix, cuts):
    writer = CheckpointWriter(2)
    (writer.add_in_rows(b"m", matrix, cuts) if cuts else writer.add(b"m", matrix)).write(tmp_path)
    np.testing.assert_array_equal(read(tmp_path, b"m"), matrix, strict=True)
    np.testing.assert_array_equal(read(tmp_path, b"m", "100 3 10,70:-"), matrix[10:80], strict=True)
    np.testing.assert_array_equal(read(tmp_path, b"m", "100 3 5,90:1,2"), matrix[5:95, 1:], strict=True)


@pytest.mark.parametrize("cuts", [[(0, 50)], [(0, 60), (50, 100)], [(0, 60), (50, 90)]])
def test_slices_must_tile_the_tensor(tmp_path, cuts):
    CheckpointWriter().add_in_rows(b"m", MATRIX, cuts).write(tmp_path)
    with pytest.raises(DiagnosticError, match=r"variables.index.*tensor 'm': its slices leave gaps or overlap"):
        read(tmp_path, b"m")


@pytest.mark.parametrize("part", ["100 4 -:-", "100 3 -", "100 3 99,2:-", "rows"])
def test_a_slice_must_fit(tmp_path, part):
    CheckpointWriter().add(b"m", MATRIX).write(tmp_path)
    with pytest.raises(DiagnosticError, match=r"shape (is )?\[100, 3\]"):
        read(tmp_path, b"m", part)


@pytest.mark.parametrize("name", [INDEX, SHARD])
def test_no_damage_goes_unnoticed(tmp_path, name):
    tensors = {b"a": TENSORS[b"dense/kernel"], b"b": np.array([b"one", b"three"], object)}
    path = writer_of(tensors).write(tmp_path) / name
    data = path.read_bytes()
    padding = range(len(data) - 48 + len(data[-48:-8].rstrip(b"\0")), len(data) - 8) if name == INDEX else ()
    flipped = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(len(data)) if at not in padding]
    for damaged in [*flipped, *[data[:size] for size in range(len(data))]]:
        path.write_bytes(damaged)
        with pytest.raises(DiagnosticError, match=f"{name}:0:0: error"):
            [read(tmp_path, key) for key in tensors]


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("size", 1 << 60, "the file is truncated"),
        ("size", 8, "it has 8 bytes, but its shape needs 1200"),
        ("offset", -1, "its entry points at"),
        ("shard_id", 1, "in shard 1"),
        ("dtype", 0, "DT_INVALID"),
        ("dtype", 21, "variant cannot be a constant"),
    ],
)
def test_an_entry_that_lies(tmp_path, field, value, message):
    writer = CheckpointWriter().add(b"m", MATRIX)
    setattr(writer.entries[b"m"], field, value)
    with pytest.raises(DiagnosticError, match=message):
        read(writer.write(tmp_path), b"m")


def test_missing_things_are_named(tmp_path):
    writer_of(TENSORS).write(tmp_path)
    with pytest.raises(DiagnosticError, match=r"tensor 'other': .* not in the checkpoint"):
        read(tmp_path, b"other")
    (tmp_path / SHARD).unlink()
    with pytest.raises(DiagnosticError, match=f"{SHARD}:0:0: error: the file is missing"):
        read(tmp_path, b"step")


def test_a_big_endian_checkpoint_is_refused(tmp_path):
    writer = writer_of(TENSORS)
    writer.header.endianness = 1
    with pytest.raises(DiagnosticError, match="big-endian"):
        read(writer.write(tmp_path), b"step")


@pytest.mark.parametrize("name", ["variables", SHARD])
def test_a_link_is_followed(tmp_path, name):
    folder = writer_of(TENSORS).write(tmp_path / "model")
    link = folder / name
    link.symlink_to(link.rename(tmp_path / "elsewhere"))
    assert read(folder, b"step") == 2**40


def test_a_broken_link_is_named(tmp_path):
    writer_of(TENSORS).write(tmp_path)
    (tmp_path / SHARD).unlink()
    (tmp_path / SHARD).symlink_to("../blobs/gone")
    with pytest.raises(DiagnosticError, match=r"a link to '../blobs/gone', which is missing"):
        read(tmp_path, b"step")


def test_snappy_blocks_are_unpacked():
    entries = {b"layer%d/kernel" % number: bytes(50_000 * number) for number in range(7)}
    packed = table(entries, pack=lambda block: bytes(cramjam.snappy.compress_raw(block)) + b"\1")
    assert len(packed) < len(table(entries)) / 20
    assert read_table(packed) == entries


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        (varint(2**32 - 1) + b"\0a\1", "claims to unpack 7 bytes into 4294967295"),
        (varint(9) + b"\0a\1", "not valid Snappy data"),
        (b"\1", "a number is cut short"),
        (b"abc\2", "unknown kind of compression 2"),
    ],
)
def test_a_bad_compressed_block_is_corrupt(stored, message):
    with pytest.raises(CorruptError, match=message):
        read_table(table({b"": b""}, pack=lambda block: stored))


@pytest.mark.parametrize("name", ["variables", "variables-00000-of-00002"])
def test_the_v1_format_is_named(tmp_path, name):
    (tmp_path / "variables").mkdir()
    (tmp_path / "variables" / name).write_bytes(table({b"": b"\n\0"}))
    with pytest.raises(DiagnosticError, match=f"{name}:0:0: error: this is a checkpoint in the V1 format"):
        read(tmp_path, b"step")
