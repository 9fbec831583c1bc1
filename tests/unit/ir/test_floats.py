import math
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfx_opt.ir.floats import FLOAT_FORMATS

seeded = settings(derandomize=True, database=None, deadline=None)


@seeded
@given(st.floats(allow_nan=False), st.sampled_from([("f16", "e", "H"), ("f32", "f", "I"), ("f64", "d", "Q")]))
def test_rounding_agrees_with_the_hardware(value, codes):
    name, real, integer = codes
    try:
        packed = struct.pack(f"<{real}", value)
    except OverflowError:
        packed = struct.pack(f"<{real}", math.copysign(math.inf, value))
    assert FLOAT_FORMATS[name].encode(value) == struct.unpack(f"<{integer}", packed)[0]


@pytest.mark.parametrize("name", [name for name, format in FLOAT_FORMATS.items() if format.width <= 8])
def test_every_small_float_reads_back(name):
    format = FLOAT_FORMATS[name]
    for bits in range(1 << format.width):
        text = format.spell(bits)
        assert (int(text, 16) if "x" in text else format.encode(float(text))) == bits
        assert math.isnan(format.decode(bits)) or format.encode(format.decode(bits)) == bits


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("f32", 1e10, "1.000000e+10"),
        ("f32", 1 / 3, "0.333333343"),
        ("f32", 1.17549435e-38, "1.17549435E-38"),
        ("f32", 123456789.0, "0x4CEB79A3"),
        ("f64", 0.00123456789, "0.0012345678899999999"),
        ("bf16", 0.1, "1.000980e-01"),
        ("f80", 1.1, "1.10000000000000008882"),
        ("f8E4M3FN", 1000.0, "0x7F"),
    ],
)
def test_spelling_is_mlirs(name, value, text):
    assert FLOAT_FORMATS[name].spell(FLOAT_FORMATS[name].encode(value)) == text
