"""The conversion, with all its rules."""

from tfx_opt.dialects.tfl.rules.legalize import elementwise, fake_quantization, hints, indexing, layout, networks  # noqa: F401
from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE
from tfx_opt.dialects.tfl.rules.legalize.lowered import add_lowerings

__all__ = ["LEGALIZE"]

add_lowerings()
