"""How the marks of quantization are drawn."""

from tfx_opt.analysis.appearance import APPEARANCES, Appearance

for _dialect in ("quant", "quantfork", "quantization"):
    APPEARANCES.add(_dialect, Appearance(kinds={"quantizing": "*"}))
