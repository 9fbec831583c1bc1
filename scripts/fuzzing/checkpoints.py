"""Damaged checkpoints, with right checksums."""

from __future__ import annotations

import argparse
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cramjam
import numpy as np
import saved_models

from fuzzing.mutations import mutate_binary, mutate_bytes
from fuzzing.trials import Case, overwrite
from tfx_opt.formats.saved_model.checkpoint import Checkpoint
from tfx_opt.formats.saved_model.folder import Folder
from tfx_opt.formats.saved_model.sorted_table import read_table

INDEX = "variables/variables.index"
NAMES = [b"bias", b"words", b"kernel"]


def sample_checkpoint(shards: int) -> saved_models.CheckpointWriter:
    writer = saved_models.CheckpointWriter(shards)
    writer.add(b"bias", np.ones(3, np.float32)).add(b"words", np.array([b"a", b"bc"], object))
    return writer.add_in_rows(b"kernel", np.ones((4, 2), np.int32), [(0, 1), (1, 4)])


def read_tensors(folder: str, names: list[bytes]) -> None:
    checkpoint = Checkpoint(Folder(folder))
    for name in names:
        checkpoint.tensor(name, "")


def checkpoint_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """An entry of the index is changed, and the checksums are right, so that the reader has to believe it."""
    with tempfile.TemporaryDirectory() as root:
        folders = [sample_checkpoint(shards).write(Path(root, str(shards))) for shards in (1, 2)]
        indexes = {folder: read_table((folder / INDEX).read_bytes()) for folder in folders}
        while True:
            folder = rng.choice(folders)
            entries = indexes[folder]
            key = rng.choice(list(entries))
            entry = mutate_binary(rng, "BundleEntryProto" if key else "BundleHeaderProto", entries[key])
            data = saved_models.table({**entries, key: entry})
            overwrite(folder / INDEX, data)
            yield "index", data, partial(read_tensors, str(folder), NAMES)


def snappy_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Indexes with a block that is damaged before or after it is compressed, and then given a right checksum."""

    def pack(block: bytes) -> bytes:
        roll = rng.random()
        packed = bytes(cramjam.snappy.compress_raw(mutate_bytes(rng, block) if roll < 0.15 else block))
        return (mutate_bytes(rng, packed) if roll > 0.85 else packed) + b"\1"

    with tempfile.TemporaryDirectory() as folder:
        sample_checkpoint(shards=1).write(Path(folder))
        index = Path(folder, INDEX)
        entries = read_table(index.read_bytes())
        while True:
            overwrite(index, data := saved_models.table(entries, pack=pack))
            yield "index", data, partial(read_tensors, folder, NAMES)
