"""The conversion, with all its rules. Of an op's rules the first wins, so the builtins come before the substitutes."""

from importlib import import_module

from tfx_opt.dialects.tfl.rules.legalize.conversion import LEGALIZE

__all__ = ["LEGALIZE"]

_BUILTINS = ("elementwise", "layout", "indexing", "networks", "pools", "suppression", "fake_quantization", "hints")
_SUBSTITUTES = ("widening", "formulas", "scatters", "lowered")

for _name in (*_BUILTINS, *_SUBSTITUTES):
    import_module(f"{__package__}.{_name}")
