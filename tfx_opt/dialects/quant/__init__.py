"""Quantized types, and the dialects `quant` and `quantfork`, whose ops convert to them and describe them."""
