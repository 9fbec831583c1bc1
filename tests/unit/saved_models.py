"""Writes small checkpoints and SavedModels, without TensorFlow."""

import struct

import google_crc32c
import numpy as np

from tfx_opt.dialects.tf import protos

DTYPES = {"float32": 1, "int32": 3, "object": 7, "int64": 9, "bool": 10, "float16": 19}


def masked_crc(data):
    crc = google_crc32c.value(data)
    return (((crc >> 15) | (crc << 17)) + 0xA282EAD8) % 2**32


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def block(entries):
    data, previous = b"", b""
    for key, value in entries:
        shared = next(size for size in range(len(key), -1, -1) if previous.startswith(key[:size]))
        data += varint(shared) + varint(len(key) - shared) + varint(len(value)) + key[shared:] + value
        previous = key
    return data + struct.pack("<II", 0, 1)


def table(entries, per_block=3, pack=lambda block: block + b"\0"):
    """`pack` gives a block as it is stored, followed by the byte for its kind of compression."""
    data = b""

    def add(contents):
        nonlocal data
        stored = pack(contents)
        handle = varint(len(data)) + varint(len(stored) - 1)
        data += stored + struct.pack("<I", masked_crc(stored))
        return handle

    items = sorted(entries.items())
    groups = [items[start : start + per_block] for start in range(0, len(items), per_block)]
    index = [(group[-1][0], add(block(group))) for group in groups]
    handles = add(block([])) + add(block(index))
    return data + handles.ljust(40, b"\0") + bytes.fromhex("57fb808b247547db")


def shape_text(shape):
    return " ".join(f"dim {{ size: {size} }}" for size in shape)


class CheckpointWriter:
    """Tensors go to the shards in turn. `entries` may be edited before `write`."""

    def __init__(self, shards=1):
        self.shards = [b""] * shards
        self.header = protos.new("BundleHeaderProto", num_shards=shards)
        self.entries = {}

    def describe(self, key, array):
        entry = self.entries[key] = protos.parse_text("BundleEntryProto", f"shape {{ {shape_text(array.shape)} }}")
        entry.dtype = DTYPES[array.dtype.name]
        return entry

    def add(self, key, array):
        data = checked = array.tobytes()
        if array.dtype == object:
            lengths = b"".join(struct.pack("<I", len(item)) for item in array.flat)
            rest = struct.pack("<I", masked_crc(lengths)) + b"".join(array.flat)
            data, checked = b"".join(varint(len(item)) for item in array.flat) + rest, lengths + rest
        entry = self.describe(key, array)
        entry.shard_id = shard = len(self.entries) % len(self.shards)
        entry.offset, entry.size, entry.crc32c = len(self.shards[shard]), len(data), masked_crc(checked)
        self.shards[shard] += data
        return self

    def add_in_rows(self, name, matrix, cuts):
        """Store a matrix in slices. A number below 64 takes one byte of a key, and one below 8192 two."""
        whole = self.describe(name, matrix)
        for start, stop in cuts:
            extents = whole.slices.add().extent
            extents.add(start=start, length=stop - start)
            extents.add()
            numbers = [bytes([0x80 + n]) if n < 64 else (0xC000 + n).to_bytes(2, "big") for n in (start, stop - start)]
            self.add(b"\0" + name + b"\0\1\1\2" + b"".join(numbers) + b"\x80\x7f", matrix[start:stop])
        return self

    def write(self, folder):
        variables = folder / "variables"
        variables.mkdir(parents=True, exist_ok=True)
        entries = {key: protos.encode(entry) for key, entry in {b"": self.header, **self.entries}.items()}
        (variables / "variables.index").write_bytes(table(entries))
        for number, data in enumerate(self.shards):
            (variables / f"variables.data-{number:05}-of-{len(self.shards):05}").write_bytes(data)
        return folder


def node(name, op, *inputs, field="node", **attributes):
    """The text of a NodeDef. Each attribute is the text of an AttrValue."""
    parts = [f'input: "{each}"' for each in inputs]
    parts += [f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attributes.items()]
    return f'{field} {{ name: "{name}" op: "{op}" {" ".join(parts)} }}\n'


def strings(name, values, field="node"):
    listed = " ".join(f'string_val: "{value}"' for value in values)
    tensor = f"tensor {{ dtype: DT_STRING tensor_shape {{ {shape_text([len(values)])} }} {listed} }}"
    return node(name, "Const", field=field, dtype="type: DT_STRING", value=tensor)


def signature(name, inputs, outputs):
    """Inputs are vectors of two floats."""
    typed = f"dtype: DT_FLOAT tensor_shape {{ {shape_text([2])} }}"
    parts = [f'inputs {{ key: "{key}" value {{ name: "{tensor}" {typed} }} }}' for key, tensor in inputs.items()]
    parts += [f'outputs {{ key: "{key}" value {{ name: "{tensor}" }} }}' for key, tensor in outputs.items()]
    return f'signature_def {{ key: "{name}" value {{ {" ".join(parts)} }} }}\n'


def write_saved_model(folder, graph, rest, tensors, tags=("serve",)):
    """`graph` is the text of a GraphDef whose restore op is `restore`, and `rest` more of its MetaGraphDef."""
    info = " ".join(f'tags: "{tag}"' for tag in tags)
    text = f"""saved_model_schema_version: 1 meta_graphs {{
        meta_info_def {{ {info} }} graph_def {{ {graph} versions {{ producer: 1000 }} }}
        saver_def {{ restore_op_name: "restore" }} {rest} }}"""
    writer = CheckpointWriter()
    for name, values in tensors.items():
        writer.add(name.encode(), values if isinstance(values, np.ndarray) else np.array(values, np.float32))
    writer.write(folder)
    (folder / "saved_model.pb").write_bytes(protos.encode(protos.parse_text("SavedModel", text)))
    return str(folder)
