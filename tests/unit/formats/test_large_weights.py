"""Weights that are large enough are spelled by another route, which must give the same text."""

import random

from tfx_opt.formats.streams import write_pieces


def test_large_weights_are_written_in_upper_case_hex(tmp_path):
    weights = random.Random(0).randbytes((1 << 24) + 3)
    write_pieces(str(tmp_path / "out.mlir"), ['"0x', weights, '"'])
    is_same = (tmp_path / "out.mlir").read_text() == f'"0x{weights.hex().upper()}"'  # A diff would take minutes.
    assert is_same
